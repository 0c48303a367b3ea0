package checkout

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"dotclaude/internal/project"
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
	// rebased has the commits, newest first, that have replaced the verified ones and make the same change.
	rebased []git.Commit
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
	if err != nil {
		return c, err
	}
	clean, err := c.isCleanRebase(ctx)
	if clean {
		c.rebased = c.gained
		c.gained = nil
		c.lost = nil
	}
	return c, err
}

// isCleanRebase reports whether the commits that the work gained do just what those that it lost did.
func (c *Candidate) isCleanRebase(ctx context.Context) (bool, error) {
	if len(c.gained) == 0 || len(c.lost) == 0 {
		return false, nil
	}
	base, err := c.Home.Commit(ctx, c.gained[len(c.gained)-1].ID+"^")
	if err != nil || base == "" {
		return false, err
	}
	differing, clean, err := c.mergeDiffers(ctx, base, c.Verified.SHA, c.gained[0].ID)
	rewritten := func(path string) bool {
		return c.inScope(path) && slices.ContainsFunc(slices.Concat(c.gained, c.lost), func(commit git.Commit) bool {
			return slices.Contains(commit.Paths, path)
		})
	}
	return clean && !slices.ContainsFunc(differing, rewritten), err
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
	args := []string{"--diff-merges=remerge", "--topo-order", to, "^" + from}
	isWork := c.mayChange
	if !c.Verified.InPlace {
		args = append(args, "^"+head)
		isWork = c.inScope
	}
	commits, err := c.Home.Log(ctx, args...)
	commits = lists.Filter(commits, func(commit git.Commit) bool { return touches(commit, isWork) })
	if err != nil || len(commits) == 0 || !c.Verified.InPlace {
		return commits, err
	}
	moves, err := c.movesSinceClaim(ctx)
	if err != nil {
		return nil, err
	}
	arrived, madeHere, err := c.arrivals(ctx, moves)
	if err != nil {
		return nil, err
	}
	onTop, err := c.unpushedOnTop(ctx, to)
	return lists.Filter(commits, func(commit git.Commit) bool {
		if c.mendsSetup(commit) {
			return false
		}
		// A commit of this clone's that edits the work is a part of it, also if it came by way of a side branch.
		local := madeHere[commit.ID] || slices.Contains(onTop, commit.ID)
		return !arrived[commit.ID] || (local && touches(commit, c.isOwnPath))
	}), err
}

// unpushedOnTop returns the commits up to tip that have the verified one behind them, and that the remotes' copies of
// its branch lack.
func (c *Candidate) unpushedOnTop(ctx context.Context, tip string) ([]string, error) {
	later, err := c.Home.Lines(ctx, "rev-list", "--ancestry-path", c.Verified.SHA+".."+tip, "--")
	if err != nil || len(later) == 0 {
		return nil, err
	}
	upstream := "--glob=refs/remotes/*/" + cmp.Or(c.Verified.Branch, "HEAD")
	unpushed, err := c.Home.Lines(ctx, "rev-list", tip, "--not", c.Verified.SHA, upstream, "--")
	return lists.Filter(later, func(commit string) bool { return slices.Contains(unpushed, commit) }), err
}

// isOwnPath is mayChange, but for a package that owns nothing it has only the paths that the work changed.
func (c *Candidate) isOwnPath(path string) bool {
	if len(c.Package.Owns) > 0 || len(c.Verified.Edits) == 0 {
		return c.mayChange(path)
	}
	return slices.ContainsFunc(c.Verified.Edits, func(edit store.Edit) bool { return edit.Path == path })
}

// mendsSetup reports whether a commit is only the edit of config.yaml that a failed merge asked for.
func (c *Candidate) mendsSetup(commit git.Commit) bool {
	if !c.MayMergeAgain() || c.Lineage[len(c.Lineage)-1].Cause != store.CauseSetup {
		return false
	}
	return slices.Equal(lists.Filter(commit.Paths, c.mayChange), []string{project.ConfigFile})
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

// CheckHeadHasIt refuses work that head took in and has lost again, as by a revert. No merge would bring that back.
func (c Candidate) CheckHeadHasIt(ctx context.Context, head string) ([]store.Refusal, error) {
	tookInNothing := head == c.Start && !c.Verified.InPlace
	if !c.comparable() || tookInNothing {
		return nil, nil
	}
	contained, err := c.containedIn(ctx, head)
	if err != nil || !contained {
		return nil, err
	}
	landed, err := c.landedEdits(ctx, head)
	if err != nil {
		return nil, err
	}
	return c.checkPresent(ctx, c.Home, head, "HEAD", landed...)
}

// landedEdits returns what a rebase or a squash changed when it brought the work to head. A revert leads back to how
// the files were then, which the verify may not have seen.
func (c Candidate) landedEdits(ctx context.Context, head string) ([]store.Edit, error) {
	if len(c.rebased) > 0 {
		return c.mergeRecord(ctx, c.Home, c.rebased[len(c.rebased)-1].ID+"^", c.rebased[0].ID)
	}
	if merged, err := c.Home.IsAncestor(ctx, c.Verified.SHA, head); err != nil || merged {
		return nil, err
	}
	squash, found, err := c.squashOf(ctx, head, c.Verified.SHA)
	// The last of several rebased commits did not find the files as they were before the work.
	lacksPath := func(edit store.Edit) bool { return !slices.Contains(squash.Paths, edit.Path) }
	if err != nil || !found || slices.ContainsFunc(c.Verified.Edits, lacksPath) {
		return nil, err
	}
	return c.mergeRecord(ctx, c.Home, squash.ID+"^", squash.ID)
}

// containedIn reports whether head has the verified work.
func (c Candidate) containedIn(ctx context.Context, head string) (bool, error) {
	if len(c.rebased) > 0 {
		return c.contains(ctx, head, c.tip)
	}
	return c.contains(ctx, head, c.Verified.SHA)
}
