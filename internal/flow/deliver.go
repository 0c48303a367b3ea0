package flow

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/git"
	"dotclaude/store"
)

// deliver works out the living specs as they are with the requirements in them, and writes nothing.
// What a spec already has is left alone, so an interrupted archive can do it again.
func deliver(ctx context.Context, files *specfile.Change, requirements []store.Requirement, warn func(string, ...any)) ([]*specfile.Edit, error) {
	living := specfile.ReadLivingFor(files.Root, requirements)
	lives := map[int64]store.Requirement{}
	for _, r := range slices.Backward(living.Requirements) {
		lives[r.Number] = r
	}
	typed := map[string]string{}
	for _, r := range files.Requirements {
		typed[r.ID()+r.Digest] = r.Source
	}
	var specs []*specfile.Edit
	added := map[string][]string{}
	for _, r := range requirements {
		capability := r.Capability
		now, present := lives[r.Number]
		if i := slices.IndexFunc(living.Capabilities, func(name string) bool { return strings.EqualFold(name, capability) }); i >= 0 {
			capability = living.Capabilities[i]
		}
		if present && r.Base != "" {
			capability = now.Capability
		}
		i := slices.IndexFunc(specs, func(spec *specfile.Edit) bool { return spec.File == specfile.LivingFile(capability) })
		if i < 0 {
			spec, err := specfile.OpenEdit(files.Root, specfile.LivingFile(capability))
			if err != nil {
				return nil, err
			}
			i, specs = len(specs), append(specs, spec)
		}
		block, ok := typed[r.ID()+r.Digest]
		if !ok {
			block = specfile.Render(r)
		}
		switch {
		case r.Base == "" && !present:
			added[capability] = append(added[capability], block)
		case r.Base == "", now.Digest == r.Digest, r.Removes && !present:
		case !present:
			warn("%s has left the living specs, so its amendment is left out", r.ID())
		default:
			if err := applyAmendment(ctx, specs[i], files, r, block, warn); err != nil {
				return nil, err
			}
		}
	}
	for capability, blocks := range added {
		i := slices.IndexFunc(specs, func(spec *specfile.Edit) bool { return spec.File == specfile.LivingFile(capability) })
		specs[i].Append("spec", capability, strings.Join(blocks, "\n\n"))
	}
	return specs, nil
}

// applyAmendment never overwrites a text that the amendment did not start from. The gate refuses such a base,
// but the spec can move between the gate and a later run that finishes the archive.
func applyAmendment(ctx context.Context, spec *specfile.Edit, files *specfile.Change, r store.Requirement, block string, warn func(string, ...any)) error {
	now, _ := spec.Find(r.Number)
	switch {
	case now.Digest != r.Base:
		base, _ := specfile.Find(files.Bases, r.Number)
		merged, clean, err := mergeAmendment(ctx, r.Removes, block, base.Source, now.Source)
		if err != nil {
			return err
		}
		if !clean {
			warn("%s has changed in %s since it was amended, and the two edits conflict", r.ID(), spec.File)
		}
		block = merged
	case r.Removes:
		block = ""
	}
	spec.Replace(now, block)
	return nil
}

// mergeAmendment merges an amendment's block with a living text that has left its base.
func mergeAmendment(ctx context.Context, removes bool, ours, base, theirs string) (string, bool, error) {
	if removes {
		// Whoever retires a requirement has to see what it has become. Against no base, all that differs conflicts.
		base = ""
	}
	// Space at the end of a line counts for no digest, so it is no edit.
	trimmed := func(text string) string {
		lines := strings.Split(text, "\n")
		for i, line := range lines {
			lines[i] = strings.TrimRight(line, " \t")
		}
		return strings.Join(lines, "\n")
	}
	sides := git.Sides{Ours: ours, Base: base, Theirs: theirs, OursLabel: specfile.OursLabel, TheirsLabel: specfile.TheirsLabel}
	text, clean, err := git.MergeText(ctx, sides)
	if err == nil && !clean && trimmed(ours+"\n"+base+"\n"+theirs) != ours+"\n"+base+"\n"+theirs {
		sides.Ours, sides.Base, sides.Theirs = trimmed(ours), trimmed(base), trimmed(theirs)
		return git.MergeText(ctx, sides)
	}
	return text, clean, err
}

// SpecDiff is what archiving a change would do to the living specs.
type SpecDiff struct {
	Change       string     `json:"change"`
	Requirements []DiffItem `json:"requirements"`
	Files        []FileDiff `json:"files"`
	Warnings     []string   `json:"warnings,omitempty"`
}

// DiffItem is one requirement of a SpecDiff. Action is add, amend or remove.
type DiffItem struct {
	RequirementView
	Action string `json:"action"`
	// Delivered says that a done package satisfies this text.
	Delivered bool `json:"delivered"`
	// Included is false for what an accepted change did not deliver, and so will leave out.
	Included bool `json:"included"`
}

// FileDiff is the unified diff of one living spec.
type FileDiff struct {
	File  string `json:"file"`
	Patch string `json:"patch"`
}

// Diff shows what archiving would do. Until the change is accepted, it takes the files as they are, as if all were delivered.
func (f *Flow) Diff(ctx context.Context, change store.Change) (SpecDiff, error) {
	result := SpecDiff{Change: change.ID, Requirements: []DiffItem{}, Files: []FileDiff{}}
	warn := func(format string, args ...any) {
		result.Warnings = append(result.Warnings, fmt.Sprintf(format, args...))
	}
	if !change.Open() {
		return result, refuse("wrong-state", fmt.Sprintf("the change %s is %s, so it has nothing left to archive", change.ID, change.State), cli+"show "+change.ID)
	}
	files := f.files(change)
	living := files.Living()
	if err := unreadable(files, living, cli+"diff "+change.ID); err != nil {
		return result, err
	}
	delivered, _, err := f.Store.Delivered(ctx, change)
	if err != nil {
		return result, err
	}
	var included []store.Requirement
	for i, view := range viewRequirements(files.Spec.Requirements) {
		r := files.Spec.Requirements[i]
		item := DiffItem{RequirementView: view, Action: r.Action()}
		item.Delivered = slices.ContainsFunc(delivered, func(d store.Requirement) bool { return d.Number == r.Number && d.Digest == r.Digest })
		if item.Included = item.Delivered || change.State != store.Accepted; item.Included {
			included = append(included, r)
		}
		result.Requirements = append(result.Requirements, item)
		switch now, present := livingText(living, r.Number); {
		case present && r.Base == "" && now.Digest != r.Digest:
			warn("%s is already used at %s:%d; run: %srenumber %s", r.ID(), now.File, now.Line, cli, change.ID)
		case present && now.Digest != r.Base && now.Digest != r.Digest:
			warn("%s has changed since it was amended, so this shows it merged; run: %samend %s --rebase", r.ID(), cli, change.ID)
		}
	}
	specs, err := deliver(ctx, files, included, warn)
	for _, spec := range specs {
		old := "a/" + spec.File
		if spec.Before == "" {
			old = "/dev/null"
		}
		// The first line only repeats the two names.
		if _, patch, differs := strings.Cut(string(diff.Diff(old, []byte(spec.Before), "b/"+spec.File, []byte(spec.Text))), "\n"); differs {
			result.Files = append(result.Files, FileDiff{File: spec.File, Patch: patch})
		}
	}
	return result, err
}

func livingText(living specfile.Living, number int64) (store.Requirement, bool) {
	if i := slices.IndexFunc(living.Requirements, func(r store.Requirement) bool { return r.Number == number }); i >= 0 {
		return living.Requirements[i], true
	}
	return store.Requirement{}, false
}

// unreadable refuses files whose requirements cannot be told apart, and so not be edited safely.
func unreadable(files *specfile.Change, living specfile.Living, again string) error {
	faults := slices.Concat(files.Conflicts, files.Opaque, living.Conflicts, living.Opaque)
	if !files.Found && len(faults) == 0 {
		faults = files.Faults[:1]
	}
	return store.Refuse(refusalsAt("bad-file", faults, "mend the file, then run: "+again)...)
}
