package runner

import (
	"context"
	"os"
	"strings"

	"dotclaude/internal/checkout"
	"dotclaude/internal/checkout/runtree"
	"dotclaude/internal/sys/git"
	"dotclaude/store"
)

// This file works on the run's worktrees, and tells the user of whatever it takes out of one.

func (r *run) worktrees(ctx context.Context) []runtree.Tree {
	trees, err := runtree.Existing(ctx, r.w.Project, r.change.ID)
	if err != nil {
		r.observer.notices("", "could not list the run's worktrees: "+err.Error())
	}
	return trees
}

func (r *run) open(ctx context.Context, tree runtree.Tree, commit string) error {
	movedTo, err := tree.Open(ctx, commit)
	r.tellMoved(tree, movedTo)
	return err
}

// mend is runtree's Mend, whose failure is only a warning.
func (r *run) mend(ctx context.Context, tree runtree.Tree) {
	movedTo, err := tree.Mend(ctx)
	r.tellMoved(tree, movedTo)
	if err != nil {
		r.observer.notices(tree.Package, "could not clear "+err.Error())
	}
}

func (r *run) tellMoved(tree runtree.Tree, movedTo string) {
	if movedTo != "" {
		r.observer.notices(tree.Package, "git no longer knew its worktree, whose files are now in "+movedTo)
	}
}

// shelve takes what is in no commit out of a worktree. It reports whether there was anything.
func (r *run) shelve(ctx context.Context, tree runtree.Tree) (bool, error) {
	unsaved, err := tree.Unsaved(ctx)
	if err != nil || !unsaved {
		return false, err
	}
	places, err := tree.Shelve(ctx)
	if len(places) > 0 {
		r.observer.notices(tree.Package, "what was unfinished in its worktree is now in "+strings.Join(places, " and "))
	}
	return true, err
}

// tidy removes each worktree of the change that has nothing to keep, as a merge would. No agent may be at work.
func (r *run) tidy(ctx context.Context) {
	for _, tree := range r.worktrees(ctx) {
		r.mend(ctx, tree)
		if err := r.tidyWorktree(ctx, tree); err != nil {
			r.observer.notices(tree.Package, "could not tidy "+err.Error())
		}
	}
	// Each stays while it has anything.
	_ = os.Remove(r.jobsFolder())
	_ = os.Remove(runtree.Folder(r.w.Project, r.change.ID))
}

func (r *run) tidyWorktree(ctx context.Context, tree runtree.Tree) error {
	if tree.Branch == "" {
		return nil
	}
	return tree.Locked(ctx, func(lasting git.Git) error {
		pkg, err := r.w.Store.Package(ctx, r.change, tree.Package)
		// A verified package needs its branch, even if the main checkout has the commit.
		if err != nil || pkg.In(store.StateVerified, store.StateApproved) {
			return err
		}
		work, err := checkout.ReadWork(ctx, r.w, pkg)
		if err != nil {
			return err
		}
		work.Home.Lock = lasting.Lock
		r.observer.notices(tree.Package, work.TidyWorktrees(ctx, tree.Dir)...)
		return nil
	})
}
