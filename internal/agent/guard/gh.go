package guard

import (
	"dotclaude/internal/agent/guard/trace"
)

// checkGh returns why a subagent may not run the command of GitHub's CLI, or "".
func (c Caller) checkGh(command trace.Command) string {
	args := parseArguments(command.Args[1:],
		"-R", "--repo", "-b", "--branch", "--base", "--body", "-s", "--source", "-n", "--name", "--comment")
	if args.help || !ghChangesCheckout(args) {
		return ""
	}
	return c.checkFolders(gitCall{
		dir: command.Dir, gitDir: command.Env["GIT_DIR"], workTree: command.Env["GIT_WORK_TREE"],
	}.targets()...)
}

// ghChangesCheckout reports whether gh can have git move HEAD where it runs.
func ghChangesCheckout(args arguments) bool {
	if args.operand(0) == "co" { // an alias that gh comes with
		return true
	}
	switch args.operand(0) + " " + args.operand(1) {
	case "pr checkout", "pr co", "pr merge", "pr " + trace.Unknown:
		return true
	case "pr close":
		return args.has("-d", "--delete-branch") // it leaves the branch first
	case "repo sync":
		return args.operand(2) == "" // with a destination, it syncs on GitHub
	case "issue develop":
		return args.has("-c", "--checkout")
	}
	return false
}
