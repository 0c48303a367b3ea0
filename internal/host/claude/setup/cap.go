package setup

import (
	"github.com/tidwall/gjson"

	"dotclaude/internal/agent/usage"
	"dotclaude/internal/host/claude/hostdir"
	"dotclaude/internal/project"
)

// WithCap returns the environment with the cap on agents that the hooks of a session in dir would see. Claude Code
// gives them the `env` of its settings, over that of the terminal. The files are read each time that the cap is asked.
func WithCap(getenv func(string) string, dir string) func(string) string {
	return func(name string) string {
		// A session's own shell has the settings in force, also those that are in none of these files.
		inSession := getenv(project.ClaudeVariable) != "" && getenv(name) != ""
		if name != usage.CapVariable || inSession {
			return getenv(name)
		}
		config, err := hostdir.Config(getenv)
		if err != nil {
			return getenv(name)
		}
		places := Places{Config: config, Project: hostdir.Project(getenv, dir)}
		files, _ := places.readAll() // Claude Code ignores a file with a fault
		file, found := strongest(files, key(capKey))
		if !found {
			return getenv(name)
		}
		return gjson.Parse(file.Raw(key(capKey))).String()
	}
}
