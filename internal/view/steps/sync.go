package steps

import (
	"bytes"
	"context"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"dotclaude/internal/project"
	"dotclaude/internal/refusal"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/specsync"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/cmdline"
)

// syncStep is the step for a journal with events that the store lacks. The pull that brought them may have stopped
// on a conflict, in any change, and that comes first.
func syncStep(ctx context.Context, w *workspace.Workspace, file string) (Step, error) {
	step := Step{Kind: Sync, Reason: workspace.Unsynced(file).Message, Command: cmdline.Sync}
	if !mayHaveConflict(w.Project.Main) {
		return step, nil
	}
	reasons, err := refusal.Split(specsync.CheckFiles(ctx, w))
	if len(reasons) > 0 {
		step = cure(reasons[0], cmdline.Sync)
	}
	return step, err
}

// mayHaveConflict looks for git's marker in the Markdown. It spares the usual case the parsing of every history.
func mayHaveConflict(root string) bool {
	found := false
	// What cannot be read is passed over: the sync reports it.
	_ = fs.WalkDir(os.DirFS(root), project.SpecDir, func(file string, _ fs.DirEntry, _ error) error {
		if path.Ext(file) != ".md" {
			return nil
		}
		text, _ := textfile.ReadBytes(filepath.Join(root, file), specfile.MaxFileSize)
		found = bytes.Contains(text, []byte(specfile.ConflictMarker))
		if found {
			return fs.SkipAll
		}
		return nil
	})
	return found
}
