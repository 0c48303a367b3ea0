package specsync

import (
	"context"
	"slices"

	"dotclaude/internal/spec/history"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// CheckFiles returns the refusal that a sync would give for a log or a spec that cannot be read.
func CheckFiles(ctx context.Context, w *workspace.Workspace) error {
	roots, err := w.Homes(ctx)
	if err != nil {
		return err
	}
	_, err = readHistories(ctx, w, roots, specfile.ReadLiving(w.Project.Main))
	return err
}

// readHistories reads what the checkouts have of each change. It refuses if a log or a spec cannot be read.
func readHistories(
	ctx context.Context, w *workspace.Workspace, roots []string, living specfile.Living,
) ([]store.History, error) {
	faults := living.Conflicts
	var histories []store.History
	for _, root := range roots {
		for source := range history.Scan(root).Changes() {
			wanted, err := wants(ctx, w, root, source)
			if err != nil {
				return nil, err
			}
			if wanted || root == w.Project.Main {
				faults = slices.Concat(faults, source.Faults(), source.Conflicts)
			}
			if wanted {
				histories = append(histories, source.History)
			}
		}
	}
	if len(faults) == 0 {
		return histories, nil
	}
	// Two changes of one name conflict in every file, and resolving those conflicts would mix them.
	return nil, store.Refuse(append(sharedFolders(histories), specfile.BadFiles(faults, cmdline.Sync)...)...)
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
