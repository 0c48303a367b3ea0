package specsync

import (
	"context"
	"fmt"
	"slices"

	"dotclaude/internal/spec/history"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// CheckFiles returns the refusal that a sync would give for a log or a spec that cannot be read.
func CheckFiles(ctx context.Context, w *workspace.Workspace) error {
	roots, err := w.Homes(ctx)
	if err != nil {
		return err
	}
	_, err = readHistories(ctx, w, roots, recall(ctx, w, false))
	return err
}

// keptHistories is how many histories stay in memory between the check for faults and the import.
const keptHistories = 300

// reading is what the checkouts have of the changes that a sync takes.
type reading struct {
	// heads has each history without its events and prose, and places where each was read.
	heads  []store.History
	places []history.Place
	// kept has the first histories whole.
	kept []store.History
	// living can be called once. It is nil if the store has the living specs as they are.
	living func() []store.Requirement
}

// readHistories reads what the checkouts have of each change that is not settled. It refuses if a log or a spec
// cannot be read.
func readHistories(ctx context.Context, w *workspace.Workspace, roots []string, m *memo) (*reading, error) {
	r := &reading{}
	var faults []textfile.Fault
	if !m.livingSettled {
		living := specfile.ReadLiving(w.Project.Main)
		m.sawLiving(living)
		faults = living.Conflicts
		r.living = func() []store.Requirement {
			// The import asks once, and the rest of the sync has better uses for the memory.
			requirements := living.Requirements
			living = specfile.Living{}
			return requirements
		}
	}
	for _, root := range roots {
		tree := m.unsettled()
		if root != w.Project.Main {
			tree = history.Scan(root)
		}
		for source := range tree.Changes() {
			wanted, err := wants(ctx, w, root, source)
			if err != nil {
				return nil, err
			}
			if wanted || root == w.Project.Main {
				faults = slices.Concat(faults, source.Faults(), source.Conflicts)
			}
			if wanted {
				r.add(source)
				m.saw(source)
			}
		}
	}
	// A second history of a settled change bears on the first, and a refusal names changes that share a folder.
	if len(m.settled) > 0 && (len(faults) > 0 || m.sawSettled()) {
		m.forget()
		return readHistories(ctx, w, roots, m)
	}
	if len(faults) == 0 {
		return r, nil
	}
	// Two changes of one name conflict in every file, and resolving those conflicts would mix them.
	return nil, store.Refuse(append(sharedFolders(r.heads), specfile.BadFiles(faults, cmdline.Sync)...)...)
}

func (r *reading) add(source *history.Source) {
	head := store.History{Origin: source.Origin, ID: source.ID, Journal: source.Journal, Folder: source.Folder}
	r.heads = append(r.heads, head)
	r.places = append(r.places, source.Place)
	if len(r.kept) < keptHistories {
		r.kept = append(r.kept, source.History)
	}
}

// eventsOf returns the events in each history of a change.
func (r *reading) eventsOf(origin string) [][]store.Event {
	var all [][]store.Event
	for i, head := range r.heads {
		switch {
		case head.Origin != origin:
		case i < len(r.kept):
			all = append(all, r.kept[i].Events)
		default:
			all = append(all, r.places[i].Read().Events)
		}
	}
	return all
}

// importInto imports all or nothing. It reads again the histories that were not kept.
func (r *reading) importInto(ctx context.Context, s *store.Store, dryRun bool) ([]store.Imported, error) {
	ctx, abort := context.WithCancel(ctx)
	defer abort()
	var changed error
	histories := func(yield func(store.History) bool) {
		for _, h := range r.kept {
			if !yield(h) {
				return
			}
		}
		next := len(r.kept)
		for source := range history.Reread(r.places[next:]) {
			if head := r.heads[next]; source.Origin != head.Origin || len(source.Faults())+len(source.Conflicts) > 0 {
				changed = fmt.Errorf("the files of %s changed while they were read; run: %s", head.ID, cmdline.Sync)
				abort()
				return
			}
			next++
			if !yield(source.History) {
				return
			}
		}
	}
	imports, err := s.Import(ctx, store.Import{Histories: histories, Living: r.living, DryRun: dryRun})
	if changed != nil {
		return nil, changed
	}
	return imports, err
}

// wants reports whether a sync takes the source, which was found in the checkout root.
func wants(ctx context.Context, w *workspace.Workspace, root string, source *history.Source) (bool, error) {
	if len(source.Events) == 0 {
		return false, nil
	}
	named, err := w.Store.Named(ctx, source.ID)
	if root != w.Project.Main {
		return source.Logged && slices.ContainsFunc(named, func(c store.Change) bool { return c.Home == root }), err
	}
	// Front matter says nothing about a change that has a history here.
	return source.Logged || len(named) == 0, err
}

// sharedFolders names the changes that a merge has put in one folder.
func sharedFolders(histories []store.History) []store.Refusal {
	var reasons []store.Refusal
	journals := map[string]string{}
	for _, h := range histories {
		if other, taken := journals[h.Folder]; taken && h.Folder != "" {
			reason := workspace.NameClash(store.Change{ID: h.ID, Journal: other}, store.Change{Journal: h.Journal})
			reason.Fix = "undo the merge (`git merge --abort`), " +
				"commit the result of `" + reason.Fix + "`, and merge again"
			reasons = append(reasons, reason)
		}
		journals[h.Folder] = h.Journal
	}
	return reasons
}

// Adopt takes in one change's journal from the worktree that is to be its home.
func Adopt(ctx context.Context, w *workspace.Workspace, home, id string) error {
	for source := range history.Scan(home).Only(id).Changes() {
		faults := specfile.Refusals(store.CodeBadFile, source.Faults(), "mend the line, and run the command again")
		if err := store.Refuse(faults...); err != nil {
			return err
		}
		if !source.Logged || len(source.Events) == 0 {
			continue
		}
		source.Home = home
		results, err := w.Store.Import(ctx, store.Import{Histories: slices.Values([]store.History{source.History})})
		if err != nil {
			return err
		}
		if len(results) > 0 && results[0].Clash != nil {
			return store.Refuse(workspace.NameClash(*results[0].Clash, results[0].Change))
		}
	}
	return nil
}
