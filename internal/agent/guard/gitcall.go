package guard

import (
	"strings"

	"dotclaude/internal/agent/guard/trace"
)

// gitCall is a git command with its global options applied.
type gitCall struct {
	dir, gitDir, workTree string
	verb                  string
	args                  []string
	// globals are the words between git and the verb, and config has what they set with -c.
	globals []string
	config  map[string]string
}

func parseGitCall(command trace.Command) gitCall {
	call := gitCall{dir: command.Dir, gitDir: command.Env["GIT_DIR"], workTree: command.Env["GIT_WORK_TREE"]}
	call.config = map[string]string{}
	args := command.Args[1:]
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		option, value, joined := strings.Cut(args[0], "=")
		args = args[1:]
		if !joined && len(args) > 0 && globalOptionHasValue(option) {
			value = args[0]
			args = args[1:]
		}
		switch option {
		case "-C":
			call.dir = trace.Resolve(call.dir, value)
		case "--git-dir":
			call.gitDir = value
		case "--work-tree":
			call.workTree = value
		case "-c":
			key, setting, _ := strings.Cut(value, "=")
			call.config[strings.ToLower(key)] = setting
		case "-h", "--help", "--version":
			return call
		}
	}
	if len(args) > 0 {
		call.globals = command.Args[1 : len(command.Args)-len(args)]
		call.verb = args[0]
		call.args = args[1:]
	}
	return call
}

func globalOptionHasValue(option string) bool {
	switch option {
	case "-C", "-c", "--git-dir", "--work-tree", "--namespace", "--config-env", "--attr-source":
		return true
	}
	return false
}

// targets returns where the HEAD and the files are that the command works on.
func (g gitCall) targets() []string {
	return []string{trace.Resolve(g.dir, g.gitDir), trace.Resolve(g.dir, g.workTree)}
}
