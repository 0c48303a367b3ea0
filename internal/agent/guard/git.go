package guard

import (
	"slices"
	"strings"

	"dotclaude/internal/agent/guard/trace"
	"dotclaude/internal/sys/textfile"
)

// checkGit returns why a subagent may not run the git command, or "".
func (c Caller) checkGit(command trace.Command) string {
	call := parseGitCall(command)
	args := parseArguments(call.args, "-e", "--exclude", "-s", "--source", "-m", "--message")
	switch {
	case args.asksForHelp():
		return ""
	case !trace.Known(call.verb):
		return "takes its git command from a variable or a substitution, so it cannot be checked. " +
			"Spell the command out."
	case call.verb == "stash" && !onlyReadsStash(call.args):
		return "uses the stash, which all worktrees share, so agents would take each other's changes. " +
			"Commit on your own branch, or copy the file aside."
	case call.verb == "worktree" && slices.Contains(args.operands, "remove") && args.has("-f", "--force"):
		return "would delete a worktree with its uncommitted work. Leave the worktree, and name it in your report."
	case !changesCheckout(call.verb, args, call.dir):
		return ""
	}
	for _, dir := range call.targets() {
		if !trace.Known(dir) {
			return "runs in a folder that cannot be told beforehand, which may be the main checkout. " +
				"Spell the path out."
		}
		if c.inMainCheckout(dir) {
			return "would change the HEAD or the files of the main checkout, which the user and other agents share. " +
				"To read another version, use `git show <commit>:<path>`. " +
				"Only in a worktree of your own may you run this."
		}
	}
	return ""
}

func onlyReadsStash(args []string) bool {
	return len(args) > 0 && (args[0] == "list" || args[0] == "show")
}

// changesCheckout reports whether a git command that runs in dir moves HEAD or changes the working files.
func changesCheckout(verb string, args arguments, dir string) bool {
	switch verb {
	case "switch":
		return true
	case "checkout":
		return len(args.options)+len(args.operands)+len(args.paths) > 0
	case "restore":
		return !args.has("-S", "--staged") || args.has("-W", "--worktree")
	case "clean":
		return !args.has("-n", "--dry-run")
	case "reset":
		if args.has("--hard", "--merge", "--keep") {
			return true
		}
		// With paths, or with no commit but HEAD, it changes only the index.
		if len(args.operands) != 1 || len(args.paths) > 0 || args.has("-p", "--patch") {
			return false
		}
		operand := args.operands[0]
		return operand != "HEAD" && operand != "@" && !textfile.Exists(trace.Resolve(dir, operand))
	}
	return false
}

// gitCall is a git command with its global options applied.
type gitCall struct {
	dir, gitDir, workTree string
	verb                  string
	args                  []string
}

func parseGitCall(command trace.Command) gitCall {
	call := gitCall{dir: command.Dir, gitDir: command.Env["GIT_DIR"], workTree: command.Env["GIT_WORK_TREE"]}
	config := map[string]string{}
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
			config[key] = setting
		case "-h", "--help", "--version":
			return call
		}
	}
	if len(args) == 0 {
		return call
	}
	alias := strings.Fields(config["alias."+args[0]])
	if len(alias) > 0 {
		args = append(alias, args[1:]...)
	}
	call.verb = args[0]
	call.args = args[1:]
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
