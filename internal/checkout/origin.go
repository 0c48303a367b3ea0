package checkout

import (
	"cmp"
	"context"
	"fmt"

	"dotclaude/internal/sys/git"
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
	// Warnings are about work that From lacks, and about a base that it should not have.
	Warnings []string
}

// Continues reports whether there is earlier work.
func (o Origin) Continues() bool { return o.From != o.Head }

// Origin finds where the work goes on.
func (k Work) Origin(ctx context.Context) (Origin, error) {
	head, err := HeadOf(ctx, k.Home)
	if err != nil {
		return Origin{}, err
	}
	if k.Package.In(store.StatePlanned) {
		return Origin{Head: head.Commit, From: head.Commit}, nil
	}
	b := k.baseAt(ctx, head)
	earlier, err := k.earlier(ctx, b)
	if err != nil {
		return Origin{}, err
	}
	origin := Origin{Head: head.Commit, From: cmp.Or(earlier.tip, head.Commit), Unsaved: k.unsaved(ctx)}
	origin.MergeFailed = origin.Continues() && k.failedAtMerge()
	origin.Warnings, err = k.warningsOf(ctx, b, earlier)
	return origin, err
}

func (k Work) warningsOf(ctx context.Context, b base, earlier earlierWork) ([]string, error) {
	var warnings []string
	verified, err := k.Home.Recorded(ctx, k.LastVerify.SHA)
	if err != nil {
		return nil, err
	}
	if k.LastVerify.SHA != "" && verified == "" {
		work := git.Short(k.LastVerify.SHA)
		if k.LastVerify.Branch != "" {
			work += " of the branch " + k.LastVerify.Branch
		}
		warnings = append(warnings, fmt.Sprintf("this clone lacks the earlier work on %s, %s, "+
			"so the work starts without it; to go on from it, have it pushed, and fetch it", k.Package.Ref(), work))
	}
	if earlier.tip == "" {
		return warnings, nil
	}
	for _, p := range earlier.beside {
		warnings = append(warnings, fmt.Sprintf("%s has commits that the work at %s lacks; "+
			"if they belong to %s, run in its worktree: git merge %s",
			p.name, git.Short(earlier.tip), k.Package.Ref(), git.Short(p.commit)))
	}
	old, err := b.rewritten(ctx, earlier.tip)
	if old != "" {
		warnings = append(warnings, fmt.Sprintf("the earlier work is built on %s, "+
			"which the main checkout no longer has; to leave that commit behind, run in its worktree: "+
			"git rebase --onto %s %[1]s",
			git.Short(old), git.Short(b.head)))
	}
	return warnings, err
}

// Rewritten returns a commit that the verified work is built on, and that the user has since taken out of the main
// checkout's history, or "". A merge would bring it back.
func (k Work) Rewritten(ctx context.Context) (string, error) {
	head, err := HeadOf(ctx, k.Home)
	if err != nil || k.Verified.SHA == "" {
		return "", err
	}
	return k.baseAt(ctx, head).rewritten(ctx, k.Verified.SHA)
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
