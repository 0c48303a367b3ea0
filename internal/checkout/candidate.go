package checkout

import (
	"context"
	"fmt"
	"slices"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// Candidate is a verified package's work as it stands now.
type Candidate struct {
	Work
	// ref names the work, and tip is its commit.
	ref, tip string
	// gained and lost are the commits by which it differs from what was verified.
	gained, lost []git.Commit
	// Unfetched says that this clone lacks the verified commit.
	Unfetched bool
}

// Candidate compares a branch, by default the verified one, with the verified commit. head is the main checkout's.
func (k Work) Candidate(ctx context.Context, branch, head string) (Candidate, error) {
	c := Candidate{Work: k}
	verified := k.Verified.SHA
	if verified == "" {
		return c, nil
	}
	commit, err := k.Home.Recorded(ctx, verified)
	if err != nil {
		return c, err
	}
	if commit == "" {
		c.Unfetched = true
		return c, nil
	}
	if err := c.findTip(ctx, branch); err != nil || c.tip == verified {
		return c, err
	}
	c.gained, err = c.commitsBetween(ctx, verified, c.tip, head)
	if err != nil {
		return c, err
	}
	c.lost, err = c.commitsBetween(ctx, c.tip, verified, head)
	return c, err
}

func (c *Candidate) findTip(ctx context.Context, branch string) (err error) {
	c.ref = branch
	if branch == "" {
		c.ref, err = c.refOf(ctx, c.Verified)
		if err != nil {
			return err
		}
	}
	c.tip, err = c.Home.Commit(ctx, c.ref)
	switch {
	case err != nil || c.tip != "":
		return err
	case branch != "":
		return fmt.Errorf("%q is no branch or commit; leave it out to merge the verified one", branch)
	}
	// The branch is gone, as after a squash. The commit stands for it.
	c.ref = c.Verified.SHA
	c.tip = c.Verified.SHA
	return nil
}

// commitsBetween returns the commits of the package's work that to has and from lacks.
func (c *Candidate) commitsBetween(ctx context.Context, from, to, head string) ([]git.Commit, error) {
	// A merge is work where it differs from what git would have made of it, as after `-s ours`.
	args := []string{"--diff-merges=remerge", to, "^" + from}
	isWork := c.mayChange
	if !c.Verified.InPlace {
		args = append(args, "^"+head)
		isWork = c.inScope
	}
	commits, err := c.Home.Log(ctx, args...)
	return lists.Filter(commits, func(commit git.Commit) bool { return touches(commit, isWork) }), err
}

// comparable reports whether the verified commit is on record and in this clone.
func (c Candidate) comparable() bool { return c.Verified.SHA != "" && !c.Unfetched }

// Moved returns the refusal for work that is no longer what was verified, if it is not.
func (c Candidate) Moved() []store.Refusal {
	ref := c.Package.Ref()
	verified := git.Short(c.Verified.SHA)
	fix := cmdline.Spec("verify", ref)
	var message string
	switch {
	case c.Unfetched:
		message = fmt.Sprintf("%s cannot be checked: its verified commit %s is not in this clone", ref, verified)
		fix = "fetch the branch that has it; if the work was merged or rewritten, run: " + fix
	case c.Verified.SHA == "":
		message = ref + " cannot be checked: no verify of it is on record"
	case len(c.gained) > 0:
		message = fmt.Sprintf("the work of %s gained the commit %s since it was verified at %s",
			ref, git.Short(c.gained[0].ID), verified)
	case len(c.lost) > 0:
		message = fmt.Sprintf("the work of %s lost the commit %s since it was verified at %s",
			ref, git.Short(c.lost[0].ID), verified)
	default:
		return nil
	}
	return []store.Refusal{store.CodeCommitMoved.Refusal(message, fix)}
}

// MovedBeforeMerge is Moved for a merge, which also takes work that a rebase or a squash has brought to head.
func (c Candidate) MovedBeforeMerge(ctx context.Context, head string) ([]store.Refusal, error) {
	if len(c.gained) > 0 || len(c.lost) == 0 {
		return c.Moved(), nil
	}
	contained, err := c.containedIn(ctx, head)
	if err != nil || contained {
		return nil, err
	}
	return c.Moved(), nil
}

// containedIn reports whether head has the verified work: as it is, squashed or rebased.
func (c Candidate) containedIn(ctx context.Context, head string) (bool, error) {
	verified := c.Verified.SHA
	if merged, err := c.Home.IsAncestor(ctx, verified, head); err != nil || merged {
		return merged, err
	}
	paths, err := c.Home.Changed(ctx, head+"..."+verified)
	if err != nil {
		return false, err
	}
	commits, err := c.Home.Log(ctx, "--first-parent", "--diff-merges=first-parent", head, "^"+verified)
	if err != nil {
		return false, err
	}
	for _, commit := range commits {
		if !touches(commit, func(path string) bool { return slices.Contains(paths, path) }) {
			continue
		}
		if contained, err := c.addsNothingTo(ctx, commit.ID); err != nil || contained {
			return contained, err
		}
	}
	return false, nil
}

// addsNothingTo reports whether merging the verified commit into another would leave that as it is.
func (c Candidate) addsNothingTo(ctx context.Context, commit string) (bool, error) {
	tree, err := c.Home.Run(ctx, "merge-tree", "--write-tree", commit, c.Verified.SHA)
	if git.ExitCode(err) == 1 {
		return false, nil // a conflict
	}
	if err != nil {
		return false, err
	}
	added, err := c.Home.Changed(ctx, commit, tree)
	return err == nil && !slices.ContainsFunc(added, c.inScope), err
}
