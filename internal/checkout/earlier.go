package checkout

import (
	"context"

	"dotclaude/internal/sys/git"
)

// earlierWork is what agents or people have left of a package's work, for a new agent to go on from.
type earlierWork struct {
	// tip is its newest commit that the main checkout lacks, or empty.
	tip string
	// unsaved is an earlier agent's worktree, if that has uncommitted changes.
	unsaved string
}

// earlier finds the newest tip that has work: that of a run since the last verify, or else that verify's.
// head is the main checkout's commit.
func (k Work) earlier(ctx context.Context, head string) (earlierWork, error) {
	var earlier earlierWork
	for _, dir := range k.runWorktrees(k.LastVerify.Time()) {
		tip := git.BranchPrefix + hostBranch(dir)
		if k.w.Project.IsCheckout(dir) {
			// A broken worktree has neither work nor edits.
			own, _ := git.In(dir).Head(ctx)
			status, _ := git.In(dir).Status(ctx)
			tip = own.Commit
			if earlier.unsaved == "" && len(status.Edited)+len(status.Untracked) > 0 {
				earlier.unsaved = dir
			}
		}
		// The host may have based the worktree on a remote's branch, which is no work of the agent's.
		// The branch may also be gone, and then has none.
		earlier.tip, _ = k.Home.Run(ctx, "rev-list", "-1", "--topo-order", tip, "--not", head, "--remotes", "--")
		if earlier.tip != "" {
			return earlier, nil
		}
	}
	var err error
	earlier.tip, err = k.verifiedTip(ctx, head)
	return earlier, err
}

// verifiedTip returns the tip of the last verify's branch, unless head contains it.
func (k Work) verifiedTip(ctx context.Context, head string) (string, error) {
	if k.LastVerify.SHA == "" || k.LastVerify.InPlace {
		return "", nil
	}
	ref, err := k.refOf(ctx, k.LastVerify)
	if err != nil {
		return "", err
	}
	for _, revision := range []string{ref, k.LastVerify.SHA} {
		commit, err := k.Home.Commit(ctx, revision)
		if err != nil {
			return "", err
		}
		if commit == "" {
			continue
		}
		merged, err := k.Home.IsAncestor(ctx, commit, head)
		if err != nil || merged {
			return "", err
		}
		return commit, nil
	}
	return "", nil
}
