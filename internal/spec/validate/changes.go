package validate

import (
	"context"
	"fmt"
	"path"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/clash"
	"dotclaude/internal/spec/drift"
	"dotclaude/internal/spec/revision"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// checkChanges checks the changes that have been imported, each by itself and then against each other.
func (v *validation) checkChanges(ctx context.Context) error {
	changes, err := v.w.Store.Changes(ctx)
	if err != nil {
		return err
	}
	byName := map[string]store.Change{}
	for _, change := range changes {
		name := strings.ToLower(change.ID)
		if other, taken := byName[name]; taken && (other.Open() || change.Open()) {
			v.Problems = append(v.Problems, workspace.NameClash(other, change))
		}
		byName[name] = change
		if err := v.checkChange(ctx, change); err != nil {
			return err
		}
	}
	if err := v.warnOfUnproven(ctx, changes); err != nil {
		return err
	}
	return v.checkNumbers(ctx)
}

// checkChange checks one change's files. A finished change only has to be well formed.
func (v *validation) checkChange(ctx context.Context, change store.Change) error {
	folder := v.sources[change.Origin].Found
	if folder == "" && change.Open() {
		cause := fmt.Sprintf("the change %s is %s, and has no folder here", change.ID, change.State)
		fix := cmdline.Spec("drop", change.ID, `--reason "<why>"`)
		v.Warnings = append(v.Warnings, CodeAbsent.At(workspace.JournalFile(change), 1, cause, fix))
	}
	if folder == "" || change.In(store.StateCanceled) {
		return nil
	}
	change.Folder = folder
	files := v.w.Files(change)
	if err := v.checkChangeProofs(ctx, change, files); err != nil {
		return err
	}
	if change.Open() {
		return v.askGates(ctx, change, files)
	}
	for _, id := range files.BriefIDs() {
		brief, _ := files.ReadBrief(id)
		files.Add(brief.Findings)
	}
	v.badFiles(files.Faults)
	return nil
}

func (v *validation) askGates(ctx context.Context, change store.Change, files *specfile.Change) error {
	// The gate stores the living requirements that it is given, so it gets only those that can clash.
	living := v.living.bearingOn(files.Spec.Requirements)
	in := revision.Input{Change: change, Files: files, Living: living, Plan: len(files.BriefIDs()) > 0}
	revised, err := revision.Read(ctx, v.w.Store, in)
	if err != nil {
		return err
	}
	reasons, err := v.w.Store.Inspect(ctx, change, revised.Revision)
	if err != nil {
		return err
	}
	edits, err := drift.All(ctx, v.w, change)
	if err != nil {
		return err
	}
	v.Problems = append(v.Problems, reasons...)
	v.Warnings = append(v.Warnings, edits...)
	const fix = "write it as that heading, or reword it if it only cites a requirement"
	v.Warnings = append(v.Warnings, specfile.Refusals(CodeNearHeading, files.NearHeadings, fix)...)
	return nil
}

// checkNumbers adds the clashes of numbers that no gate has refused: between archived changes, or between drafts.
func (v *validation) checkNumbers(ctx context.Context) error {
	clashes, err := clash.Find(ctx, v.w)
	if err != nil {
		return err
	}
	ungated := lists.Filter(clashes, func(c clash.Clash) bool {
		return c.Change.State == c.Other.State && c.Change.In(store.StateArchived, store.StateDraft)
	})
	v.Problems = append(v.Problems, clash.Refusals(ungated)...)
	return nil
}

// warnOfUnproven warns of each state that no gate stands for, at the line or file that claims it.
func (v *validation) warnOfUnproven(ctx context.Context, changes []store.Change) error {
	states, err := v.w.Store.Unproven(ctx)
	if err != nil {
		return err
	}
	byOrigin := map[string]store.Change{}
	for _, change := range changes {
		byOrigin[change.Origin] = change
	}
	for _, unproven := range states {
		change := byOrigin[unproven.Origin]
		file, line := v.placeOf(change, unproven)
		cause := fmt.Sprintf("unproven: %s is %s, but its history skips a gate",
			path.Join(change.ID, unproven.Package), unproven.State)
		fix := "if its journal lost lines, restore them from git and run `" + cmdline.Rebuild +
			"`; otherwise take the work through the gates again"
		v.Warnings = append(v.Warnings, CodeUnproven.At(file, line, cause, fix))
	}
	return nil
}

func (v *validation) placeOf(change store.Change, unproven store.Unproven) (file string, line int) {
	for _, log := range v.logsOf(change) {
		if line := log.Lines[unproven.Event]; line > 0 {
			return log.File, line
		}
	}
	if unproven.Package == "" {
		return path.Join(project.ChangesDir, change.Folder, "change.md"), 1
	}
	return path.Join(project.ChangesDir, change.Folder, "packages", unproven.Package+".md"), 1
}
