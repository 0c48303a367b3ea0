package setup

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"dotclaude/internal/sys/shell"
	"dotclaude/internal/sys/textfile"
)

const statusKey = "statusLine.command"

// statusLine returns the wants that make our status line run, and through it the one that the user has.
func (p Places) statusLine(file settings) []want {
	if file.scope == Project {
		return nil
	}
	current := file.Text(key(statusKey))
	if file.scope == Local && current == "" {
		files, _ := p.readAll()
		if inherited, ok := deciding(slices.DeleteFunc(files, func(f settings) bool { return f.scope == Local }), key(statusKey)); ok {
			if current = inherited.Text(key(statusKey)); isOurStatusLine(current) {
				return nil
			}
		}
	}
	command, reason := shell.Quote(p.binary())+" statusline", "shows the change and its progress, and records your usage limits"
	switch program, arguments := missingProgram(current); {
	case program != "":
		command, reason = command+arguments, program+" no longer exists"
	case isOurStatusLine(current):
		command = current
	// The status line of dotclaude 1.0 reads files that this version does not write.
	case strings.TrimSpace(current) != "" && !strings.Contains(current, "/bin/dotclaude-statusline"):
		command, reason = command+" --then "+shell.Quote(current), reason+"; your own status line still runs"
	}
	return []want{
		{path: key("statusLine.type"), value: "command", reason: "the status line is a command"},
		{path: key(statusKey), value: command, reason: reason},
	}
}

// binary returns the installed plugin's copy of this program, whose path survives an update.
// Without one it is the dotclaude beside the running program, which may be dotclaude-setup.
func (p Places) binary() string {
	if running, err := os.Executable(); err == nil && !textfile.Exists(p.Marketplace.Binary()) {
		return filepath.Join(filepath.Dir(running), "dotclaude")
	}
	return p.Marketplace.Binary()
}

// Stranded lists the scopes whose status line runs a dotclaude that is gone, and with it any that it chained to.
func (p Places) Stranded() (scopes []Scope) {
	files, _ := p.readAll()
	for _, file := range files {
		if program, _ := missingProgram(file.Text(key(statusKey))); program != "" {
			scopes = append(scopes, file.scope)
		}
	}
	return scopes
}

func isOurStatusLine(command string) bool {
	return regexp.MustCompile(`\bdotclaude['"]? statusline\b`).MatchString(command)
}

// missingProgram splits a status line of ours whose program is gone. Otherwise it returns nothing.
func missingProgram(command string) (program, arguments string) {
	match := regexp.MustCompile(`(?s)^'?(/[^']*?/dotclaude)'? statusline\b(.*)`).FindStringSubmatch(command)
	if match == nil || textfile.Exists(match[1]) {
		return "", ""
	}
	return match[1], match[2]
}
