package provenance

import (
	"context"
	"maps"
	"path"
	"slices"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
)

// Unverified is a path that HEAD has otherwise than the merges on its branch left it.
type Unverified struct {
	Path string
	// Commits are those that may have made the edit, oldest first. A squash can leave none.
	Commits []string
	// Unknown names a package that may have made the edit, where neither its events nor its commits can tell.
	Unknown string
}

// record is what the merges on a branch did to one path.
type record struct {
	// standing has the work of done packages. landed adds earlier rounds, and what else the merges changed.
	standing, landed []git.Edit
	// made has the work as its own branch had it.
	made []git.Edit
}

// branch is the commits from base to HEAD, with the rounds that were merged in them.
type branch struct {
	*Replayer
	base    string
	rounds  []Round
	records map[string]record
	// unlisted has the rounds of which some edits are neither recorded nor in this clone.
	unlisted []Round
	// net has what HEAD changes since base, and each other path that a round changed.
	net   map[string]git.Edit
	steps map[string][]Step
	// byHand has, by path, the merge commits that differ from what git would have made.
	byHand map[string][]string

	reverted Reverted
	// undone has, by path, the edits of the reverted rounds. unlistedReverted is to them what unlisted is to rounds.
	undone           map[string][]git.Edit
	unlistedReverted []Round
}

// FindUnverified returns the paths outside .dotclaude/ in which HEAD is not base without the reverted work and with
// that of the rounds, which are done ones.
func FindUnverified(
	ctx context.Context, g git.Git, base string, rounds []Round, reverted Reverted,
) ([]Unverified, error) {
	b := &branch{Replayer: NewReplayer(g), base: base, rounds: inMergeOrder(rounds), reverted: reverted}
	for _, read := range []func(context.Context) error{b.readRecords, b.readReverted, b.readNet, b.readCommits} {
		if err := read(ctx); err != nil {
			return nil, err
		}
	}
	var found []Unverified
	for _, file := range slices.Sorted(maps.Keys(b.net)) {
		if !project.IsCode(file) {
			continue
		}
		commits, verified, err := b.judge(ctx, file)
		if err != nil {
			return nil, err
		}
		if !verified {
			found = append(found, Unverified{Path: file, Commits: commits})
		}
	}
	for _, round := range b.unlisted {
		found = settleUnlisted(round, found, func(file string) git.Edit { return b.net[file] })
	}
	for _, round := range b.unlistedReverted {
		found = settleUnlisted(round, found, func(file string) git.Edit { return Inverse(b.net[file]) })
	}
	return found, nil
}

func inMergeOrder(rounds []Round) []Round {
	byMerge := func(x, y Round) int { return x.Merge.Time().Compare(y.Merge.Time()) }
	return slices.SortedStableFunc(slices.Values(rounds), byMerge)
}

func (b *branch) readRecords(ctx context.Context) error {
	b.records = map[string]record{}
	for _, round := range b.rounds {
		others := editsOf(round.Merge.OtherEdits)
		if !round.Verified.ListsAllEdits() || round.Merge.EditsDigest != "" {
			all, found, err := round.editsOfCommits(ctx, b.git)
			if err != nil {
				return err
			}
			if !found {
				b.unlisted = append(b.unlisted, round)
			}
			others = append(others, all...)
		}
		for _, edit := range round.Landed() {
			r := b.records[edit.Path]
			r.landed = append(r.landed, edit)
			if round.ReopenedAt == 0 {
				r.standing = append(r.standing, edit)
			}
			b.records[edit.Path] = r
		}
		for _, edit := range others {
			r := b.records[edit.Path]
			if !slices.Contains(r.landed, edit) {
				r.landed = append(r.landed, edit)
			}
			b.records[edit.Path] = r
		}
		for _, edit := range editsOf(round.Verified.Edits) {
			r := b.records[edit.Path]
			r.made = append(r.made, edit)
			b.records[edit.Path] = r
		}
	}
	return nil
}

func (b *branch) readNet(ctx context.Context) error {
	edits, err := b.git.Edits(ctx, b.base, "HEAD")
	if err != nil {
		return err
	}
	b.net = map[string]git.Edit{}
	for _, edit := range edits {
		b.net[edit.Path] = edit
	}
	var unchanged []string
	for file := range b.records {
		if _, changed := b.net[file]; !changed && git.IsTreePath(file) {
			unchanged = append(unchanged, file)
		}
	}
	versions, err := b.git.Entries(ctx, "HEAD", unchanged)
	for _, file := range unchanged {
		b.net[file] = git.Edit{Path: file, Before: versions[file], After: versions[file]}
	}
	return err
}

func (b *branch) readCommits(ctx context.Context) error {
	commits := b.base + "..HEAD"
	patches, err := b.git.Patches(ctx, commits)
	if err != nil {
		return err
	}
	b.steps = StepsByPath(patches)
	merges, err := b.git.Log(ctx, "--min-parents=2", "--max-parents=2", "--diff-merges=remerge", "--reverse", commits)
	if err != nil {
		return err
	}
	// git cannot make a merge of more parents again, so all that one brought is in question.
	octopuses, err := b.git.Log(ctx, "--min-parents=3", "--diff-merges=first-parent", "--reverse", commits)
	b.byHand = map[string][]string{}
	for _, merge := range append(merges, octopuses...) {
		if slices.ContainsFunc(b.rounds, func(r Round) bool { return r.Merge.Merged == merge.ID }) {
			continue
		}
		for _, file := range merge.Paths {
			b.byHand[file] = append(b.byHand[file], merge.ID)
		}
	}
	return err
}

// judge reports whether the path is verified. If not, it returns the commits to blame.
func (b *branch) judge(ctx context.Context, file string) (commits []string, verified bool, err error) {
	net, r, steps := b.net[file], b.records[file], b.steps[file]
	if len(r.landed) == 0 {
		r = b.recordUnderOldName(net)
	}
	undone := slices.ContainsFunc(r.standing, func(edit git.Edit) bool {
		return edit.Before == net.After && !leadsTo(r.landed, edit.After, net.After)
	})
	if !undone {
		if verified, err := b.isBaseWithWork(ctx, net, r); err != nil || verified {
			return nil, verified, err
		}
		if verified, err := b.isRevertWithWork(ctx, net, r); err != nil || verified {
			return nil, verified, err
		}
	}
	carriers, err := b.Carriers(ctx, steps, slices.Concat(r.made, r.landed, Join(r.landed), b.undoing(file)))
	if err != nil {
		return nil, false, err
	}
	for _, step := range steps {
		if !carriers[step.Commit] {
			commits = append(commits, step.Commit)
		}
	}
	commits = append(commits, b.byHand[file]...)
	// git may have merged verified commits in a way that plain text does not, as with a merge driver.
	return commits, len(commits) == 0 && len(steps) > 0 && !undone, nil
}

// recordUnderOldName finds the work on a file that the base has moved since.
func (b *branch) recordUnderOldName(net git.Edit) record {
	if net.Before == "" {
		return record{}
	}
	for _, file := range slices.Sorted(maps.Keys(b.records)) {
		r := b.records[file]
		gone := b.net[file].Before == "" && b.net[file].After == ""
		if gone && (r.landed[0].Before == net.Before || path.Base(file) == path.Base(net.Path)) {
			return r
		}
	}
	return record{}
}

// maxOlderVersions bounds how far back in the base's history a lost text is looked for.
const maxOlderVersions = "20"

// isBaseWithWork reports whether the recorded edits make HEAD's version of the base's.
func (b *branch) isBaseWithWork(ctx context.Context, net git.Edit, r record) (bool, error) {
	if leadsTo(r.landed, net.Before, net.After) {
		return true, nil
	}
	if replays, err := b.replays(ctx, net, r); err != nil || replays || len(Join(r.landed)) < 2 {
		return replays, err
	}
	// Work that began between two rebases began from a text that is lost: the earlier work on an older base.
	older, err := b.git.PatchesOf(ctx, net.Path, "--max-count="+maxOlderVersions, b.base)
	if err != nil {
		return false, err
	}
	for _, version := range versionsAfter(StepsByPath(older)[net.Path]) {
		if _, err := b.applyAll(ctx, version, r.landed, nil); err != nil {
			return false, err
		}
	}
	return b.replays(ctx, net, r)
}

// replays tries all the edits, and then those that still stand: work may have been taken back before a reopen.
func (b *branch) replays(ctx context.Context, net git.Edit, r record) (bool, error) {
	guesses := append([]string{net.After}, versionsAfter(b.steps[net.Path])...)
	for _, edits := range [][]git.Edit{r.landed, r.standing} {
		result, err := b.applyAll(ctx, net.Before, edits, guesses)
		if err != nil || result == net.After {
			return err == nil, err
		}
	}
	return false, nil
}

// settleUnlisted drops the paths that are just what a round's digest stands for. Otherwise it names the round on them.
// editOf returns the edit that the round would have made of a path.
func settleUnlisted(round Round, found []Unverified, editOf func(string) git.Edit) []Unverified {
	unlisted := func(u Unverified) bool { return round.MayChange(u.Path) && len(round.EditsOf(u.Path)) == 0 }
	edits := editsOf(round.Verified.Edits)
	for _, u := range lists.Filter(found, unlisted) {
		edits = append(edits, editOf(u.Path))
	}
	if Digest(edits) == round.Verified.EditsDigest {
		return slices.DeleteFunc(found, unlisted)
	}
	for i := range found {
		if unlisted(found[i]) {
			found[i].Unknown = round.Package.Ref()
		}
	}
	return found
}
