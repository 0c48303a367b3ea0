package flow

import (
	"context"

	"dotclaude/internal/sys/git"
	"dotclaude/store"
)

// Review records a verdict. An approval stands for the verified commit, so that must still be the work.
func (f *Flow) Review(ctx context.Context, pkg store.Package, verdict store.Verdict) (Outcome, error) {
	return f.move(ctx, pkg.Change, func(o *Outcome) error {
		head, err := git.In(f.Project.Home(pkg.Change)).Head(ctx)
		if err != nil {
			return err
		}
		work, err := f.candidateOf(ctx, pkg, "", head)
		if err != nil {
			return err
		}
		var found []store.Refusal
		if verdict.SHA = work.verified.SHA; verdict.Approve {
			changed, _ := f.packageDrift(pkg)
			found = append(changed, work.moved(pkg)...)
		}
		o.Events, err = f.Store.Review(ctx, pkg, verdict, found...)
		return err
	})
}
