package guard

import (
	"slices"
	"strings"

	"dotclaude/internal/agent/guard/trace"
	"dotclaude/internal/sys/textfile"
)

// changesCheckout reports whether a git command can move HEAD or discard working files where it runs.
// A new commit does not count, nor does an edit such as a plain `git apply` or `git mv`.
func changesCheckout(call gitCall, args arguments) bool {
	switch call.verb {
	case "switch", "merge", "cherry-pick", "revert", "filter-branch", "quiltimport", "fast-import", "mergetool",
		"merge-index", "merge-one-file", "merge-octopus", "merge-recursive", "merge-resolve", "merge-subtree":
		return true
	case "checkout":
		return len(args.options)+len(args.operands)+len(args.paths) > 0
	case "restore":
		return !args.has("-S", "--staged") || args.has("-W", "--worktree")
	case "reset":
		return resetChangesCheckout(args, call.dir)
	case "commit":
		return args.has("--amend") && !isDryRun(args)
	case "pull":
		return !isDryRun(args) // its -n is --no-stat
	case "filter-repo":
		return !isDryRun(args, "--analyze")
	case "rebase", "am":
		return !args.has("--show-current-patch")
	case "clean":
		return !isDryRun(args, "-n")
	case "rm":
		return !isDryRun(args, "-n") && !args.has("--cached")
	case "mv":
		return args.has("-f", "--force") && !isDryRun(args, "-n")
	case "read-tree":
		return args.has("-u") && !isDryRun(args, "-n")
	case "checkout-index":
		return !args.has("--temp") && !exportsIndex(args, call.dir)
	case "apply":
		onlyReads := args.has("--check", "--stat", "--numstat", "--summary") && !args.has("--apply")
		return args.has("-R", "--reverse") && !onlyReads && !args.has("--cached")
	case "update-ref":
		return args.has("--stdin") || isHeadOrBranch(args.operand(0))
	case "symbolic-ref":
		return (len(args.operands) > 1 || args.has("-d", "--delete")) && isHeadOrBranch(args.operand(0))
	case "reflog":
		return editsReflog(args) && args.has("--updateref")
	case "branch":
		renamesOwn := args.has("-m", "--move") && len(args.operands) == 1
		return renamesOwn || (args.has("-M", "-C", "-f", "--force") && !args.has("-d", "-D", "--delete"))
	case "fetch":
		return args.has("-u", "--update-head-ok") && !isDryRun(args)
	}
	return subcommandChangesCheckout(call.verb, args)
}

// subcommandChangesCheckout is changesCheckout for the verbs that have verbs of their own.
func subcommandChangesCheckout(verb string, args arguments) bool {
	isOneOf := func(subcommands ...string) bool { return slices.Contains(subcommands, args.operand(0)) }
	switch verb {
	case "bisect":
		return !isOneOf("", "log", "view", "visualize", "terms", "help")
	case "sparse-checkout":
		return !isOneOf("", "list", "check-rules")
	case "submodule":
		return isOneOf("update", "deinit", trace.Unknown)
	case "subtree":
		return isOneOf("add", "merge", "pull", trace.Unknown) || args.has("--rejoin")
	case "lfs":
		return isOneOf("migrate") && args.operand(1) != "info"
	case "svn", "p4":
		return isOneOf("rebase", "dcommit", "submit") && !isDryRun(args, "-n")
	case "flow":
		return len(args.operands) > 1 && args.operand(1) != "list"
	case "history":
		return !isOneOf("") && !isDryRun(args)
	}
	return false
}

// valuedGitOptions lists the options of a verb whose value could be taken for an option or an operand that matters.
func valuedGitOptions(verb string) []string {
	switch verb {
	case "commit":
		return []string{"-m", "--message", "-F", "--file", "-C", "-c", "-t", "--author", "--trailer"}
	case "stash", "merge", "update-ref", "symbolic-ref":
		return []string{"-m", "--message"}
	case "clean":
		return []string{"-e", "--exclude"}
	case "restore":
		return []string{"-s", "--source"}
	case "reset":
		return []string{"--pathspec-from-file"}
	case "checkout":
		return []string{"-b", "-B"}
	case "switch":
		return []string{"-c", "-C", "--create", "--force-create"}
	case "branch":
		return []string{"-u", "--format", "--sort"}
	case "rebase":
		return []string{"-x", "--exec"}
	case "checkout-index":
		return []string{"--prefix"}
	case "subtree":
		return []string{"-P", "--prefix", "-m", "--message"}
	}
	return nil
}

// isDryRun reports whether --dry-run, or another option that means the same, is given and not taken back.
func isDryRun(args arguments, synonyms ...string) bool {
	return (args.has("--dry-run") || args.has(synonyms...)) && !slices.Contains(args.options, "--no-dry-run")
}

func resetChangesCheckout(args arguments, dir string) bool {
	if args.has("--hard", "--merge", "--keep") {
		return true
	}
	// With paths, or with no commit but HEAD, it changes only the index.
	if len(args.operands) != 1 || len(args.paths) > 0 || args.has("-p", "--patch", "--pathspec-from-file") {
		return false
	}
	operand := args.operands[0]
	if operand == "HEAD" || operand == "@" || isPathPattern(operand) {
		return false
	}
	return !textfile.Exists(trace.Resolve(dir, operand))
}

// isPathPattern reports whether git takes the word for a pattern of paths, and never for a commit.
func isPathPattern(word string) bool {
	// HEAD^{/fix.*} and :/fix.* search the commit messages.
	searches := strings.Contains(word, "^{") || (strings.HasPrefix(word, ":/") && word != ":/")
	if searches || !trace.Known(word) {
		return false
	}
	return strings.HasPrefix(word, ":") || strings.ContainsAny(word, "*?[")
}

// exportsIndex reports whether checkout-index writes its files somewhere else than over the working ones.
func exportsIndex(args arguments, dir string) bool {
	prefixes := args.valuesOf("--prefix")
	if len(prefixes) == 0 {
		return false
	}
	folder := trace.Resolve(dir, prefixes[len(prefixes)-1])
	return trace.Known(folder) && !textfile.IsWithin(dir, folder)
}

func editsReflog(args arguments) bool {
	return slices.Contains([]string{"delete", "expire", "drop"}, args.operand(0)) && !isDryRun(args, "-n")
}

func isHeadOrBranch(ref string) bool {
	return ref == "HEAD" || ref == "@" || strings.HasPrefix(ref, "refs/heads/") || !trace.Known(ref)
}
