package flow

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"

	"dotclaude/internal/spec/history"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
	"dotclaude/store/db"
)

// Build fills a new store from the main checkout's files. It takes what is there.
func (f *Flow) Build(ctx context.Context, s *store.Store) error {
	// A build makes much garbage and keeps little, so collecting less often saves a tenth of its work.
	defer debug.SetGCPercent(debug.SetGCPercent(400))
	tree := history.Scan(f.Project.Main)
	done, skipped := 0, 0
	_, err := s.Import(ctx, store.Import{
		Lenient: true,
		Living:  func() []store.Requirement { return specfile.ReadLiving(tree.Root).Requirements },
		Histories: func(yield func(store.History) bool) {
			for source := range tree.Changes() {
				if done++; f.Progress != nil && done < tree.Size() {
					f.Progress(done, tree.Size())
				}
				if skipped += len(source.Faults()); len(source.Events) > 0 && !yield(source.History) {
					return
				}
			}
		},
	})
	if f.Progress != nil {
		f.Progress(done, done)
	}
	f.Log.Debug().Int("changes", done).Msg("built the store from the files")
	if skipped > 0 {
		f.notify("the store was built without %d journal lines that cannot be read; `%svalidate` names them. Mend them, then run: %s", skipped, cli, rebuild)
	}
	return err
}

// Synced is what a sync did.
type Synced struct {
	Changes []store.Imported
	// Exported counts the store's events that were added to journals.
	Exported int
	Warnings []string
}

// Sync takes in the events that the journals hold and the store lacks, and completes the journals that
// lack some of the store's. A change whose name is taken is left out and refused; the rest is synced.
func (f *Flow) Sync(ctx context.Context, dryRun bool) (Synced, error) {
	roots, err := f.homes(ctx)
	if err != nil {
		return Synced{}, err
	}
	if !dryRun && !slices.Contains(roots, f.Project.Here.Root) {
		return Synced{}, f.checkCheckout("")
	}
	living := specfile.ReadLiving(f.Project.Main)
	faults := living.Conflicts
	var histories []store.History
	for _, root := range roots {
		for source := range history.Scan(root).Changes() {
			wanted, err := f.wants(ctx, root, source)
			if err != nil {
				return Synced{}, err
			}
			if wanted || root == f.Project.Main {
				faults = slices.Concat(faults, source.Faults(), source.Conflicts)
			}
			if wanted {
				histories = append(histories, source.History)
			}
		}
	}
	if len(faults) > 0 {
		// Two changes of one name conflict in every file, and resolving those conflicts would mix them.
		return Synced{}, store.Refuse(append(sharedFolders(histories), refusalsAt("bad-file", faults, "mend the file, then run: dotclaude sync")...)...)
	}
	results, err := f.Store.Import(ctx, store.Import{
		Histories: slices.Values(histories), Living: func() []store.Requirement { return living.Requirements }, DryRun: dryRun,
	})
	if err != nil {
		return Synced{}, err
	}
	var synced Synced
	var clashes []store.Refusal
	for _, result := range results {
		if result.Clash != nil {
			clashes = append(clashes, f.importClash(*result.Clash, result.Change))
		} else {
			synced.Changes = append(synced.Changes, result)
		}
		if len(result.Forks) > 0 {
			if err := f.warnOfShift(ctx, result.Change, histories, &synced); err != nil {
				return synced, err
			}
		}
	}
	if !dryRun {
		if err := f.afterSync(ctx, &synced); err != nil {
			return synced, err
		}
	}
	return synced, store.Refuse(clashes...)
}

// importClash refuses a history whose name is taken. If the stored change was read from the same
// log, there are no two to tell apart: the log's first line was unreadable then, or has been edited since.
func (f *Flow) importClash(stored, met store.Change) store.Refusal {
	unjournaled := func(c store.Change) bool { return !textfile.Exists(f.Project.Path(journalFile(c))) }
	if stored.Journal != met.Journal && (!unjournaled(stored) || !unjournaled(met)) {
		return nameClash(stored, met)
	}
	return store.Refusal{
		Code: "duplicate-change", Message: fmt.Sprintf("the history of %s now starts with another event than when the store took it in", met.ID), Fix: rebuild,
	}
}

// warnOfShift tells a true fork from lines that moved. The original's lines take their seq from their place,
// so one that is mended or merged in above others gives those another seq than the store has for them.
func (f *Flow) warnOfShift(ctx context.Context, change store.Change, histories []store.History, synced *Synced) error {
	told := map[string]int64{}
	for _, h := range lists.Filter(histories, func(h store.History) bool { return h.Origin == change.Origin }) {
		for _, event := range slices.Backward(h.Events) {
			told[event.ID] = event.Seq
		}
	}
	stored, err := f.Store.Events(ctx, change)
	if slices.ContainsFunc(stored, func(e store.Event) bool { return told[e.ID] != 0 && told[e.ID] != e.Seq }) {
		synced.Warnings = append(synced.Warnings, fmt.Sprintf("the log of %s gained lines above some that the store had read; to take them in their new order, run: %s", change.ID, rebuild))
	}
	return err
}

const rebuild = "dotclaude restore --from-files"

// homes lists the main checkout, and each worktree that is the home of a change.
func (f *Flow) homes(ctx context.Context) ([]string, error) {
	roots, err := ask(ctx, f, func(q *db.Queries) ([]string, error) { return q.ChangeHomes(ctx) })
	return append([]string{f.Project.Main}, lists.Filter(roots, f.isCheckout)...), err
}

// wants reports whether a sync takes the source, which was found in the checkout root.
func (f *Flow) wants(ctx context.Context, root string, source *history.Source) (bool, error) {
	if len(source.Events) == 0 {
		return false, nil
	}
	named, err := f.Store.Named(ctx, source.ID)
	if root != f.Project.Main {
		return source.Logged && slices.ContainsFunc(named, func(c store.Change) bool { return c.Home == root }), err
	}
	// Front matter says nothing about a change that has a history here.
	return source.Logged || len(named) == 0, err
}

// afterSync completes the journals, and warns of files that are not what a gate passed.
func (f *Flow) afterSync(ctx context.Context, synced *Synced) error {
	f.noteJournals(ctx)
	changes, err := f.Store.Changes(ctx)
	if err != nil {
		return err
	}
	for _, change := range changes {
		if state, err := f.JournalState(ctx, change); err != nil {
			return err
		} else if state.Behind > 0 {
			count, err := f.export(ctx, change, false)
			if synced.Exported += count; err != nil {
				return unfinished(Outcome{Change: change}, "its journal", err)
			}
		}
	}
	for _, result := range synced.Changes {
		change, err := f.Store.Reread(ctx, result.Change)
		if err != nil {
			return err
		}
		drifted, err := f.drifted(ctx, change)
		if err != nil {
			return err
		}
		for _, reason := range drifted {
			synced.Warnings = append(synced.Warnings, reason.Code+": "+reason.Message)
		}
	}
	clashes, err := f.namedClashes(ctx, func(c clash) bool { return f.Project.Present(c.other) && c.change.Folder != c.other.Folder })
	for _, reason := range clashes {
		synced.Warnings = append(synced.Warnings, reason.Code+": "+reason.Message+"; run: "+reason.Fix)
	}
	return err
}

// drifted returns all that differs between an open change's files and what its gate passed.
func (f *Flow) drifted(ctx context.Context, change store.Change) ([]store.Refusal, error) {
	if !change.Open() || change.State == store.Draft || change.State == store.Specified || !f.Project.Present(change) {
		return nil, nil
	}
	files := f.files(change)
	reasons, err := f.changeDrift(ctx, change, files)
	if err != nil {
		return nil, err
	}
	packages, err := f.Store.Packages(ctx, change)
	d := &drift{change: change, files: files, reasons: reasons}
	for _, pkg := range lists.Filter(packages, store.Package.Open) {
		d.brief(pkg)
	}
	return d.reasons, err
}

// adoptHistory takes in one change's journal from the worktree that is to be its home.
func (f *Flow) adoptHistory(ctx context.Context, home, id string) error {
	for source := range history.Scan(home).Only(id).Changes() {
		if err := store.Refuse(refusalsAt("bad-file", source.Faults(), "mend the line, and run the command again")...); err != nil {
			return err
		}
		if source.Home = home; !source.Logged || len(source.Events) == 0 {
			continue
		}
		results, err := f.Store.Import(ctx, store.Import{Histories: slices.Values([]store.History{source.History})})
		if err != nil {
			return err
		}
		if len(results) > 0 && results[0].Clash != nil {
			return store.Refuse(nameClash(*results[0].Clash, results[0].Change))
		}
	}
	return nil
}

// AddFiles lets write add spec files to the main checkout, while no move picks numbers, and then takes them in.
// A sync comes first too, so that write sees every name and number that git has brought.
func (f *Flow) AddFiles(ctx context.Context, write func() error) error {
	if err := f.checkCheckout(""); err != nil {
		return err
	}
	return f.locked(ctx, "files", func() error {
		if _, err := f.Sync(ctx, false); err != nil {
			return err
		}
		if err := write(); err != nil {
			return err
		}
		_, err := f.Sync(ctx, false)
		return err
	})
}
