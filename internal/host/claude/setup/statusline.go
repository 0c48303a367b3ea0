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
		current = p.inheritedStatusLine()
		if isOurStatusLine(current) {
			return nil
		}
	}
	command := shell.Quote(p.binary()) + " statusline"
	reason := "shows the change and its progress, and records your usage limits"
	missing, arguments := missingProgram(current)
	switch {
	case missing != "":
		command += arguments
		reason = missing + " no longer exists"
	case isOurStatusLine(current):
		command = current
	case strings.Contains(current, "/bin/dotclaude-statusline"):
		// The status line of dotclaude 1.0 is dropped: it reads files that this version does not write.
	case strings.TrimSpace(current) != "":
		command += " --then " + shell.Quote(current)
		reason += "; your own status line still runs"
	}
	return []want{
		{path: key("statusLine.type"), value: "command", reason: "the status line is a command"},
		{path: key(statusKey), value: command, reason: reason},
	}
}

// inheritedStatusLine returns the command that the user's and the project's settings give, or "".
func (p Places) inheritedStatusLine() string {
	files, _ := p.readAll()
	files = slices.DeleteFunc(files, func(f settings) bool { return f.scope == Local })
	file, ok := strongest(files, key(statusKey))
	if !ok {
		return ""
	}
	return file.Text(key(statusKey))
}

// binary returns the installed plugin's copy of this program, whose path survives an update.
// Without one it is the dotclaude beside the running program, which may be dotclaude-setup.
func (p Places) binary() string {
	installed := p.Marketplace.Binary()
	if textfile.Exists(installed) {
		return installed
	}
	running, err := os.Executable()
	if err != nil {
		return installed
	}
	return filepath.Join(filepath.Dir(running), "dotclaude")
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
