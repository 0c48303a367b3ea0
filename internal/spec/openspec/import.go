// Package openspec imports a folder of OpenSpec's: its specs, its open changes and its archive.
package openspec

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"dotclaude/internal/spec/specsync"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/team"
	"dotclaude/internal/text/cmdline"
)

// Options say what to import.
type Options struct {
	// Dir is OpenSpec's folder, as Locate returns it.
	Dir string
	// Verify is the standing check that each draft gets.
	Verify string
	DryRun bool
}

// Report is what an import brought, or would bring. What an earlier run brought only counts as Unchanged.
type Report struct {
	Specs        int `json:"specs"`
	Requirements int `json:"requirements"`
	Scenarios    int `json:"scenarios"`
	Open         int `json:"open_changes"`
	// Additions, Amendments and Removals are those of the open changes, as are the tasks.
	Additions  int `json:"additions"`
	Amendments int `json:"amendments"`
	Removals   int `json:"removals"`
	Tasks      int `json:"tasks"`
	Ticked     int `json:"ticked"`
	Archived   int `json:"archived_changes"`
	// Questions counts the open questions that the import leaves.
	Questions int `json:"open_questions"`
	// Unchanged counts the specs and changes that were imported before.
	Unchanged int `json:"unchanged"`
	// Skipped is what was not carried over, and Notes what was carried over in another form or needs a look.
	Skipped []textfile.Fault `json:"not_carried_over"`
	Notes   []textfile.Fault `json:"notes"`
	DryRun  bool             `json:"dry_run"`
	// NeedsVerify says that there are new drafts, and that they have no verify command.
	NeedsVerify bool `json:"-"`
}

// Locate returns OpenSpec's folder. dir is that folder, or the project that contains it.
// If dir is empty, it is openspec/ in workDir, or else in the root of the checkout.
func Locate(dir, workDir, root string) (string, error) {
	if dir == "" {
		dir = filepath.Join(workDir, "openspec")
		if !textfile.Exists(dir) {
			dir = filepath.Join(root, "openspec")
		}
	}
	for _, candidate := range []string{filepath.Join(dir, "openspec"), dir} {
		if textfile.Exists(filepath.Join(candidate, "specs")) || textfile.Exists(filepath.Join(candidate, "changes")) {
			return candidate, nil
		}
	}
	const fix = "name OpenSpec's folder, as in: dotclaude import openspec path/to/openspec"
	return "", fmt.Errorf("%s has no specs/ and no changes/; %s", dir, fix)
}

// Import writes the source's specs as living specs, its open changes as drafts and its archive as history, and
// has the store take them in. It only reads the source. What an earlier run brought is left as it is.
func Import(ctx context.Context, w *workspace.Workspace, options Options) (Report, error) {
	p := newPlan(w.Project.Main, options)
	if options.DryRun {
		_, err := p.prepare(ctx, w, nil, 1)
		return p.Report, err
	}
	t, err := team.Of(w.Project, w.Store)
	if err != nil {
		return p.Report, err
	}
	err = specsync.AddFiles(ctx, w, func() error {
		err := t.Import(ctx, func(names []string, free int64) (first, next int64, err error) {
			p = newPlan(w.Project.Main, options)
			first, err = p.prepare(ctx, w, names, free)
			return first, p.nextNumber, err
		})
		if err != nil {
			return err
		}
		return p.write()
	})
	if err == nil && t.Online() {
		if _, err := t.Sync(ctx); err != nil {
			w.Notifyf("the team does not know the imported changes until you run `%s`: %v", cmdline.Sync, err)
		}
	}
	return p.Report, err
}

// prepare fills the plan from the store, the project's files and the source. It gives out none of the names, and no
// number below free. It returns the first number that it could give out.
func (p *plan) prepare(ctx context.Context, w *workspace.Workspace, names []string, free int64) (int64, error) {
	known, err := w.Store.Changes(ctx)
	if err != nil {
		return 0, err
	}
	highest, err := w.Store.HighestRequirement(ctx)
	if err != nil {
		return 0, err
	}
	p.nextNumber = max(highest+1, free)
	for _, name := range names {
		p.takenIDs[strings.ToLower(name)] = true
	}
	p.readProject(known)
	first := p.nextNumber
	if err := p.readSource(); err != nil {
		return 0, err
	}
	p.NeedsVerify = p.Open > 0 && p.verify == ""
	return first, nil
}
