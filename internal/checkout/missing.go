package checkout

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"unicode/utf8"

	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

// This file says whether a commit still has a package's work. It goes by the content of files, which the events
// record, so that it needs none of the package's commits: a squash or a rebase may have replaced them.

// maxEdits bounds the paths that an event records. Of more, it keeps an even sample.
const maxEdits = 500

// record returns what an event keeps of a work's edits.
func record(edits []git.Edit) []store.Edit {
	edits = lists.Filter(edits, func(edit git.Edit) bool { return utf8.ValidString(edit.Path) })
	kept := make([]store.Edit, min(len(edits), maxEdits))
	for i := range kept {
		kept[i] = store.Edit(edits[i*len(edits)/len(kept)])
	}
	return kept
}

func recordedPaths(edits []store.Edit) []string {
	return lists.Map(edits, func(edit store.Edit) string { return edit.Path })
}

// mergeRecord returns what a merge did to the work's paths, where that is not what the verify recorded.
func (k Work) mergeRecord(ctx context.Context, g git.Git, head, result string) ([]store.Edit, error) {
	edits, err := g.Edits(ctx, head, result)
	return record(lists.Filter(edits, func(edit git.Edit) bool {
		verified, found := lists.Find(k.Verified.Edits, func(e store.Edit) bool { return e.Path == edit.Path })
		return found && verified != store.Edit(edit)
	})), err
}

// recordedEdits returns the edits behind the package's state. A path has two if the merge found it changed.
func (k Work) recordedEdits(ctx context.Context) ([]store.Edit, error) {
	merge, _ := lists.FindLast(k.Lineage, func(e store.Event) bool { return e.Is(store.MoveMerge) })
	if len(k.Verified.Edits) > 0 {
		// A journal line may have been edited by hand.
		edits := lists.Filter(slices.Concat(k.Verified.Edits, merge.Edits), func(e store.Edit) bool {
			return git.IsTreePath(e.Path)
		})
		// Other packages go on changing a shared path, so that it never is as before.
		if own := lists.Filter(edits, func(e store.Edit) bool { return !k.isShared(e.Path) }); len(own) > 0 {
			return own, nil
		}
		return edits, nil
	}
	edits, err := k.editsOfCommits(ctx, merge.Merged)
	return record(lists.Filter(edits, func(edit git.Edit) bool { return k.mayChange(edit.Path) })), err
}

// editsOfCommits is for history of the first release, which recorded only commits. It needs them to be in this clone.
func (k Work) editsOfCommits(ctx context.Context, merged string) ([]git.Edit, error) {
	verified, err := k.Home.Recorded(ctx, k.Verified.SHA)
	if err != nil || verified == "" {
		return nil, err
	}
	if k.Verified.InPlace {
		patches, err := k.ownInPlace(ctx, verified)
		return netEdits(patches), err
	}
	if merged == "" {
		return nil, nil
	}
	side, err := k.Home.Commit(ctx, merged+"^2")
	if err != nil || side != verified {
		return nil, err
	}
	return k.Home.Edits(ctx, merged+"^", merged)
}

// delivery is a package's recorded edits.
type delivery struct {
	pkg   store.Package
	edits []store.Edit
	// commit is the verified one.
	commit string
	// place is that of its merge among the change's events.
	place int
}

func (d delivery) paths() []string { return recordedPaths(d.edits) }

// left reports whether the package left the entry at the path.
func (d delivery) left(path, entry string) bool {
	if len(d.edits) >= maxEdits && (len(d.pkg.Owns) == 0 || d.pkg.Claims(path)) {
		return true // its sample cannot say that it did not
	}
	return slices.ContainsFunc(d.edits, func(e store.Edit) bool { return e.Path == path && e.After == entry })
}

// undone returns the work's paths if each is again as it was before, apart from those that later packages put back.
// entries is what the commit in question has.
func (d delivery) undone(entries map[string]string, later []delivery) []string {
	asBefore := map[string]bool{}
	for _, edit := range d.edits {
		asBefore[edit.Path] = asBefore[edit.Path] || entries[edit.Path] == edit.Before
	}
	var undone []string
	for _, path := range slices.Sorted(maps.Keys(asBefore)) {
		if !asBefore[path] {
			return nil
		}
		if !slices.ContainsFunc(later, func(other delivery) bool { return other.left(path, entries[path]) }) {
			undone = append(undone, path)
		}
	}
	return undone
}

// Missing is a done package whose work HEAD lacks.
type Missing struct {
	Package store.Package
	Refusal store.Refusal
}

// FindMissing returns the done packages of a change whose work the HEAD of its checkout lacks.
func FindMissing(ctx context.Context, w *workspace.Workspace, change store.Change) ([]Missing, error) {
	deliveries, err := readDeliveries(ctx, w, change)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, d := range deliveries {
		paths = append(paths, d.paths()...)
	}
	if len(paths) == 0 {
		return nil, nil
	}
	home := git.In(w.Project.Home(change))
	head, err := HeadOf(ctx, home)
	if err != nil {
		return nil, err
	}
	if err := addForkPoints(ctx, home, head.Commit, deliveries); err != nil {
		return nil, err
	}
	entries, err := home.Entries(ctx, head.Commit, paths)
	if err != nil {
		return nil, err
	}
	var missing []Missing
	for i, d := range deliveries {
		undone := d.undone(entries, deliveries[i+1:])
		if len(undone) == 0 {
			continue
		}
		renamed, err := d.renamed(ctx, home, head.Commit)
		if err != nil {
			return nil, err
		}
		if !renamed {
			fix := "switch to the branch that has the work, or bring that here; " +
				"if it was taken back on purpose, run: " + ReopenCommand(d.pkg)
			missing = append(missing, Missing{Package: d.pkg, Refusal: workMissing(d.pkg, "HEAD", undone, fix)})
		}
	}
	return missing, nil
}

// ReopenCommand returns the command that takes a done package back to work.
func ReopenCommand(pkg store.Package) string {
	return cmdline.Spec("reopen", pkg.Ref(), `--reason "<why>"`)
}

// readDeliveries returns those of the change's done packages, in the order of their merges.
func readDeliveries(ctx context.Context, w *workspace.Workspace, change store.Change) ([]delivery, error) {
	packages, err := w.Store.Packages(ctx, change)
	if err != nil {
		return nil, err
	}
	events, err := w.Store.Events(ctx, change)
	if err != nil {
		return nil, err
	}
	own := map[string][]store.Event{}
	mergedAt := map[string]int{}
	for place, event := range events {
		own[event.Package] = append(own[event.Package], event)
		if event.Is(store.MoveMerge) {
			mergedAt[event.Package] = place
		}
	}
	var deliveries []delivery
	for _, pkg := range lists.Filter(packages, func(pkg store.Package) bool { return pkg.In(store.StateDone) }) {
		work := NewWork(w, pkg, own[pkg.ID], nil)
		edits, err := work.recordedEdits(ctx)
		if err != nil {
			return nil, err
		}
		deliveries = append(deliveries,
			delivery{pkg: pkg, edits: edits, commit: work.Verified.SHA, place: mergedAt[pkg.ID]})
	}
	slices.SortFunc(deliveries, func(a, b delivery) int { return a.place - b.place })
	return deliveries, nil
}

// checkPresent refuses to merge the work as a commit that lacks it. what names that commit, which g has.
// more has edits that no event has yet.
func (k Work) checkPresent(
	ctx context.Context, g git.Git, commit, what string, more ...store.Edit,
) ([]store.Refusal, error) {
	edits, err := k.recordedEdits(ctx)
	if err != nil {
		return nil, err
	}
	own := delivery{pkg: k.Package, edits: edits}
	paths := own.paths()
	more = lists.Filter(more, func(e store.Edit) bool { return slices.Contains(paths, e.Path) })
	own.edits = slices.Concat(edits, more)
	entries, err := g.Entries(ctx, commit, paths)
	if err != nil || len(own.undone(entries, nil)) == 0 {
		return nil, err
	}
	// Work in the main checkout is there before its merge, so a package that is done already may be the later one.
	done, err := readDeliveries(ctx, k.w, k.Package.Change)
	undone := own.undone(entries, lists.Filter(done, own.builtOnBy))
	if err != nil || len(undone) == 0 {
		return nil, err
	}
	if renamed, err := own.renamed(ctx, g, commit); err != nil || renamed {
		return nil, err
	}
	fix := fmt.Sprintf("commit the work again, as `git revert` of a revert does, and run: %s; or give it up with: %s",
		VerifyIn(k.Package, k.Home.Dir), cmdline.Spec("drop", k.Package.Ref(), `--reason "<why>"`))
	return []store.Refusal{workMissing(k.Package, what, undone, fix)}, nil
}

// builtOnBy reports whether the other package began from what this one left at some path.
func (d delivery) builtOnBy(other delivery) bool {
	return slices.ContainsFunc(other.edits, func(e store.Edit) bool { return d.left(e.Path, e.Before) })
}

func workMissing(pkg store.Package, what string, paths []string, fix string) store.Refusal {
	const message = "%s lacks the work of %s: all that it changed is as it was before (%s)"
	return store.CodeWorkMissing.Refusal(fmt.Sprintf(message, what, pkg.Ref(), phrase.List(paths)), fix)
}
