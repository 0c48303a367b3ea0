package checkout

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// earlierWork is what agents or people have left of a package's work, for a new agent to go on from.
type earlierWork struct {
	// tip is its newest commit that the main checkout lacks, or empty.
	tip string
	// beside are the places with commits that tip lacks, and that may be work too.
	beside []place
}

// place is a branch or a worktree, with its commit.
type place struct {
	name, commit string
	// onRecord says that an agent's run or a verify of the package was there.
	onRecord bool
}

// earlier finds the newest work on record, and follows it to the last commit that anyone has added.
func (k Work) earlier(ctx context.Context, b base) (earlierWork, error) {
	tip, err := k.newestTip(ctx, b)
	if err != nil || tip == "" {
		return earlierWork{}, err
	}
	places, err := k.placesOfWork(ctx, b, tip)
	if err != nil {
		return earlierWork{}, err
	}
	for _, p := range places {
		continues, err := k.continues(ctx, b, p, tip)
		if err != nil {
			return earlierWork{}, err
		}
		if continues {
			tip = p.commit
		}
	}
	earlier := earlierWork{tip: tip}
	for _, p := range places {
		// A commit that was rebased or picked into the work is not lacking.
		lacking, err := k.Home.Run(ctx, "rev-list", "-1", "--no-merges", "--cherry-pick", "--right-only",
			tip+"..."+p.commit, "^"+b.head, "--")
		if err != nil {
			return earlierWork{}, err
		}
		if lacking != "" {
			earlier.beside = append(earlier.beside, p)
		}
	}
	return earlier, nil
}

// newestTip returns the work of the newest run since the last verify that has any, or else that verify's,
// or else what a person has begun in a worktree of their own.
func (k Work) newestTip(ctx context.Context, b base) (string, error) {
	for _, dir := range k.runWorktrees(k.LastVerify.Time()) {
		p, err := k.placeOfRun(ctx, b, dir)
		if err != nil || p.commit != "" {
			return p.commit, err
		}
	}
	if k.LastVerify.SHA != "" {
		return k.verifiedTip(ctx, b.head)
	}
	dir, err := k.GuessWorktree(ctx, b.head)
	if err != nil || dir == "" || len(k.Package.Owns) == 0 {
		return "", err // without `owns`, any worktree would fit
	}
	p, err := k.placeOfRun(ctx, b, dir)
	if err != nil || p.commit == "" || !k.committedSinceClaim(ctx, p.commit, b.head) {
		return "", err
	}
	return p.commit, nil
}

// placeOfRun returns a worktree, or the host's branch of one that is gone. Without work, its commit is empty.
func (k Work) placeOfRun(ctx context.Context, b base, dir string) (place, error) {
	head := git.Head{Branch: hostBranch(dir)}
	var moves []git.HeadMove
	if k.w.Project.IsCheckout(dir) {
		head, _ = git.In(dir).Head(ctx) // a broken worktree has no work
		moves, _ = git.In(dir).HeadMoves(ctx)
	} else if head.Branch != "" {
		head.Commit, _ = k.Home.Commit(ctx, git.BranchPrefix+head.Branch) // nor has a branch that is gone
	}
	if head.Commit == "" {
		return place{}, nil
	}
	commits, err := b.beyond(ctx, head.Commit, strings.Fields(birthOf(moves))...)
	if err != nil || len(commits) == 0 {
		return place{}, err
	}
	if len(moves) > 0 && len(madeIn(moves)) == 0 {
		// It only took in other commits, which may be anyone's.
		taken, err := k.Home.Log(ctx, head.Commit, "^"+b.head)
		if err != nil || !k.looksLikeWork(taken) {
			return place{}, err
		}
	}
	return place{name: nameOfPlace(head.Branch, dir), commit: head.Commit, onRecord: true}, nil
}

func nameOfPlace(branch, dir string) string {
	if branch == "" {
		return "the worktree " + dir
	}
	return "the branch " + branch
}

// verifiedTip returns the tip of the last verify's branch, unless head contains it.
func (k Work) verifiedTip(ctx context.Context, head string) (string, error) {
	if k.LastVerify.InPlace {
		return "", nil
	}
	ref, err := k.refOf(ctx, k.LastVerify)
	if err != nil {
		return "", err
	}
	pushed, err := k.pushedCopies(ctx)
	if err != nil {
		return "", err
	}
	for _, revision := range slices.Concat([]string{ref}, pushed, []string{k.LastVerify.SHA}) {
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
		if slices.Contains(pushed, revision) {
			// What was pushed may be older than what was verified.
			if stale, _ := k.Home.IsAncestor(ctx, commit, k.LastVerify.SHA); stale {
				continue
			}
		}
		return commit, nil
	}
	return "", nil
}

// pushedCopies returns the remotes' copies of the last verify's branch.
func (k Work) pushedCopies(ctx context.Context) ([]string, error) {
	if k.LastVerify.Branch == "" {
		return nil, nil
	}
	return k.Home.Lines(ctx, "for-each-ref", "--format=%(refname)", "refs/remotes/*/"+k.LastVerify.Branch)
}

// placesOfWork returns the places on record, and then all others that are built on tip. Each commit comes once.
// One that a verify has seen is left out: if the work no longer has it, someone took it out.
func (k Work) placesOfWork(ctx context.Context, b base, tip string) ([]place, error) {
	dirs := k.runWorktrees(time.Time{})
	seen := map[string]bool{"": true, tip: true}
	var branches []string
	for _, verify := range lists.Filter(k.Lineage, func(e store.Event) bool { return e.Is(store.MoveVerify) }) {
		seen[verify.SHA] = true
		output, err := k.w.Output(ctx, verify)
		if err != nil {
			return nil, err
		}
		if !verify.InPlace && output.Dir != "" && !slices.Contains(dirs, output.Dir) {
			dirs = append(dirs, output.Dir)
		}
		branches = append(branches, verify.Branch)
	}
	var places []place
	for _, dir := range dirs {
		p, err := k.placeOfRun(ctx, b, dir)
		if err != nil {
			return nil, err
		}
		places = append(places, p)
	}
	built, err := k.builtOn(ctx, tip, branches)
	return lists.Filter(append(places, built...), func(p place) bool {
		isNew := !seen[p.commit]
		seen[p.commit] = true
		return isNew
	}), err
}

// builtOn returns the branches and the detached worktrees that contain tip. onRecord names the verified branches.
func (k Work) builtOn(ctx context.Context, tip string, onRecord []string) ([]place, error) {
	refs, err := k.Home.Lines(ctx, "for-each-ref", "--format=%(objectname) %(refname:lstrip=2)", "--contains", tip,
		git.BranchPrefix, "refs/remotes/")
	if err != nil {
		return nil, err
	}
	places := lists.Map(refs, func(ref string) place {
		commit, branch, _ := strings.Cut(ref, " ")
		return place{name: nameOfPlace(branch, ""), commit: commit, onRecord: slices.Contains(onRecord, branch)}
	})
	worktrees, err := k.Home.Worktrees(ctx)
	for _, worktree := range worktrees {
		if worktree.Branch != "" || strings.HasPrefix(filepath.Base(worktree.Dir), scratchPrefix) {
			continue
		}
		if contains, _ := k.Home.IsAncestor(ctx, tip, worktree.Commit); contains { // a broken one contains nothing
			places = append(places, place{name: nameOfPlace("", worktree.Dir), commit: worktree.Commit})
		}
	}
	return places, err
}

// continues reports whether a place has the work up to tip, and more of it.
// Off the record, that may be any branch that took the work in, so its paths have to tell.
func (k Work) continues(ctx context.Context, b base, p place, tip string) (bool, error) {
	later, err := k.Home.IsAncestor(ctx, tip, p.commit)
	if err != nil || !later || p.onRecord {
		return later, err
	}
	if len(k.Package.Owns) == 0 {
		return false, nil
	}
	commits, err := k.Home.Log(ctx, p.commit, "^"+tip, "^"+b.head)
	return k.looksLikeWork(commits), err
}

// looksLikeWork reports whether the commits change something that the package may change, and nothing else.
func (k Work) looksLikeWork(commits []git.Commit) bool {
	var paths []string
	for _, commit := range commits {
		paths = append(paths, commit.Paths...)
	}
	return slices.ContainsFunc(paths, k.mayChangeOrShares) && !slices.ContainsFunc(paths, k.mayNotChange)
}

// unsaved returns the newest worktree of a run since the last verify that has uncommitted changes, or "".
func (k Work) unsaved(ctx context.Context) string {
	for _, dir := range lists.Filter(k.runWorktrees(k.LastVerify.Time()), k.w.Project.IsCheckout) {
		status, _ := git.In(dir).Status(ctx) // a broken worktree has no edits
		if len(status.Edited)+len(status.Untracked) > 0 {
			return dir
		}
	}
	return ""
}
