// Package consent reads from Claude Code's settings whether the user lets agents work unasked in their worktrees,
// and which files their own rules keep out of that.
package consent

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"dotclaude/internal/host/claude/hostdir"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/jsonedit"
)

// The consent is Variable, set to Given in the `env` of the user's or the local settings.
const (
	Variable = "DOTCLAUDE_ALLOW_AGENTS"
	Given    = "1"
)

// Settings is what the settings files say about agents' calls.
type Settings struct {
	// Given says that one of the user's own files has the consent. The project's shared file cannot give it.
	Given bool
	// rules are the deny and ask rules of all the files.
	rules []string
	home  string
}

// Read reads the user's settings, and those in each of the project's folders.
func Read(getenv func(string) string, folders ...string) (Settings, error) {
	config, err := hostdir.Config(getenv)
	if err != nil {
		return Settings{}, err
	}
	settings := Settings{home: getenv("HOME")}
	if err := settings.add(filepath.Join(config, "settings.json"), true); err != nil {
		return Settings{}, err
	}
	for _, folder := range slices.Compact(folders) {
		if err := settings.add(filepath.Join(folder, ".claude", "settings.json"), false); err != nil {
			return Settings{}, err
		}
		if err := settings.add(filepath.Join(folder, ".claude", "settings.local.json"), true); err != nil {
			return Settings{}, err
		}
	}
	return settings, nil
}

func (s *Settings) add(path string, personal bool) error {
	data, err := textfile.ReadBytes(path, 16*textfile.MiB)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	file, err := jsonedit.Parse(path, data)
	if err != nil {
		return err
	}
	if personal && file.Text(jsonedit.Path{"env", Variable}) == Given {
		s.Given = true
	}
	s.rules = append(s.rules, file.Texts(jsonedit.Path{"permissions", "deny"})...)
	s.rules = append(s.rules, file.Texts(jsonedit.Path{"permissions", "ask"})...)
	return nil
}
