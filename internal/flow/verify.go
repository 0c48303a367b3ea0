package flow

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/shell"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
	"dotclaude/store/db"
)

// Verify runs the package's stored command in the checkout that holds dir, and records how it ended.
// Without dir, that is the checkout of its newest run or verify, or else this one.
func (f *Flow) Verify(ctx context.Context, pkg store.Package, dir string) (Outcome, error) {
	if f.checkCheckout(pkg.Change.Home) != nil {
		// The usual cure, the same command with -C, would try the main checkout in place of this work.
		here := f.Project.Here.Root
		return Outcome{Change: pkg.Change}, linkedWorktree(here, verifyIn(pkg, cmp.Or(dir, here))+" -C "+shell.Quote(f.Project.Home(pkg.Change)))
	}
	return f.move(ctx, pkg.Change, func(o *Outcome) error {
		t, err := f.try(ctx, pkg, dir, o)
		if err != nil {
			return err
		}
		if o.Events, err = f.Store.Verify(ctx, pkg, t.evidence); err != nil {
			return err
		}
		return t.failure("at "+git.Short(t.evidence.SHA), cli+"implement "+pkg.Ref()+" --decision fix-code")
	})
}

// TryVerify is Verify without the record. In a linked worktree, that is the default checkout.
func (f *Flow) TryVerify(ctx context.Context, pkg store.Package, dir string) (Outcome, error) {
	if here := f.Project.Here.Root; dir == "" && here != f.Project.Main && here != pkg.Change.Home {
		dir = here
	}
	outcome := Outcome{Change: pkg.Change}
	t, err := f.try(ctx, pkg, dir, &outcome)
	if err != nil {
		return outcome, err
	}
	return outcome, t.failure("at "+git.Short(t.evidence.SHA), "mend the code, commit, and run the command again")
}

// try makes the checks of a verify and runs its commands.
func (f *Flow) try(ctx context.Context, pkg store.Package, dir string, o *Outcome) (*trial, error) {
	if err := f.Store.CanVerify(ctx, pkg); err != nil {
		return nil, err
	}
	past, err := f.pastOf(ctx, pkg)
	if err != nil {
		return nil, err
	}
	if dir, err = f.worktreeOf(ctx, pkg, past, dir); err != nil {
		return nil, err
	}
	tip, err := headOf(ctx, git.In(dir))
	if err != nil {
		return nil, err
	}
	config, faults, configErr := f.config(pkg.Change)
	changed, _ := f.packageDrift(pkg)
	dirty, dirtyErr := checkClean(ctx, pkg, dir, o)
	work, workErr := f.checkWork(ctx, pkg, past.start, dir, tip.Commit, o)
	if err := errors.Join(configErr, dirtyErr, workErr); err != nil {
		return nil, err
	}
	if err := f.Store.CanVerify(ctx, pkg, slices.Concat(faults, changed, dirty, work)...); err != nil {
		return nil, err
	}

	t := &trial{flow: f, pkg: pkg, config: config, dir: dir, evidence: store.Evidence{
		SHA: tip.Commit, Output: store.Output{Dir: dir}, Detail: store.Detail{Branch: tip.Branch, InPlace: dir == f.Project.Home(pkg.Change)},
	}}
	o.Evidence = &t.evidence
	if err := t.run(ctx, "prepare", config.Prepare); err != nil {
		return nil, err
	}
	if err := t.run(ctx, verifyStep, pkg.Verify); err != nil {
		return nil, err
	}
	if t.evidence.Run == nil {
		return nil, noVerify(pkg)
	}
	return t, t.confirm(ctx, tip.Commit)
}

// verifyIn returns the command that verifies the package in one checkout.
func verifyIn(pkg store.Package, dir string) string {
	return cli + "verify " + pkg.Ref() + " --in " + shell.Quote(dir)
}

// noVerify is for a package that came from the files without a command. An empty one would pass.
func noVerify(pkg store.Package) error {
	return refuse("no-verify", pkg.Ref()+" has no verify command", "set `verify:` in its brief, then run: "+pkg.Change.Revise())
}

// checkClean refuses a checkout that differs from its commit in ways that could make a verify pass falsely.
func checkClean(ctx context.Context, pkg store.Package, dir string, o *Outcome) ([]store.Refusal, error) {
	status, err := git.In(dir).Status(ctx)
	dirty := lists.Filter(status.Edited, func(path string) bool { return counts(pkg, path) })
	untracked := lists.Filter(status.Untracked, func(path string) bool { return mayChange(pkg, path) })
	if len(pkg.Owns) > 0 {
		dirty = append(dirty, untracked...)
	} else if len(untracked) > 0 {
		o.warn("these untracked files are no part of the verified commit: %s", phrase.List(untracked))
	}
	if len(dirty) == 0 {
		return nil, err
	}
	return []store.Refusal{{
		Code: "dirty-worktree", Message: fmt.Sprintf("%s has uncommitted changes: %s", dir, phrase.List(dirty)),
		Fix: "commit or discard them, then run: " + verifyIn(pkg, dir),
	}}, err
}

// checkWork refuses a tip that holds no work of the package's, or work outside what it owns.
func (f *Flow) checkWork(ctx context.Context, pkg store.Package, start, dir, tip string, o *Outcome) ([]store.Refusal, error) {
	home := git.In(f.Project.Home(pkg.Change))
	var worked bool
	none := store.Refusal{Code: "no-commits"}
	if dir == home.Dir {
		own, others, err := commitsSince(ctx, home, pkg, start)
		if err != nil {
			return nil, err
		}
		if worked = own > 0; len(others) > 0 {
			o.warn("commits since the start of %s also change what it does not own: %s", pkg.Ref(), phrase.List(others))
		}
		none.Message = fmt.Sprintf("no commit since the start of %s changes what it owns", pkg.Ref())
		none.Fix = fmt.Sprintf(`commit the work, or name its worktree with --in DIR; if it was committed before the claim, run: %simplement %s --from <commit before it> --note "<why>"`, cli, pkg.Ref())
	} else {
		head, err := headOf(ctx, home)
		if err != nil {
			return nil, err
		}
		paths, outside, err := branchWork(ctx, home, pkg, head.Commit, tip)
		if err != nil || len(outside) > 0 {
			return outside, err
		}
		worked = len(paths) > 0
		none.Message = fmt.Sprintf("%s has no commit that adds anything to the main checkout", dir)
		none.Fix = "commit the work there; if it is merged already, run: " + verifyIn(pkg, home.Dir)
	}
	if worked {
		return nil, nil
	}
	// Where a done package delivered an earlier wording, the code may be right as it is.
	if again, err := ask(ctx, f, func(q *db.Queries) (bool, error) { return q.PackageCoversAgain(ctx, pkg.Key) }); err != nil || again {
		return nil, err
	}
	return []store.Refusal{none}, nil
}

// commitsSince counts the main checkout's commits that are the package's work, and lists the other paths that changed.
func commitsSince(ctx context.Context, home git.Git, pkg store.Package, start string) (own int, others []string, err error) {
	// History from another clone or from the original may name no commit that is here.
	if start, err = home.Commit(ctx, start); err != nil || start == "" {
		return 0, nil, err
	}
	commits, err := home.Log(ctx, "HEAD", "^"+start)
	for _, commit := range commits {
		if slices.ContainsFunc(commit.Paths, func(path string) bool { return mayChange(pkg, path) }) {
			own++
		}
		others = append(others, lists.Filter(commit.Paths, func(path string) bool { return counts(pkg, path) && !mayChange(pkg, path) })...)
	}
	slices.Sort(others)
	return own, slices.Compact(others), err
}
