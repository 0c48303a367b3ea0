package checkout

import (
	"context"
	"fmt"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

// Findings are what a check has against a move, and what it only warns of.
type Findings struct {
	Refusals []store.Refusal
	Warnings []string
}

// CheckClean refuses a checkout that differs from its commit in ways that could make a verify pass falsely.
func (k Work) CheckClean(ctx context.Context, dir string) (Findings, error) {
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
	if found.NoWork() && k.onlyCoversAgain(siblings) {
		found.Refusals = nil
	}
	return found, err
}

// NoWork reports whether the check found no commit of the package's.
func (f Findings) NoWork() bool { return len(f.Refusals) > 0 && f.Refusals[0].Is(store.CodeNoCommits) }

func (k Work) checkInPlace(ctx context.Context, _, tip string) (Findings, error) {
	worked, others, err := k.commitsInPlace(ctx, tip)
	if err != nil {
		return Findings{}, err
	}
	var found Findings
	ref := k.Package.Ref()
	if len(others) > 0 {
		found.Warnings = []string{
			fmt.Sprintf("commits since the start of %s also change what it does not own: %s", ref, phrase.List(others)),
		}
	}
	if !worked {
		found.Refusals = []store.Refusal{store.CodeNoCommits.Refusal(
			fmt.Sprintf("no commit since the start of %s changes what it owns", ref),
			"commit the work, or name its worktree with --in DIR; if it was committed before the claim, run: "+
				cmdline.Spec("implement", ref, `--from <commit before it> --note "<why>"`))}
	}
	return found, nil
}

func (k Work) checkBranch(ctx context.Context, dir, tip string) (Findings, error) {
	head, err := HeadOf(ctx, k.Home)
	if err != nil {
		return Findings{}, err
	}
	paths, err := k.branchPaths(ctx, head.Commit, tip)
	if err != nil {
		return Findings{}, err
	}
	if len(paths) > 0 {
		return Findings{Refusals: k.checkOwned(paths)}, nil
	}
	return Findings{Refusals: []store.Refusal{store.CodeNoCommits.Refusal(
		dir+" has no commit that adds anything to the main checkout",
		"commit the work there; if it is merged already, run: "+VerifyIn(k.Package, k.Home.Dir))}}, nil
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
func (k Work) Verify(ctx context.Context, config project.Config, dir string, tip git.Head) (store.Evidence, error) {
	commands := commands{Work: k, config: config, dir: dir}
	commands.evidence = store.Evidence{
		SHA:    tip.Commit,
		Output: store.Output{Dir: dir},
		Detail: store.Detail{Branch: tip.Branch, InPlace: dir == k.Home.Dir},
	}
	if err := commands.prepare(ctx); err != nil {
		return store.Evidence{}, err
	}
	if err := commands.run(ctx, verifyCommand, k.Package.Verify); err != nil {
		return store.Evidence{}, err
	}
	err := commands.confirm(ctx, tip.Commit)
	return commands.evidence, err
}
