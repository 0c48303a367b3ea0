package checkout

import (
	"context"
	"fmt"
	"slices"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/shell"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

// Findings are what a check has against a move, and what it only warns of.
type Findings struct {
	Refusals []store.Refusal
	Warnings []string
	// Edits are what the work changes, from a check of its commits.
	Edits []git.Edit
	// Grant is the command that would allow what the first refusal objects to, if there is one.
	Grant string
}

// CheckClean refuses a checkout that differs from its commit in ways that could make a verify pass falsely.
func (k Work) CheckClean(ctx context.Context, dir string) (Findings, error) {
	if k.Home.At(dir).SurelyClean(ctx, nil, k.changeablePaths()) {
		return Findings{}, nil
	}
	status, err := git.In(dir).Status(ctx)
	if err != nil {
		return Findings{}, err
	}
	var found Findings
	dirty := lists.Filter(status.Edited, k.inScope)
	untracked := lists.Filter(status.Untracked, k.mayChangeOrShares)
	if len(k.Package.Owns) > 0 {
		dirty = append(dirty, untracked...)
	} else if len(untracked) > 0 {
		found.Warnings = []string{"these untracked files are no part of the verified commit: " + phrase.List(untracked)}
	}
	if len(dirty) > 0 {
		found.Refusals = []store.Refusal{store.CodeDirtyWorktree.Refusal(
			fmt.Sprintf("%s has uncommitted changes: %s", dir, phrase.List(dirty)),
			"commit or discard them, then run: "+VerifyIn(k.Package, dir))}
	}
	return found, nil
}

// CheckCommits refuses a tip that has no work of the package's, or work outside what it owns.
// siblings are the packages of its change.
func (k Work) CheckCommits(ctx context.Context, dir, tip string, siblings []store.Package) (Findings, error) {
	check := k.checkBranch
	if dir == k.Home.Dir {
		check = k.checkInPlace
	}
	found, err := check(ctx, dir, tip)
	if err != nil || !found.NoWork() {
		return found, err
	}
	needsNone, err := k.needsNoCommit(ctx, siblings)
	if needsNone {
		found.Refusals = nil
	}
	return found, err
}

// NoWork reports whether the check found no commit of the package's.
func (f Findings) NoWork() bool { return len(f.Refusals) > 0 && f.Refusals[0].Is(store.CodeNoCommits) }

func (k Work) checkInPlace(ctx context.Context, _, tip string) (Findings, error) {
	if elsewhere, err := k.checkLeftOnBranch(ctx, tip); err != nil || len(elsewhere) > 0 {
		return Findings{Refusals: elsewhere}, err
	}
	patches, err := k.ownInPlace(ctx, tip)
	if err != nil {
		return Findings{}, err
	}
	edits := netEdits(patches)
	var found Findings
	found.Edits = lists.Filter(edits, func(edit git.Edit) bool { return k.mayChangeOrShares(edit.Path) })
	ref := k.Package.Ref()
	if others := lists.Filter(pathsOf(edits), k.mayNotChange); len(others) > 0 {
		slices.Sort(others)
		found.Warnings = []string{
			fmt.Sprintf("commits since the start of %s also change what it does not own: %s", ref, phrase.List(others)),
		}
	}
	if !slices.ContainsFunc(pathsOf(edits), k.mayChange) {
		found.Refusals = []store.Refusal{store.CodeNoCommits.Refusal(
			fmt.Sprintf("no commit since the start of %s changes what it owns", ref),
			"commit the work, or name its worktree with --in DIR; "+
				"if it was committed before the claim, or came by a pull or a merge, run: "+k.claimFrom())}
		return found, nil
	}
	found.Refusals, err = k.checkProtectedInPlace(ctx, patches)
	return found, err
}

func (k Work) claimFrom() string {
	return cmdline.Spec("implement", k.Package.Ref(), `--from <commit before it> --note "<why>"`)
}

// checkLeftOnBranch refuses the main checkout after a switch away from the branch on which the work was verified.
// What is committed here meanwhile is some other work.
func (k Work) checkLeftOnBranch(ctx context.Context, tip string) ([]store.Refusal, error) {
	last := k.LastVerify
	startedAnew := func(e store.Event) bool { return e.Start != "" && e.Seq > last.Seq }
	if !last.InPlace || last.Branch == "" || slices.ContainsFunc(k.Lineage, startedAnew) {
		return nil, nil
	}
	head, err := k.Home.Head(ctx)
	if err != nil || head.Branch == last.Branch {
		return nil, err
	}
	left, err := k.Home.Commit(ctx, git.BranchPrefix+last.Branch)
	if err != nil || left == "" {
		return nil, err
	}
	if contained, err := k.contains(ctx, tip, left); err != nil || contained {
		return nil, err
	}
	return []store.Refusal{store.CodeNoCommits.Refusal(
		fmt.Sprintf("the work of %s is on the branch %s, which the main checkout has left",
			k.Package.Ref(), last.Branch),
		fmt.Sprintf("merge that branch, or run `git switch %s`, then run: %s; if the work was done anew here, run: %s",
			shell.Quote(last.Branch), cmdline.Spec("verify", k.Package.Ref()), k.claimFrom()))}, nil
}

func (k Work) checkBranch(ctx context.Context, dir, tip string) (Findings, error) {
	head, err := HeadOf(ctx, k.Home)
	if err != nil {
		return Findings{}, err
	}
	edits, err := k.branchEdits(ctx, head.Commit, tip)
	if err != nil {
		return Findings{}, err
	}
	own, err := k.ownOnBranch(ctx, dir, head, tip, edits)
	if err != nil {
		return Findings{}, err
	}
	protected, err := k.checkProtected(ctx, edits)
	if err != nil {
		return Findings{}, err
	}
	if records, err := k.checkRecords(ctx, dir, head.Commit, tip); err != nil || len(records) > 0 {
		return Findings{Refusals: records}, err
	}
	changesProtected := len(protected) > 0 && slices.ContainsFunc(pathsOf(own), k.isProtected)
	own = lists.Filter(own, func(edit git.Edit) bool { return k.inScope(edit.Path) })
	if old, err := k.checkFromBeforeReopen(ctx, dir, tip); err != nil || len(old) > 0 {
		return Findings{Refusals: old}, err
	}
	if len(own) > 0 || changesProtected {
		found := Findings{Refusals: protected, Edits: own}
		if outside := lists.Filter(pathsOf(edits), k.mayNotChange); len(outside) > 0 {
			found.Refusals, found.Grant = k.checkOwned(outside), cmdline.Grant(k.Package.Ref(), outside...)
		}
		if len(found.Refusals) > 0 && !slices.ContainsFunc(pathsOf(own), k.mayNotChange) && !changesProtected {
			// To revert them would undo someone else's work.
			found.Refusals[0].Fix = "those files came by a pull or a merge; bring the same commits into the main " +
				"checkout, as with `git pull`, then run: " + VerifyIn(k.Package, dir)
			found.Grant = ""
		}
		return found, nil
	}
	message := dir + " has no commit that adds anything to the main checkout"
	if slices.ContainsFunc(pathsOf(edits), k.inScope) {
		message += ", apart from what came by a pull or a merge"
	}
	fix := "commit the work there; if it is merged already, run: " + VerifyIn(k.Package, k.Home.Dir)
	return Findings{Refusals: []store.Refusal{store.CodeNoCommits.Refusal(message, fix)}}, nil
}

// checkFromBeforeReopen refuses a worktree with only the work that was merged before the package was reopened.
// After a squash, its commits still look new.
func (k Work) checkFromBeforeReopen(ctx context.Context, dir, tip string) ([]store.Refusal, error) {
	if len(k.Lineage) == 0 || !k.Lineage[0].Is(store.MoveReopen) {
		return nil, nil
	}
	start, err := k.Home.Recorded(ctx, k.Start)
	if err != nil || start == "" {
		return nil, err
	}
	if contained, err := k.contains(ctx, start, tip); err != nil || !contained {
		return nil, err
	}
	return []store.Refusal{store.CodeNoCommits.Refusal(
		fmt.Sprintf("%s has no commit since %s was reopened", dir, k.Package.Ref()),
		fmt.Sprintf("there, run `git merge %s`, do the work and commit it", git.Short(start)))}, nil
}

// CheckCommand refuses a package that came from the files without a verify command. An empty one would pass.
func CheckCommand(pkg store.Package) error {
	if pkg.Verify != "" {
		return nil
	}
	fix := "set `verify:` in its brief, then run: " + pkg.Change.Revise()
	return store.CodeNoVerify.Refuse(pkg.Ref()+" has no verify command", fix)
}

// Verify runs prepare and the package's command in the checkout dir, which stands on tip.
// edits are those that CheckCommits found.
func (k Work) Verify(
	ctx context.Context, config project.Config, dir string, tip git.Head, edits []git.Edit,
) (Trial, error) {
	inPlace := dir == k.Home.Dir
	commands := commands{Work: k, config: config, dir: dir, edits: record(edits)}
	commands.evidence = store.Evidence{
		SHA:    tip.Commit,
		Output: store.Output{Dir: dir},
		Detail: store.Detail{Branch: tip.Branch, InPlace: inPlace},
	}
	if err := commands.prepare(ctx); err != nil {
		return Trial{}, err
	}
	if err := commands.run(ctx, verifyCommand, k.Package.Verify); err != nil {
		return Trial{}, err
	}
	if err := commands.confirm(ctx, tip.Commit); err != nil {
		return Trial{}, err
	}
	if err := commands.blame(ctx, inPlace); err != nil {
		return Trial{}, err
	}
	if err := commands.prove(ctx, tip.Commit, edits); err != nil {
		return Trial{}, err
	}
	if commands.evidence.Passed() {
		commands.evidence.Detail.Edits = commands.edits
		if err := k.traceVerify(ctx, &commands.evidence.Detail, dir, tip.Commit, edits); err != nil {
			return Trial{}, err
		}
	}
	return commands.trial(), nil
}
