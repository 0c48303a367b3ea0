package checkout

import (
	"cmp"
	"context"

	"dotclaude/store"
)

// Origin is where a new agent takes up a package's work.
type Origin struct {
	// Head is the main checkout's commit. From is the one to start from: the tip of earlier work, or else Head.
	Head, From string
	// MergeFailed says that the earlier work passed alone and failed when merged, so Head must be merged into it.
	MergeFailed bool
	// Unsaved is an earlier agent's worktree, if that has uncommitted changes.
	Unsaved string
}

// Continues reports whether there is earlier work.
func (o Origin) Continues() bool { return o.From != o.Head }

// Origin finds where the work goes on.
func (k Work) Origin(ctx context.Context) (Origin, error) {
	head, err := HeadOf(ctx, k.Home)
	if err != nil {
		return Origin{}, err
	}
	origin := Origin{Head: head.Commit, From: head.Commit}
	if k.Package.In(store.StatePlanned) {
		return origin, nil
	}
	earlier, err := k.earlier(ctx, head.Commit)
	if err != nil {
		return Origin{}, err
	}
	origin.From = cmp.Or(earlier.tip, head.Commit)
	origin.Unsaved = earlier.unsaved
	origin.MergeFailed = origin.Continues() && k.failedAtMerge()
	return origin, nil
}

// failedAtMerge reports whether a merge was tried, and no verify has passed since.
func (k Work) failedAtMerge() bool {
	failed := false
	for _, event := range k.Lineage {
		switch {
		case event.Is(store.MoveMerge):
			failed = true
		case event.Is(store.MoveVerify) && !event.Failed():
			failed = false
		}
	}
	return failed
}
