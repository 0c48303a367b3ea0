package search

import (
	"context"
	"fmt"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/filestamp"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/view/search/db"
	"dotclaude/store"
)

type document = db.DocumentInsertParams

// source is a change or a living spec. It is read only when its stamp is not the one in the index.
type source struct {
	name, stamp string
	read        func() ([]document, error)
}

// unreadable is a source that the search goes on without. It stays out of the index, so each search names it.
type unreadable struct{ textfile.Fault }

func sources(ctx context.Context, w *workspace.Workspace) ([]source, error) {
	changes, err := w.Store.Changes(ctx)
	if err != nil {
		return nil, err
	}
	eventCounts, err := w.Store.EventCounts(ctx)
	if err != nil {
		return nil, err
	}
	all := livingSources(w.Project)
	reverts := w.Project.Reverts()
	for _, change := range changes {
		if reverts[change.Origin] != "" {
			continue // its files are gone, and a fresh clone would not find it either
		}
		all = append(all, changeSource(ctx, w, change, eventCounts[change.Key]))
	}
	return all, nil
}

func changeSource(ctx context.Context, w *workspace.Workspace, change store.Change, eventCount int) source {
	stamp := fmt.Sprintf("%s %s %s %s %d", change.ID, change.Folder, change.State, change.Touched, eventCount)
	var drafted []store.Requirement
	if change.In(store.StateDraft) {
		// No gate has stored a draft's text yet.
		spec := specfile.ReadChange(w.Project.Home(change), change.Folder, change.ID).Spec
		drafted = spec.Requirements
		stamp = fmt.Sprint(stamp, spec.Digests)
	}
	return source{
		name:  "change " + change.Origin,
		stamp: stamp,
		read:  func() ([]document, error) { return changeDocuments(ctx, w, change, drafted) },
	}
}

// livingSources goes by the files, since a pull or an editor changes them with no move.
func livingSources(p *project.Project) []source {
	var all []source
	for _, capability := range specfile.Capabilities(p.Main) {
		sum, _ := filestamp.Walk{}.Sum(0, p.Path(specfile.LivingFile(capability))) // reading it names the fault
		all = append(all, source{
			name:  "spec " + capability,
			stamp: fmt.Sprint(sum),
			read:  func() ([]document, error) { return livingDocuments(p, capability) },
		})
	}
	return all
}
