// Package provenance says whether verified work accounts for the content of a file. It goes by the object ids that
// events record, so that it needs none of the work's commits: a squash or a rebase may have replaced them.
package provenance

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// Round is a package's work from its first claim, or from a reopen, up to the next reopen.
type Round struct {
	Package store.Package
	// Claim is its first event, and Start the commit at which the work began.
	Claim store.Event
	Start string
	// Verified is its last verify that passed, and Merge the event that made it done. Either may be the zero value.
	Verified, Merge store.Event
	// Approved is its last review that approved, or the zero value.
	Approved store.Event
	// ReopenedAt is the seq of the reopen that ended it, or 0.
	ReopenedAt int64
}

// Rounds returns those of a package, oldest first. events are those of its change, or its own.
func Rounds(pkg store.Package, events []store.Event) []Round {
	var rounds []Round
	for _, event := range store.Lineage(events, pkg.ID) {
		if len(rounds) > 0 && event.Is(store.MoveReview) && event.Verdict == store.Approve {
			rounds[len(rounds)-1].Approved = event
		}
		if !event.Is(store.MoveImplement, store.MoveVerify, store.MoveMerge, store.MoveReopen) {
			continue
		}
		if len(rounds) > 0 && event.Is(store.MoveReopen) {
			rounds[len(rounds)-1].ReopenedAt = event.Seq
		}
		if len(rounds) == 0 || event.Is(store.MoveReopen) {
			rounds = append(rounds, Round{Package: pkg, Claim: event})
		}
		round := &rounds[len(rounds)-1]
		round.Start = cmp.Or(event.Start, round.Start)
		switch {
		case event.In(store.StateVerified):
			round.Verified = event
		case event.In(store.StateDone):
			round.Merge = event
		}
	}
	return rounds
}

// Done reports whether the round's work was merged.
func (r Round) Done() bool { return r.Merge.State != "" }

// IsIndependent reports whether the round's approval is known to be independent.
func (r Round) IsIndependent() bool { return r.Approved.Independent != nil && *r.Approved.Independent }

// WithoutOutput returns the round as if its merge had added nothing to the verified work.
func (r Round) WithoutOutput() Round {
	r.Merge.Edits, r.Merge.OtherEdits = nil, nil
	r.Merge.EditsDigest, r.Merge.Merged = "", ""
	return r
}

// MayChange reports whether the package's `owns` allows the path.
func (r Round) MayChange(path string) bool { return len(r.Package.Owns) == 0 || r.Package.Claims(path) }

// Landed returns what the work changed in the checkout that it was merged into.
func (r Round) Landed() []git.Edit {
	edits := editsOf(r.Merge.Edits)
	for _, edit := range editsOf(r.Verified.Edits) {
		if !slices.ContainsFunc(r.Merge.Edits, func(e store.Edit) bool { return e.Path == edit.Path }) {
			edits = append(edits, edit)
		}
	}
	return edits
}

// EditsOf returns the round's recorded edits of one path: what the work did, and what else its merge did.
func (r Round) EditsOf(path string) []git.Edit {
	return editsOfPath(slices.Concat(r.Verified.Edits, r.Merge.Edits, r.Merge.OtherEdits), path)
}

// VerifiedEditsOf returns the edits of one path that the verified commit had.
func (r Round) VerifiedEditsOf(path string) []git.Edit { return editsOfPath(r.Verified.Edits, path) }

// ForeignEditsOf returns what other people's commits behind the verified one did to a path.
func (r Round) ForeignEditsOf(path string) []git.Edit {
	return editsOfPath(r.Verified.ForeignEdits, path)
}

func editsOfPath(recorded []store.Edit, path string) []git.Edit {
	return editsOf(lists.Filter(recorded, func(edit store.Edit) bool { return edit.Path == path }))
}

func editsOf(recorded []store.Edit) []git.Edit {
	return lists.Map(recorded, func(edit store.Edit) git.Edit { return git.Edit(edit) })
}

// Digest stands for a set of edits that is too large to record.
func Digest(edits []git.Edit) string {
	lines := lists.Map(edits, func(e git.Edit) string { return e.Path + "\x00" + e.Before + "\x00" + e.After })
	slices.Sort(lines)
	return fmt.Sprintf("%x", sha256.Sum256([]byte(strings.Join(lines, "\x00"))))
}

// editsOfCommits reads what a done round changed from its commits. found is false if this clone lacks them.
func (r Round) editsOfCommits(ctx context.Context, g git.Git) (edits []git.Edit, found bool, err error) {
	var commits []string
	for _, id := range []string{r.Start, r.Verified.SHA, r.Merge.Merged} {
		commit, err := g.Recorded(ctx, id)
		if err != nil {
			return nil, false, err
		}
		commits = append(commits, commit)
	}
	start, verified, merged := commits[0], commits[1], commits[2]
	if verified == "" || merged == "" {
		return nil, false, nil
	}
	message, err := g.Run(ctx, "log", "-1", "--no-show-signature", "--format=%B", merged, "--")
	if err != nil {
		return nil, false, err
	}
	// These trailers mark the merge commit, or the commit with the output of `generate`.
	if merged != verified && strings.Contains(message, "\nPackage: "+r.Package.ID+"\nRequirements:") {
		edits, err = g.Edits(ctx, merged+"^", merged)
		if err != nil || strings.HasPrefix(message, "Merge ") {
			return edits, true, err
		}
	}
	if start == "" {
		return edits, false, nil
	}
	patches, err := g.Patches(ctx, "--first-parent", verified, "^"+start)
	for _, patch := range patches {
		edits = append(edits, lists.Filter(patch.Edits, func(edit git.Edit) bool { return r.MayChange(edit.Path) })...)
	}
	return edits, true, err
}
