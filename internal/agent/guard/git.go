package guard

import (
	"slices"
	"strings"

	"dotclaude/internal/agent/guard/trace"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/shell"
)

// maxDepth ends a chain of aliases, or of git commands that start each other.
const maxDepth = 4

const usesStash = "uses the stash, which all worktrees share, so agents would take each other's changes. " +
	"Commit on your own branch, or copy the file aside."

// checkGit returns why a subagent may not run the git command, or "".
func (c Caller) checkGit(command trace.Command) string {
	call := parseGitCall(command)
	args := parseArguments(call.args, valuedGitOptions(call.verb)...)
	switch {
	case args.help:
		return ""
	case !trace.Known(call.verb):
		return "takes its git command from a variable or a substitution, so it cannot be checked. " +
			"Spell the command out."
	case c.depth > maxDepth:
		return "goes through too many aliases or git commands to be checked. Spell the command out."
	case changesStash(call, args):
		return usesStash
	case call.verb == "worktree" && slices.Contains(args.operands, "remove") && args.has("-f", "--force"):
		return "would delete a worktree with its uncommitted work. Leave the worktree, and name it in your report."
	}
	c.depth++
	if alias := call.alias(); alias != "" {
		return c.checkAlias(command, call, alias)
	}
	for _, script := range startedScripts(call, args) {
		if reason := c.checkStarted(script, call.dir); reason != "" {
			return reason
		}
	}
	if changesCheckout(call, args) {
		if reason := c.checkFolders(call.targets()...); reason != "" {
			return reason
		}
	}
	return c.checkBranches(call, args)
}

// checkFolders returns why a subagent may not move HEAD or discard files in one of the folders, or "".
func (c Caller) checkFolders(dirs ...string) string {
	for _, dir := range dirs {
		if !trace.Known(dir) {
			return "runs in a folder that cannot be told beforehand, which may be the main checkout. " +
				"Spell the path out."
		}
		if c.inMainCheckout(dir) {
			return "could change the HEAD or the files of the main checkout, which the user and other agents share. " +
				"To read another version, use `git show <commit>:<path>`. " +
				"Only in a worktree of your own may you run this."
		}
	}
	return ""
}

// checkAlias checks what an alias stands for: a shell script after "!", and otherwise more words of git.
func (c Caller) checkAlias(command trace.Command, call gitCall, alias string) string {
	if script, ok := strings.CutPrefix(alias, "!"); ok {
		return c.checkStarted(script+" "+quoteAll(call.args), call.dir)
	}
	command.Args = slices.Concat([]string{"git"}, call.globals, strings.Fields(alias), call.args)
	return c.checkGit(command)
}

// checkStarted checks a script that git hands to a shell in dir.
func (c Caller) checkStarted(script, dir string) string {
	reason := c.shellIn(script, dir)
	if reason == "" {
		return ""
	}
	return "starts another command. " + reason
}

// startedScripts returns the scripts that a git command is told to run.
func startedScripts(call gitCall, args arguments) []string {
	switch {
	case call.verb == "rebase":
		return args.valuesOf("-x", "--exec")
	case call.verb == "bisect" && args.operand(0) == "run":
		return []string{quoteAll(call.args[1:])}
	case call.verb == "submodule" && args.operand(0) == "foreach":
		words := call.args[slices.Index(call.args, "foreach")+1:]
		for len(words) > 0 && strings.HasPrefix(words[0], "-") {
			words = words[1:]
		}
		if len(words) == 0 {
			return nil
		}
		// Only the first word is read by the shell.
		return []string{words[0] + " " + quoteAll(words[1:])}
	}
	return nil
}

func quoteAll(words []string) string { return strings.Join(lists.Map(words, shell.Quote), " ") }

func changesStash(call gitCall, args arguments) bool {
	switch call.verb {
	case "stash":
		return len(call.args) == 0 || (call.args[0] != "list" && call.args[0] != "show")
	case "update-ref":
		return isStash(args.operand(0))
	case "reflog":
		return editsReflog(args) && slices.ContainsFunc(args.operands, isStash)
	}
	return false
}

func isStash(ref string) bool {
	name, _, _ := strings.Cut(ref, "@{")
	return name == "stash" || name == "refs/stash"
}
