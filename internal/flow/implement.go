package flow

import (
	"context"
	"fmt"

	"dotclaude/internal/sys/git"
	"dotclaude/store"
)

// Implement claims a package. claim.Start, if set, names an earlier commit at which its work began.
func (f *Flow) Implement(ctx context.Context, pkg store.Package, claim store.Claim) (Outcome, error) {
	return f.move(ctx, pkg.Change, func(o *Outcome) (err error) {
		if claim.Start, err = f.startOf(ctx, pkg, claim.Start); err != nil {
			return err
		}
		var found []store.Refusal
		if claim.Decision == store.ReviseSpec {
			files := f.files(pkg.Change)
			revision, err := f.revision(ctx, pkg.Change, files, files.Living(), true, o)
			if err != nil {
				return err
			}
			claim.Revision = &revision
		} else {
			changed, questions := f.packageDrift(pkg)
			found = append(questions, changed...)
		}
		o.Events, err = f.Store.Implement(ctx, pkg, claim, found...)
		return err
	})
}

// startOf returns the commit that a claim records, or "" if an earlier claim's stands.
func (f *Flow) startOf(ctx context.Context, pkg store.Package, from string) (string, error) {
	if from == "" && pkg.State != store.Planned {
		if past, err := f.pastOf(ctx, pkg); err != nil || past.start != "" {
			return "", err
		}
	}
	home := git.In(f.Project.Home(pkg.Change))
	head, err := headOf(ctx, home)
	if err != nil || from == "" {
		return head.Commit, err
	}
	start, err := home.Commit(ctx, from)
	if err != nil {
		return "", err
	}
	if start == "" {
		return "", fmt.Errorf("--from %s: no such commit; find the one before the work with `git log`", from)
	}
	if earlier, err := home.IsAncestor(ctx, start, head.Commit); err != nil || earlier {
		return start, err
	}
	return "", fmt.Errorf("--from %s: that commit is not in the history of HEAD; name the one before the work", from)
}
