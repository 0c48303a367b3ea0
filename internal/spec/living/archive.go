package living

import (
	"context"
	"path/filepath"
	"slices"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/drift"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// Archival is what the gate of archive needs to know of the files.
type Archival struct {
	// Folder is where the change will go, below changes/.
	Folder string
	Living store.Living
	// Found has what the files have against it.
	Found []store.Refusal
	// NearHeadings are the lines that look like requirements, and will not reach the living specs.
	NearHeadings []textfile.Fault
}

// ReadArchival gathers it.
func ReadArchival(ctx context.Context, w *workspace.Workspace, change store.Change) (Archival, error) {
	files, err := drift.Read(ctx, w, change)
	if err != nil {
		return Archival{}, err
	}
	found, err := files.OfChange(ctx, w.Store)
	if err != nil {
		return Archival{}, err
	}
	living := files.Living()
	// A spec that cannot be parsed would swallow what is added. A file in the way of specs/ shows when it is written.
	broken := lists.Filter(slices.Concat(living.Conflicts, living.Opaque), func(fault textfile.Fault) bool {
		return slices.ContainsFunc(files.Requirements, func(r specfile.Requirement) bool {
			return files.Spec.Type.Archives(r.Requirement) && fault.File == specfile.LivingFile(r.Capability)
		})
	})
	found = append(found, specfile.BadFiles(broken, cmdline.Spec("archive", change.ID))...)
	found = append(found, BrokenProofs(files.Root, change, cmdline.Spec("archive", change.ID))...)
	folder := specfile.ArchiveFolder(change.ID, w.Project.Now())
	if textfile.Exists(filepath.Join(files.Root, project.ChangesDir, folder)) {
		message := project.ChangesDir + "/" + folder + " exists"
		found = append(found, store.CodeDuplicateChange.Refusal(message, cmdline.Spec("rename", change.ID, "<new id>")))
	}
	return Archival{Folder: folder, Living: living.Living, Found: found, NearHeadings: files.NearHeadings}, nil
}
