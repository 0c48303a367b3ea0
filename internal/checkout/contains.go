package checkout

import (
	"context"
	"slices"

	"dotclaude/internal/sys/git"
)

// contains reports whether head has taken in a commit's work: as it is, squashed or rebased.
func (k Work) contains(ctx context.Context, head, work string) (bool, error) {
	if merged, err := k.Home.IsAncestor(ctx, work, head); err != nil || merged {
		return merged, err
	}
	_, found, err := k.squashOf(ctx, head, work)
	return found, err
}

// squashOf returns the oldest commit of head's own line to which the work would add nothing.
func (k Work) squashOf(ctx context.Context, head, work string) (_ git.Commit, found bool, err error) {
	paths, err := k.Home.Changed(ctx, head+"..."+work)
	if err != nil {
		return git.Commit{}, false, err
	}
	commits, err := k.Home.Log(ctx, "--first-parent", "--diff-merges=first-parent", "--reverse", head, "^"+work)
	if err != nil {
		return git.Commit{}, false, err
	}
	for _, commit := range commits {
		if !touches(commit, func(path string) bool { return slices.Contains(paths, path) }) {
			continue
		}
		added, clean, err := k.mergeDiffers(ctx, commit.ID, work, commit.ID)
		if err != nil {
			return git.Commit{}, false, err
		}
		if clean && !slices.ContainsFunc(added, k.inScope) {
			return commit, true, nil
		}
	}
	return git.Commit{}, false, nil
}

// mergeDiffers merges two commits in memory, and returns the paths in which the result differs from a third.
func (k Work) mergeDiffers(ctx context.Context, ours, theirs, other string) (paths []string, clean bool, err error) {
	tree, err := k.Home.Run(ctx, "merge-tree", "--write-tree", ours, theirs)
	if git.ExitCode(err) == 1 {
		return nil, false, nil // a conflict
	}
	if err != nil {
		return nil, false, err
	}
	paths, err = k.Home.Changed(ctx, other, tree)
	return paths, err == nil, err
}
