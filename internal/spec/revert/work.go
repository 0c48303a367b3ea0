package revert

import (
	"context"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/provenance"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// maxCommits bounds the commits after a journal's removal in which the rest of the revert is looked for.
const maxCommits = 50

// work is what one change did to the project's files.
type work struct {
	repository git.Git
	// journal is the change's, and removal the commit that took its events out.
	journal, removal string
	// base is as for [Find].
	base string
	// paths are those that it edited, and others has what other changes did along with the revert.
	paths  []string
	others byPath
}

// byPath has the edits of each path, oldest first.
type byPath map[string][]git.Edit

func (b byPath) add(edits ...git.Edit) {
	for _, edit := range edits {
		// A journal line may have been edited by hand, and git would fail on a path that no tree can have.
		isPath := fs.ValidPath(edit.Path) && !strings.ContainsRune(edit.Path, 0)
		if isPath && project.IsCode(edit.Path) {
			b[edit.Path] = append(b[edit.Path], edit)
		}
	}
}

// isUndone reports whether some commit lacks all the work of the events.
func (w *work) isUndone(ctx context.Context, events []store.Event) (bool, error) {
	edits, err := w.edits(ctx, events)
	switch {
	case err != nil:
		return false, err
	case len(edits) > 0:
	case slices.ContainsFunc(events, func(e store.Event) bool { return e.In(store.StateDone) }):
		return true, nil // it needed no commit
	default:
		return w.isPlanReverted(ctx)
	}
	w.paths = slices.Sorted(maps.Keys(edits))
	if err := w.readOthers(ctx); err != nil {
		return false, err
	}
	if w.base != "" {
		return w.isUndoneInAny(ctx, edits, "HEAD")
	}
	if undone, err := w.isUndoneInAny(ctx, edits, w.removal, "HEAD"); err != nil || undone {
		return undone, err
	}
	// A range of commits is reverted newest first, so the journal can go before the work does.
	later, err := w.repository.Lines(ctx, "rev-list", "--reverse", "--topo-order", w.removal+"..HEAD")
	if err != nil {
		return false, err
	}
	return w.isUndoneInAny(ctx, edits, later[:min(len(later), maxCommits)]...)
}

func (w *work) isUndoneInAny(ctx context.Context, edits byPath, commits ...string) (bool, error) {
	var previous map[string]string
	for i, commit := range commits {
		entries, err := w.entries(ctx, commit)
		if err != nil {
			return false, err
		}
		if i > 0 && maps.Equal(entries, previous) {
			continue
		}
		previous = entries
		if undone, err := w.lacksAll(ctx, entries, edits); err != nil || undone {
			return undone, err
		}
	}
	return false, nil
}

// isPlanReverted is for a change without work, where no file tells a revert from a deletion. The commit must call
// itself a revert, as git's do. With a base, the plan may also be what an earlier revert left behind.
func (w *work) isPlanReverted(ctx context.Context) (bool, error) {
	subject, err := w.repository.Run(ctx, "log", "-1", "--no-merges", "--full-history", "--no-show-signature",
		"--diff-filter=D", "--format=%s", w.removal, "--", w.journal)
	if calledSo := strings.HasPrefix(strings.ToLower(subject), "revert"); err != nil || calledSo || w.base == "" {
		return calledSo, err
	}
	earlier, err := Find(ctx, w.repository, "", []string{w.journal})
	return len(earlier) > 0, err
}

// edits returns those behind each merge, and behind the last verify of each package that was not merged.
func (w *work) edits(ctx context.Context, events []store.Event) (byPath, error) {
	var verifies []store.Event
	unmerged := map[string]store.Event{}
	for _, event := range events {
		switch {
		case event.Package == "":
		case event.Is(store.MoveVerify):
			unmerged[event.Package] = event
		case event.Is(store.MoveImplement, store.MoveReopen) && unmerged[event.Package].SHA == "":
			unmerged[event.Package] = event
		case event.Is(store.MoveMerge) && event.In(store.StateDone):
			verifies = append(verifies, unmerged[event.Package])
			delete(unmerged, event.Package)
		}
	}
	for _, pkg := range slices.Sorted(maps.Keys(unmerged)) {
		verifies = append(verifies, unmerged[pkg])
	}
	edits := byPath{}
	complete := true
	for _, verify := range verifies {
		own, known, err := w.editsOf(ctx, verify, events)
		if err != nil {
			return nil, err
		}
		edits.add(own...)
		complete = complete && known
	}
	if complete {
		return edits, nil
	}
	committed, err := w.committedWithJournal(ctx)
	maps.Copy(committed, edits)
	return committed, err
}

// editsOf returns what a verify saw. One that failed, or one of the first release, recorded only commits.
func (w *work) editsOf(
	ctx context.Context, verify store.Event, events []store.Event,
) (_ []git.Edit, known bool, _ error) {
	if len(verify.Edits) > 0 {
		return lists.Map(verify.Edits, func(e store.Edit) git.Edit { return git.Edit(e) }), true, nil
	}
	claim, _ := lists.FindLast(events, func(e store.Event) bool {
		return e.Package == verify.Package && e.Start != "" && e.Seq <= verify.Seq
	})
	for _, id := range []string{claim.Start, verify.SHA} {
		if commit, err := w.repository.Recorded(ctx, id); err != nil || commit == "" {
			return nil, false, err
		}
	}
	edits, err := w.repository.Edits(ctx, claim.Start, verify.SHA)
	return edits, true, err
}

// committedWithJournal returns the edits of the commits that wrote the journal. After a squash, that is the work.
func (w *work) committedWithJournal(ctx context.Context) (byPath, error) {
	edits := byPath{}
	commits, err := w.repository.Lines(ctx,
		"rev-list", "--no-merges", "--full-history", w.removal+"^@", "--", w.journal)
	if err != nil {
		return edits, err
	}
	for _, commit := range slices.Backward(commits) {
		patches, err := w.repository.Patches(ctx, "-1", commit)
		if err != nil {
			return edits, err
		}
		for _, patch := range patches {
			edits.add(patch.Edits...)
		}
	}
	// An earlier part of the revert is among those commits. What it undid is still to stay undone.
	for path, ofPath := range edits {
		for len(ofPath) > 1 && ofPath[len(ofPath)-1].After == ofPath[0].Before {
			ofPath = ofPath[:len(ofPath)-1]
		}
		edits[path] = ofPath
	}
	return edits, nil
}

func (w *work) lacksAll(ctx context.Context, entries map[string]string, edits byPath) (bool, error) {
	for path, ofPath := range edits {
		undone, err := w.lacks(ctx, entries[path], ofPath)
		if git.ExitCode(err) > 0 {
			// This clone lacks a text that was verified, since a squash merged it with other edits.
			var committed byPath
			if committed, err = w.committedWithJournal(ctx); err == nil && len(committed[path]) > 0 {
				undone, err = w.lacks(ctx, entries[path], committed[path])
			}
		}
		if err != nil || !undone {
			return false, err
		}
	}
	return true, nil
}

// lacks reports whether a path's entry is without some edits. Where others have changed the file too, most of the lines
// that the edits added must be gone, and of those that they took out, back, unless another change redid that.
func (w *work) lacks(ctx context.Context, entry string, edits []git.Edit) (bool, error) {
	path, last := edits[0].Path, edits[len(edits)-1].After
	switch {
	case entry == edits[0].Before:
		return true, nil
	case entry == last && len(w.others[path]) == 0:
		return false, nil
	case entry == "" && last != "":
		return true, nil // the file was deleted, and the work with it
	}
	// gained is above 0 for a line that the file has only since the edits, and below for one that it had only before.
	gained := map[string]int{}
	for _, edit := range edits {
		for sign, side := range map[int]string{-1: edit.Before, 1: edit.After} {
			lines, err := w.linesOf(ctx, side)
			if err != nil {
				return false, err
			}
			for line := range lines {
				gained[line] += sign
			}
		}
	}
	maps.DeleteFunc(gained, func(_ string, count int) bool { return count == 0 })
	if len(gained) == 0 {
		return entry != last, nil
	}
	redone, err := w.redone(ctx, path, gained)
	if err != nil {
		return false, err
	}
	now, err := w.linesOf(ctx, entry)
	undone := 0
	for line, count := range gained {
		if now[line] == (count < 0) || redone[line] {
			undone++
		}
	}
	return err == nil && 2*undone > len(gained), err
}

func (w *work) linesOf(ctx context.Context, entry string) (map[string]bool, error) {
	text, err := w.repository.Blob(ctx, entry)
	return provenance.LineSet(text), err
}
