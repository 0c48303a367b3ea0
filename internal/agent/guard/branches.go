package guard

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/sys/git"
)

// checkBranches returns why a subagent may not run a git command that names the main checkout's branch, or "".
// Worktrees share their branches, so such a command moves the main checkout's HEAD from any of them.
func (c Caller) checkBranches(call gitCall, args arguments) string {
	names := overwrittenBranches(call, args)
	if len(names) == 0 {
		return ""
	}
	for _, branch := range c.sharedBranches(call.targets()[0]) {
		for _, name := range names {
			if namesBranch(name, branch) {
				return "would move the branch " + branch + ", and with it the HEAD of the main checkout, " +
					"which the user and other agents share. Work on a branch of your own."
			}
		}
	}
	return ""
}

// overwrittenBranches returns the refs that a git command sets, renames or takes over, as they are typed.
func overwrittenBranches(call gitCall, args arguments) []string {
	switch call.verb {
	case "update-ref":
		return []string{args.operand(0)}
	case "symbolic-ref":
		if len(args.operands) > 1 {
			return args.operands
		}
	case "branch":
		if args.has("-m", "-M", "--move") {
			return args.operands
		}
	case "checkout", "switch":
		if args.has("--ignore-other-worktrees") {
			return args.operands
		}
		return args.valuesOf("-B", "-C", "--force-create")
	case "fetch", "pull":
		if !isDryRun(args) {
			return destinations(args.operands)
		}
	case "push":
		if args.operand(0) == "." && !isDryRun(args, "-n") {
			return destinations(args.operands)
		}
	}
	return nil
}

// destinations returns the right side of each refspec.
func destinations(words []string) []string {
	var refs []string
	for _, word := range words {
		if _, ref, ok := strings.Cut(word, ":"); ok {
			refs = append(refs, ref)
		}
	}
	return refs
}

// namesBranch reports whether a ref, or a refspec's pattern, stands for the branch of the main checkout.
func namesBranch(ref, branch string) bool {
	if slices.Contains([]string{branch, "heads/" + branch, "main-worktree/HEAD"}, ref) {
		return true
	}
	full := "refs/heads/" + branch
	prefix, suffix, isPattern := strings.Cut(ref, "*")
	if isPattern {
		return strings.HasPrefix(full, prefix) && strings.HasSuffix(full, suffix)
	}
	return ref == full
}

// sharedBranches returns the branches that are checked out in the shared checkouts of the repository at dir: its own
// working tree, and the one in which the session started.
func (c Caller) sharedBranches(dir string) []string {
	target, err := git.Locate(existingPrefix(dir))
	if err != nil {
		return nil
	}
	var gitDirs []string
	if session, ok := c.sessionCheckout(); ok && session.SameRepository(target) {
		gitDirs = append(gitDirs, session.GitDir, session.CommonDir)
	} else if own, err := git.Locate(c.Dir); err == nil && own.SameRepository(target) {
		gitDirs = append(gitDirs, own.CommonDir)
	}
	var branches []string
	for _, gitDir := range gitDirs {
		head, _ := os.ReadFile(filepath.Join(gitDir, "HEAD")) // without one, no branch is checked out
		if branch, ok := strings.CutPrefix(strings.TrimSpace(string(head)), "ref: refs/heads/"); ok {
			branches = append(branches, branch)
		}
	}
	return branches
}
