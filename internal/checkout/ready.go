package checkout

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// Readiness is how MakeReady left a worktree.
type Readiness struct {
	Origin
	// Commit is the worktree's HEAD.
	Commit string
	// Conflicts are the files that a merge of the main checkout's commit left to resolve. `prepare` has then not run.
	Conflicts []string
	// Trial has a Run only if `prepare` failed.
	Trial
}

// MakeReady puts a linked worktree at the commit where the work goes on, and runs `prepare` there.
// It discards no commit and no edit, so it can be repeated at any time. It moves only an agent's worktree.
func (k Work) MakeReady(ctx context.Context, config project.Config, dir string) (Readiness, error) {
	origin, err := k.Origin(ctx)
	if err != nil {
		return Readiness{}, err
	}
	ready := Readiness{Origin: origin}
	worktree := git.In(dir)
	checkout, err := git.Locate(dir)
	if err != nil {
		return ready, err
	}
	forAgent, err := k.isForAgent(ctx, checkout)
	if err != nil {
		return ready, err
	}
	if err := k.checkNoOperation(ctx, checkout); err != nil {
		return ready, err
	}
	if err := k.moveToOrigin(ctx, worktree, origin, forAgent); err != nil {
		return ready, err
	}
	if forAgent {
		k.notePackage(checkout)
	}
	if origin.MergeFailed {
		if err := k.checkMayMerge(ctx, worktree, origin.Head, forAgent); err != nil {
			return ready, err
		}
		ready.Conflicts, err = mergeOrLeaveConflicts(ctx, worktree, origin.Head)
		if err != nil {
			return ready, err
		}
	}
	head, err := worktree.Head(ctx)
	ready.Commit = head.Commit
	if err != nil || len(ready.Conflicts) > 0 {
		return ready, err
	}
	commands := commands{Work: k, config: config, dir: dir}
	err = commands.prepare(ctx)
	if err == nil && origin.Continues() {
		err = commands.blame(ctx, false)
	}
	ready.Trial = commands.trial()
	return ready, err
}

func (k Work) checkNoOperation(ctx context.Context, checkout git.Checkout) error {
	operation, err := checkout.Operation(ctx)
	if err != nil || operation == "" {
		return err
	}
	return store.CodeDirtyWorktree.Refuse(fmt.Sprintf("%s is in the middle of a %s", checkout.Root, operation),
		"finish it and commit, then run: "+cmdline.Spec("prepare", k.Package.Ref()))
}

// moveToOrigin moves a worktree to where the work goes on, unless it has begun there.
// forAgent says that it is an agent's.
func (k Work) moveToOrigin(ctx context.Context, worktree git.Git, origin Origin, forAgent bool) error {
	head, err := HeadOf(ctx, worktree)
	if err != nil {
		return err
	}
	moves, err := worktree.HeadMoves(ctx)
	if err != nil {
		return err
	}
	var own []string
	if !forAgent || !isAsTheHostMadeIt(ctx, worktree, head, moves) {
		own, err = k.ownCommits(ctx, worktree.Dir, head.Commit, moves, origin, forAgent)
	}
	if err != nil || head.Commit == origin.From {
		return err
	}
	goesOn, err := worktree.IsAncestor(ctx, origin.From, head.Commit)
	if err != nil {
		return err
	}
	if len(own) > 0 && (goesOn || !origin.Continues()) {
		return nil // the work has begun here
	}
	behind, err := worktree.IsAncestor(ctx, head.Commit, origin.From)
	if err != nil {
		return err
	}
	// A branch that the agent switched to may be the user's.
	switchedBranch := slices.ContainsFunc(moves, func(m git.HeadMove) bool {
		return strings.HasPrefix(m.Subject, "checkout: ")
	})
	onOwnBranch := head.Branch == "" || head.Branch == hostBranch(worktree.Dir) || (len(moves) > 0 && !switchedBranch)
	if !behind && (len(own) > 0 || !onOwnBranch || !forAgent) {
		return store.CodeCommitMoved.Refuse(
			fmt.Sprintf("%s has commits that %s lacks, where the work of %s goes on",
				worktree.Dir, git.Short(origin.From), k.Package.Ref()),
			k.inNewWorktree(origin.From)+"; or there run: git merge "+git.Short(origin.From))
	}
	if !forAgent {
		return k.personsWorktree(worktree.Dir, origin.From)
	}
	if err := k.skipProtected(ctx, worktree, head.Commit, origin.From); err != nil {
		return err
	}
	// With --keep, git stops at an edit that it would have to overwrite.
	if _, err := worktree.Run(ctx, "reset", "--quiet", "--keep", origin.From); err != nil {
		return fmt.Errorf("move %s to %s: %w", worktree.Dir, git.Short(origin.From), err)
	}
	return nil
}

// isAsTheHostMadeIt reports whether a worktree is still at the commit where it began, which another branch has too.
func isAsTheHostMadeIt(ctx context.Context, worktree git.Git, head git.Head, moves []git.HeadMove) bool {
	if head.Commit != birthOf(moves) || len(madeIn(moves)) > 0 {
		return false
	}
	refs, _ := worktree.Lines(ctx, // if git cannot tell, the commits are examined
		"for-each-ref", "--count=2", "--format=%(refname)",
		"--contains", head.Commit, git.BranchPrefix, "refs/remotes/")
	return slices.ContainsFunc(refs, func(ref string) bool { return ref != git.BranchPrefix+head.Branch })
}

// ownCommits returns the work that a worktree has beyond the main checkout's commit and the origin.
// It refuses a worktree with commits that are not the package's.
func (k Work) ownCommits(
	ctx context.Context, dir, tip string, moves []git.HeadMove, origin Origin, forAgent bool,
) ([]string, error) {
	home, err := HeadOf(ctx, k.Home)
	if err != nil {
		return nil, err
	}
	beyond, err := k.baseAt(ctx, home).beyond(ctx, tip, origin.From)
	if err != nil {
		return nil, err
	}
	commits, err := k.Home.Log(ctx, tip, "^"+origin.Head, "^"+origin.From)
	if err != nil {
		return nil, err
	}
	madeHere := madeIn(moves)
	// What was made here counts wherever it has been pushed.
	own := lists.Filter(commits, func(c git.Commit) bool { return madeHere[c.ID] || slices.Contains(beyond, c.ID) })
	doubtful := lists.Filter(own, func(c git.Commit) bool { return !forAgent || !madeHere[c.ID] })
	if len(doubtful) > 0 && !k.looksLikeWork(doubtful) {
		return nil, store.CodeCommitMoved.Refuse(
			fmt.Sprintf("%s has commits that are not the work of %s, such as %s",
				dir, k.Package.Ref(), git.Short(doubtful[0].ID)),
			k.inNewWorktree(origin.From))
	}
	return lists.Map(own, func(c git.Commit) string { return c.ID }), nil
}

func (k Work) inNewWorktree(commit string) string {
	return "an agent stops and reports this; a person runs it in a new worktree, made by `git worktree add <folder> " +
		git.Short(commit) + "`"
}

// checkMayMerge refuses to merge a commit into a person's worktree.
func (k Work) checkMayMerge(ctx context.Context, worktree git.Git, commit string, forAgent bool) error {
	has, err := worktree.IsAncestor(ctx, commit, "HEAD")
	if err != nil || has || forAgent {
		return err
	}
	return k.personsWorktree(worktree.Dir, commit)
}

func (k Work) personsWorktree(dir, commit string) error {
	return CodeForeignWorktree.Refuse(
		fmt.Sprintf("%s lacks %s, and prepare moves only an agent's worktree", dir, git.Short(commit)),
		fmt.Sprintf("an agent runs it in its own worktree; "+
			"if you made this one, run `git merge %s` there, then run: %s",
			git.Short(commit), cmdline.Spec("prepare", k.Package.Ref())))
}

// mergeOrLeaveConflicts merges a commit into the worktree, and returns the files that git could not merge.
func mergeOrLeaveConflicts(ctx context.Context, worktree git.Git, commit string) ([]string, error) {
	// The user's hooks and merge settings are meant for their own commits. --no-verify would skip only some hooks.
	_, mergeErr := worktree.Run(ctx, "-c", "core.hooksPath=/dev/null", "merge", "--ff", "--commit", "--no-squash",
		"--no-edit", "--no-autostash", "--no-verify-signatures", commit)
	if mergeErr == nil {
		return nil, nil
	}
	conflicts, err := worktree.Conflicts(ctx, ".")
	if err != nil || len(conflicts) == 0 {
		return nil, fmt.Errorf("merge %s into %s: %w", git.Short(commit), worktree.Dir, mergeErr)
	}
	return lists.Map(conflicts, func(conflict git.Conflict) string { return conflict.Path }), nil
}
