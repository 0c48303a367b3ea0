package skills

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"

	"dotclaude/internal/sys/textfile"
)

//go:embed starters
var starterFiles embed.FS

// Starters returns the skills that ship with dotclaude. None is on a shelf until it is installed.
func Starters() []Skill {
	files, _ := fs.Glob(starterFiles, path.Join("starters", "*", FileName)) // the pattern is sound
	starters := make([]Skill, len(files))
	for i, file := range files {
		text, _ := starterFiles.ReadFile(file) // it was just listed
		starters[i] = parse(path.Dir(file), string(text))
	}
	return starters
}

// Installed is what became of one starter.
type Installed struct {
	Name string `json:"name"`
	Path string `json:"path"`
	// Copied is false if the scope had a skill of that name, which is left as it is.
	Copied bool `json:"copied"`
}

// InstallStarters copies the named starters, or all of them, to where Claude Code reads the scope's skills.
func InstallStarters(places Places, scope Scope, names ...string) ([]Installed, error) {
	target := places.projectShelf(hostShelf)
	if scope == Personal {
		if places.Config == "" {
			return nil, errors.New("cannot find your home folder: set HOME")
		}
		target = places.personalShelf()
	}
	starters := Starters()
	for _, name := range names {
		if !slices.ContainsFunc(starters, func(s Skill) bool { return s.Name == name }) {
			return nil, refuse("unknown-skill", fmt.Sprintf("no starter is named %q", name), "dotclaude skill starters")
		}
	}
	present := Discover(places).Skills
	var installed []Installed
	for _, starter := range starters {
		if len(names) > 0 && !slices.Contains(names, starter.Name) {
			continue
		}
		result := Installed{Name: starter.Name, Path: target.place(starter).Path}
		file := filepath.Join(target.dir, starter.Name, FileName)
		if i := slices.IndexFunc(present, func(s Skill) bool { return s.Scope == scope && s.Name == starter.Name }); i >= 0 {
			result.Path = present[i].Path
		} else if !textfile.Exists(file) {
			if err := textfile.Replace(file, []byte(starter.Text)); err != nil {
				return installed, err
			}
			result.Copied = true
		}
		installed = append(installed, result)
	}
	return installed, nil
}
