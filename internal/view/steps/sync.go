package steps

import (
	"context"
	"io/fs"
	"os"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/specsync"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/text/cmdline"
)

// syncStep is the step for a journal with events that the store lacks. The pull that brought them may have stopped
// on a conflict, in any change, and that comes first.
func syncStep(ctx context.Context, w *workspace.Workspace, file string) (Step, error) {
	step := Step{Kind: Sync, Reason: workspace.Unsynced(file).Message, Command: cmdline.Sync}
	if !mayHaveConflict(os.DirFS(w.Project.Main)) {
		return step, nil
	}
	reasons, err := reasonsOf(specsync.CheckFiles(ctx, w))
	if len(reasons) > 0 {
		step = cure(reasons[0], cmdline.Sync)
	}
	return step, err
}

// mayHaveConflict looks for git's marker in the living specs and the open changes. It spares the usual case a reading
// of every history.
func mayHaveConflict(checkout fs.FS) bool {
	patterns := []string{project.SpecsDir + "/*.md", project.ChangesDir + "/*/*.md", project.ChangesDir + "/*/*/*.md"}
	for _, pattern := range patterns {
		files, _ := fs.Glob(checkout, pattern) // the patterns are valid
		for _, file := range files {
			text, _ := fs.ReadFile(checkout, file) // sync itself reports a file that cannot be read
			if strings.Contains(string(text), "<<<<<<< ") {
				return true
			}
		}
	}
	return false
}
