package flow

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/history"
	"dotclaude/internal/spec/ident"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/team"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/view/steps"
	"dotclaude/store"
)

// begin records a new change as a draft, and writes its templates unless its folder is there already.
func (m *move) begin(ctx context.Context, request SpecifyRequest, home string) error {
	if err := m.w.CheckCheckout(home); err != nil {
		return err
	}
	id := request.ID
	root := cmp.Or(home, m.w.Project.Main)
	if file := workspace.JournalNamed(root, id); file != "" && len(history.Scan(root).Only(id).Journals) > 0 {
		return store.Refuse(workspace.Unsynced(file))
	}
	for _, folder := range foldersNamed(root, id) {
		if folder != id {
			return m.nameTaken(ctx, id, fmt.Sprintf("%s/%s exists", project.ChangesDir, folder))
		}
	}
	// Under the lock, two new changes get different numbers.
	err := m.w.LockFiles(ctx, func() error { return m.draft(ctx, request, root, home) })
	if err != nil {
		steps.Cure(ctx, m.w, err)
		return err
	}
	if _, err := m.w.Export(context.WithoutCancel(ctx), m.change, workspace.JournalState{}, m.events); err != nil {
		return m.unwritten("its journal", err)
	}
	return nil
}

// foldersNamed returns the folders below changes/, and in its archive, that have the name in any case.
func foldersNamed(root, id string) []string {
	var folders []string
	for _, parent := range []string{"", "archive/"} {
		for _, name := range history.Names(filepath.Join(root, project.ChangesDir, parent)) {
			if folder := parent + name; strings.EqualFold(ident.OfFolder(folder), id) {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}

// draft gives the change its name and its first number, writes its templates and records it.
func (m *move) draft(ctx context.Context, request SpecifyRequest, root, home string) error {
	t, err := m.team()
	if err != nil {
		return err
	}
	id := request.ID
	beginning := team.Beginning{Name: id}
	adopts := textfile.Exists(filepath.Join(root, project.ChangesDir, id, "change.md"))
	if !adopts {
		beginning.Free, err = m.freeNumber(ctx, root)
		if err != nil {
			return err
		}
	}
	beginning.Record = func(origin string, number int64) (err error) {
		if adopts {
			m.warn("adopted %s/%s as it is", project.ChangesDir, id)
		} else if err := m.writeTemplates(root, request, number); err != nil {
			return err
		}
		m.change, m.events, err = m.w.Store.BeginAs(ctx, origin, id, home, specfile.ReadChange(root, id, id).Spec)
		return err
	}
	return t.Begin(ctx, beginning)
}

func (m *move) writeTemplates(root string, request SpecifyRequest, number int64) (err error) {
	m.files, err = specfile.WriteTemplates(root, specfile.NewChange{
		ID: request.ID, Size: cmp.Or(request.Size, store.Medium), Type: store.ChangeType(request.Type),
		Capability: request.Capability, Verify: request.Verify, Number: number,
	})
	return err
}

// freeNumber returns the next requirement number. Besides the store and the living specs it looks at
// the most recent changes, whose authors may have added numbers that no gate has seen.
func (m *move) freeNumber(ctx context.Context, root string) (int64, error) {
	const recentChanges = 8
	highest, err := m.w.Store.HighestRequirement(ctx)
	if err != nil {
		return 0, err
	}
	recent, err := m.w.Store.Recent(ctx, recentChanges)
	if err != nil {
		return 0, err
	}
	for _, change := range recent {
		highest = max(highest, specfile.Highest(m.w.Files(change).Spec.Requirements))
	}
	return max(highest, specfile.ReadLivingFor(root, nil).Highest) + 1, nil
}

// nameTaken refuses a name, and suggests a free one.
func (m *move) nameTaken(ctx context.Context, id, why string) error {
	for n := 2; ; n++ {
		free := fmt.Sprintf("%s-%d", id, n)
		named, err := m.w.Store.Named(ctx, free)
		if err != nil {
			return err
		}
		if len(named) == 0 {
			message := fmt.Sprintf("the name %s is taken: %s", id, why)
			return store.CodeDuplicateChange.Refuse(message, cmdline.Spec("specify", free))
		}
	}
}
