package checkout

import (
	"context"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/provenance"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// This file records what only this checkout knows of a package's work, for `why` and the check of pull requests in
// every other clone.

// traceVerify adds to a passed verify the commits that are not the package's, and a digest if its edits are a sample.
func (k Work) traceVerify(ctx context.Context, detail *store.Detail, dir, tip string, edits []git.Edit) error {
	if len(detail.Edits) < len(edits) {
		detail.EditsDigest = provenance.Digest(edits)
	}
	if len(edits) == 0 {
		return nil
	}
	find := k.othersOnBranch
	if detail.InPlace {
		find = k.othersInPlace
	}
	others, err := find(ctx, dir, tip)
	if err != nil {
		return err
	}
	edited := map[string]bool{}
	for _, edit := range edits {
		edited[edit.Path] = true
	}
	for _, commit := range others {
		if len(detail.Foreign) < maxEdits && touches(commit, func(path string) bool { return edited[path] }) {
			detail.Foreign = append(detail.Foreign, commit.ID)
		}
	}
	detail.ForeignEdits, err = k.foreignEdits(ctx, *detail)
	return err
}

// foreignEdits returns what a verify's foreign commits did to the paths that it lists.
func (k Work) foreignEdits(ctx context.Context, detail store.Detail) ([]store.Edit, error) {
	if len(detail.Foreign) == 0 {
		return nil, nil
	}
	patches, err := k.Home.Patches(ctx, append([]string{"--no-walk"}, detail.Foreign...)...)
	steps := provenance.StepsByPath(patches)
	var edits []git.Edit
	for _, listed := range detail.Edits {
		made := lists.Map(steps[listed.Path], func(step provenance.Step) git.Edit { return step.Edit })
		edits = append(edits, provenance.Join(made)...)
	}
	return record(edits), err
}

// generatedPaths returns those that the merge's commands wrote, among the paths of the recorded edits.
func (m *Merge) generatedPaths() []string {
	listed := recordedPaths(slices.Concat(m.Verified.Edits, m.evidence.Detail.OtherEdits))
	slices.Sort(listed)
	return lists.Filter(slices.Compact(listed), func(path string) bool { return slices.Contains(m.generated, path) })
}

// othersInPlace returns the commits since the claim that came from elsewhere, or that someone else wrote.
func (k Work) othersInPlace(ctx context.Context, _, tip string) ([]git.Commit, error) {
	commits, err := k.Home.Log(ctx, "--no-merges", tip, "^"+k.Start)
	if err != nil || len(commits) < 2 {
		return nil, err // a single commit made the edits
	}
	patches, err := k.ownInPlace(ctx, tip)
	if err != nil {
		return nil, err
	}
	own := lists.Map(patches, func(patch git.Patch) string { return patch.ID })
	written, err := k.writtenByUser(ctx, tip)
	// A cherry-pick is made here too. Work with no commit of the user's was taken over, or has an agent for its author.
	if both := lists.Filter(own, func(id string) bool { return slices.Contains(written, id) }); len(both) > 0 {
		own = both
	}
	return lists.Filter(commits, func(commit git.Commit) bool { return !slices.Contains(own, commit.ID) }), err
}

// writtenByUser returns the commits since the claim whose author is the one that git would give a new commit.
func (k Work) writtenByUser(ctx context.Context, tip string) ([]string, error) {
	identity, _ := k.Home.Run(ctx, "var", "GIT_AUTHOR_IDENT") // a user without one has written nothing
	lines, err := k.Home.Lines(ctx, "rev-list", "--no-commit-header", "--format=%H <%ae>", tip, "^"+k.Start, "--")
	var written []string
	for _, line := range lines {
		if commit, email, _ := strings.Cut(line, " "); strings.Contains(identity, email) {
			written = append(written, commit)
		}
	}
	return written, err
}

// othersOnBranch returns the commits that a worktree took in, and that the main checkout lacks.
func (k Work) othersOnBranch(ctx context.Context, dir, tip string) ([]git.Commit, error) {
	head, err := HeadOf(ctx, k.Home)
	if err != nil {
		return nil, err
	}
	moves, err := git.In(dir).HeadMoves(ctx)
	if err != nil || k.onlyCommitted(moves, head.Commit) {
		return nil, err
	}
	foreign, err := k.foreignOnBranch(ctx, dir, moves, head)
	if err != nil {
		return nil, err
	}
	commits, err := k.Home.Log(ctx, tip, "^"+head.Commit)
	return lists.Filter(commits, func(commit git.Commit) bool { return foreign[commit.ID] }), err
}

// otherEdits returns what the merge's commands ran on besides the work's recorded edits: the output of `generate`,
// rebuilt shared paths, and the work's own resolutions of conflicts.
func (m *Merge) otherEdits(ctx context.Context, result string) (edits []git.Edit, err error) {
	if m.Verified.InPlace {
		edits, err = m.resolutions(ctx)
	}
	if err != nil || result == m.Head.Commit {
		return edits, err
	}
	changed, err := m.scratch.Git.Edits(ctx, m.Head.Commit, result)
	return append(edits, lists.Filter(changed, func(edit git.Edit) bool {
		isWork := slices.ContainsFunc(m.Verified.Edits, func(e store.Edit) bool { return e.Path == edit.Path })
		return project.IsCode(edit.Path) && (m.Contained || !isWork)
	})...), err
}

// resolutions returns, for each merge commit of work in the main checkout, what it made of the other side's version
// of a file that the work edits, where git would not have.
func (m *Merge) resolutions(ctx context.Context) ([]git.Edit, error) {
	start, err := m.Home.Recorded(ctx, m.Start)
	if err != nil || start == "" {
		return nil, err
	}
	merges, err := m.Home.Log(ctx, "--first-parent", "--min-parents=2", "--max-parents=2", "--diff-merges=remerge",
		"--reverse", m.Verified.SHA, "^"+start)
	if err != nil {
		return nil, err
	}
	var resolved []git.Edit
	worked := recordedPaths(m.Verified.Edits)
	for _, merge := range lists.Filter(merges, func(merge git.Commit) bool { return len(merge.Paths) > 0 }) {
		edits, err := m.Home.Edits(ctx, merge.ID+"^2", merge.ID)
		if err != nil {
			return nil, err
		}
		resolved = append(resolved, lists.Filter(edits, func(edit git.Edit) bool {
			return slices.Contains(merge.Paths, edit.Path) && slices.Contains(worked, edit.Path)
		})...)
	}
	return resolved, nil
}
