package view

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/bindings"
	"dotclaude/internal/spec/history"
	"dotclaude/internal/spec/ident"
	"dotclaude/internal/spec/living"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// RequirementHistory is every text that a requirement has had or is about to have, oldest first.
type RequirementHistory struct {
	ID string `json:"id"`
	// File and Line are its place in the living specs, if it has one.
	File     string    `json:"file,omitempty"`
	Line     int       `json:"line,omitempty"`
	Versions []Version `json:"versions"`
	// Tests are those that the living proofs have for it.
	Tests []string `json:"tests,omitempty"`
}

// ReadRequirementHistory reads the history of the requirement with the number.
func ReadRequirementHistory(ctx context.Context, w *workspace.Workspace, number int64) (RequirementHistory, error) {
	wanted := store.Requirement{Number: number}
	result := RequirementHistory{ID: wanted.ID(), Versions: []Version{}}
	changes, err := w.Store.ChangesWith(ctx, number)
	if err != nil {
		return result, err
	}
	versions, err := versionsInAll(ctx, w, changes, number)
	if err != nil {
		return result, err
	}
	if now, lives := living.Find(specfile.ReadLivingFor(w.Project.Main, []store.Requirement{wanted}), number); lives {
		result.File = now.File
		result.Line = now.Line
		versions = withLiving(versions, now)
		proofs, _ := bindings.Read(w.Project.Main, bindings.LivingFile(now.Capability)) // validate reports its faults
		result.Tests = proofs[result.ID]
	}
	if len(versions) == 0 {
		message := "no living spec has " + wanted.ID() + ", and no change took it through a gate"
		const fix = "correct the number; to find it by its text, run: dotclaude search <words>"
		return result, store.CodeUnknownRequirement.Refuse(message, fix)
	}
	for i := range versions {
		if err := versions[i].readLater(ctx, w, number); err != nil {
			return result, err
		}
	}
	imported := importedVersions(w.Project, versions[0].Capability, number)
	result.Versions = append(imported, withBases(w, versions, changes, number)...)
	return result, nil
}

// versionsInAll puts the changes that delivered it and are archived first, and each group by time.
func versionsInAll(
	ctx context.Context, w *workspace.Workspace, changes []store.Change, number int64,
) ([]Version, error) {
	reverts, err := w.Reverts(ctx, changes...)
	if err != nil {
		return nil, err
	}
	var archived, others [][]Version
	for _, change := range changes {
		versions, err := versionsIn(ctx, w, change, number)
		switch {
		case err != nil:
			return nil, err
		case len(versions) == 0:
		case reverts[change.Origin] != "":
			for i := range versions {
				versions[i].Reverted = true
			}
			others = append(others, versions)
		case versions[0].isArchived():
			archived = append(archived, versions)
		default:
			others = append(others, versions)
		}
	}
	byTime := func(a, b []Version) int { return cmp.Compare(a[len(a)-1].At, b[len(b)-1].At) }
	slices.SortStableFunc(archived, byTime)
	slices.SortStableFunc(others, byTime)
	return slices.Concat(append(archived, others...)...), nil
}

// withLiving marks the version that specs/ has now. If no change wrote it, it goes after what is archived.
func withLiving(versions []Version, now store.Requirement) []Version {
	for i, v := range slices.Backward(versions) {
		if v.digest == now.Digest && !v.Superseded && !v.LeftOut && v.isArchived() {
			versions[i].Living = true
			return versions
		}
	}
	version := versionOf(now)
	version.Living = true
	archived := lists.Filter(versions, Version.isArchived)
	return slices.Insert(versions, len(archived), version)
}

// withBases puts before a change's texts the one that it started from, if no change wrote that.
func withBases(w *workspace.Workspace, versions []Version, changes []store.Change, number int64) []Version {
	for _, change := range changes {
		first := slices.IndexFunc(versions, func(v Version) bool { return v.Change == change.ID })
		if first < 0 || versions[first].base == "" {
			continue
		}
		base, ok := specfile.Find(w.Files(change).Bases, number)
		// An amendment that has changed nothing yet has the text of its base, but did not write it.
		wroteBase := func(v Version) bool { return v.digest == base.Digest && (v.digest != v.base || v.Change == "") }
		if ok && !slices.ContainsFunc(versions, wroteBase) {
			versions = slices.Insert(versions, first, versionOf(base.Requirement))
		}
	}
	return versions
}

// importedVersions reads the deltas that an import kept with another tool's archived changes.
func importedVersions(p *project.Project, capability string, number int64) []Version {
	versions := []Version{}
	archive := filepath.Join(p.Path(project.ChangesDir), "archive")
	for _, folder := range slices.Sorted(slices.Values(history.Names(archive))) {
		name := path.Join(folder, specfile.ImportedFile(capability))
		text, _ := textfile.Read(filepath.Join(archive, name), specfile.MaxFileSize) // most changes have none
		r, ok := specfile.Find(specfile.RequirementsIn(name, text), number)
		if !ok {
			continue
		}
		v := versionOf(r.Requirement)
		v.Capability = capability
		v.Change = ident.ArchivedID(folder)
		v.State = store.StateArchived
		v.Action = Imported
		if at, dated := ident.ArchivedAt(folder); dated {
			v.At = at.Format(store.TimeFormat)
		}
		versions = append(versions, v)
	}
	return versions
}

// AmendedSince names the changes that amended or removed a requirement after the change was archived.
func AmendedSince(ctx context.Context, w *workspace.Workspace, change store.Change, number int64) ([]string, error) {
	changes, err := w.Store.ChangesWith(ctx, number)
	if err != nil || len(changes) < 2 || !change.In(store.StateArchived) {
		return nil, err
	}
	past, err := ReadRequirementHistory(ctx, w, number)
	var later []string
	for _, v := range slices.Backward(past.Versions) {
		if v.Change == change.ID {
			break
		}
		if v.isArchived() && v.base != "" && !v.Superseded {
			later = slices.Insert(later, 0, v.Change)
		}
	}
	return later, err
}
