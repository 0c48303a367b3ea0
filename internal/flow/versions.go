package flow

import (
	"cmp"
	"context"
	"errors"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/history"
	"dotclaude/internal/spec/specfile"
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
}

// Version is one text of a requirement.
type Version struct {
	Capability string `json:"capability"`
	Name       string `json:"name"`
	// Text is empty if this clone never had it: git carries only the last wording of each change.
	Text string `json:"text"`
	// Change and State are empty for a text that no change wrote: one that was imported, or edited by hand.
	Change string `json:"change,omitempty"`
	State  string `json:"state,omitempty"`
	// Action is add, amend or remove, or imported for a delta from another tool's archive.
	Action string `json:"action,omitempty"`
	// At is when it was archived or, if it was not, when it passed the gate.
	At string `json:"at,omitempty"`
	// Living says that specs/ has this text now, and Superseded that its change went on to another.
	Living     bool `json:"living"`
	Superseded bool `json:"superseded,omitempty"`
	// Packages are those that were planned for this text.
	Packages []Work `json:"packages"`

	digest, base string
}

// Work is a package with the evidence behind it.
type Work struct {
	ID     string `json:"id"`
	Title  string `json:"title"`
	State  string `json:"state"`
	Proven bool   `json:"proven"`
	// Commit is the one that passed Verify, and Merged the one that brought it to the main checkout.
	Commit  string    `json:"commit,omitempty"`
	Merged  string    `json:"merged,omitempty"`
	Verify  *Verified `json:"verify,omitempty"`
	Reviews []Review  `json:"reviews"`
}

// Verified is a verify run that passed.
type Verified struct {
	store.Run
	At    string `json:"at"`
	Actor string `json:"actor,omitempty"`
}

// Review is one verdict.
type Review struct {
	Verdict  string   `json:"verdict"`
	Commit   string   `json:"commit,omitempty"`
	Findings []string `json:"findings,omitempty"`
	At       string   `json:"at"`
	Actor    string   `json:"actor,omitempty"`
}

// WorkOf gathers a package's evidence from the events of its change.
func WorkOf(pkg store.Package, events []store.Event) Work {
	work := Work{ID: pkg.ID, Title: pkg.Title, State: pkg.State, Proven: pkg.Proven, Reviews: []Review{}}
	for _, e := range bySeq(events, pkg.ID) {
		switch {
		case e.Move == "revise":
		case e.Verdict != "":
			work.Reviews = append(work.Reviews, Review{Verdict: e.Verdict, Commit: e.SHA, Findings: e.Findings, At: e.At, Actor: e.Actor})
		case e.State == store.Verified && e.Verify != nil:
			work.Commit, work.Verify = e.SHA, &Verified{Run: *e.Verify, At: e.At, Actor: e.Actor}
		case e.State == store.Done:
			work.Commit, work.Merged = cmp.Or(e.SHA, work.Commit), e.Merged
		}
	}
	return work
}

// bySeq returns the events of a package, or for "" the change's own, in the order that every clone agrees on.
func bySeq(events []store.Event, pkg string) []store.Event {
	own := lists.Filter(events, func(e store.Event) bool { return strings.EqualFold(e.Package, pkg) })
	slices.SortFunc(own, func(a, b store.Event) int { return cmp.Or(cmp.Compare(a.Seq, b.Seq), strings.Compare(a.ID, b.ID)) })
	return own
}

// RequirementHistory reads the history of the requirement with the number.
func (f *Flow) RequirementHistory(ctx context.Context, number int64) (RequirementHistory, error) {
	wanted := store.Requirement{Number: number}
	result := RequirementHistory{ID: wanted.ID(), Versions: []Version{}}
	changes, err := f.usersOf(ctx, number)
	if err != nil {
		return result, err
	}
	var byChange [][]Version
	for _, change := range changes {
		versions, err := f.versionsIn(ctx, change, number)
		if err != nil {
			return result, err
		}
		if len(versions) > 0 {
			byChange = append(byChange, versions)
		}
	}
	slices.SortStableFunc(byChange, func(a, b []Version) int {
		order := func(v Version) string {
			return map[bool]string{true: "0", false: "1"}[v.State == store.Archived] + v.At
		}
		return strings.Compare(order(a[len(a)-1]), order(b[len(b)-1]))
	})
	versions := slices.Concat(byChange...)

	now, lives := livingText(specfile.ReadLivingFor(f.Project.Main, []store.Requirement{wanted}), number)
	current := -1
	for i, v := range versions {
		if lives && v.digest == now.Digest && !v.Superseded && (v.State == store.Archived || v.Change == "") {
			current = i
		}
	}
	if lives && current < 0 {
		// It goes after what is archived, and before what is still open.
		current = len(lists.Filter(versions, func(v Version) bool { return v.State == store.Archived }))
		versions = slices.Insert(versions, current, versionOf(now))
	}
	if lives {
		result.File, result.Line, versions[current].Living = now.File, now.Line, true
	}
	if len(versions) == 0 {
		return result, refuse("unknown-requirement", "no living spec has "+wanted.ID()+", and no change took it through a gate", "dotclaude search <words>")
	}
	result.Versions = append(f.importedVersions(versions[0].Capability, number), f.withBases(versions, changes, number)...)
	return result, nil
}

func versionOf(r store.Requirement) Version {
	return Version{Capability: r.Capability, Name: r.Name, Text: r.Text, Packages: []Work{}, digest: r.Digest, base: r.Base}
}

// versionsIn returns each wording that passed the change's gate. It follows the number back through any renumbering.
func (f *Flow) versionsIn(ctx context.Context, change store.Change, number int64) ([]Version, error) {
	events, eventsErr := f.Store.Events(ctx, change)
	packages, packagesErr := f.Store.Packages(ctx, change)
	if err := cmp.Or(eventsErr, packagesErr); err != nil {
		return nil, err
	}
	id, own := store.Requirement{Number: number}.ID(), bySeq(events, "")
	var versions []Version
	// renumbered says that the event after this one only renumbered it.
	renumbered := false
	for _, e := range slices.Backward(own) {
		// A draft has passed no gate, unless the files are all that is known of its history.
		if e.Spec == nil || (e.State == store.Draft && (len(versions) > 0 || change.State == store.Draft || change.State == store.Canceled)) {
			continue
		}
		if i := slices.IndexFunc(e.Spec.Requirements, func(r store.Requirement) bool { return r.Number == number }); i >= 0 {
			r := e.Spec.Requirements[i]
			if len(versions) == 0 || (versions[0].digest != r.Digest && !renumbered) {
				var err error
				if r.Text, err = f.Store.Text(ctx, r.Digest); err != nil && !errors.Is(err, store.ErrNotFound) {
					return nil, err
				}
				v := versionOf(r)
				v.Change, v.State, v.Action, v.Superseded = change.ID, change.State, r.Action(), len(versions) > 0
				for _, pkg := range lists.Filter(packages, func(p store.Package) bool { return p.Covers[id] == r.Digest }) {
					v.Packages = append(v.Packages, WorkOf(pkg, events))
				}
				versions = slices.Insert(versions, 0, v)
			}
			versions[0].At = e.At
		}
		renumbered = len(e.Renumbered) > 0
		for old, next := range e.Renumbered {
			if next == number {
				number = old
				break
			}
		}
	}
	for _, e := range own {
		if e.Move == "archive" && len(versions) > 0 {
			versions[len(versions)-1].At = e.At
		}
	}
	return versions, nil
}

// withBases puts before a change's texts the one that it started from, if no change wrote that.
func (f *Flow) withBases(versions []Version, changes []store.Change, number int64) []Version {
	for _, change := range changes {
		i := slices.IndexFunc(versions, func(v Version) bool { return v.Change == change.ID })
		if i < 0 || versions[i].base == "" {
			continue
		}
		base, ok := specfile.Find(f.files(change).Bases, number)
		if ok && !slices.ContainsFunc(versions, func(v Version) bool { return v.digest == base.Digest && (v.digest != v.base || v.Change == "") }) {
			versions = slices.Insert(versions, i, versionOf(base.Requirement))
		}
	}
	return versions
}

// importedVersions reads the deltas that an import kept with another tool's archived changes.
func (f *Flow) importedVersions(capability string, number int64) []Version {
	versions := []Version{}
	archive := filepath.Join(f.Project.Path(project.ChangesDir), "archive")
	for _, folder := range slices.Sorted(slices.Values(history.Names(archive))) {
		name := path.Join(folder, specfile.ImportedFile(capability))
		text, _ := textfile.Read(filepath.Join(archive, name), specfile.MaxFileSize) // most changes have none
		if r, ok := specfile.Find(specfile.RequirementsIn(name, text), number); ok {
			v := versionOf(r.Requirement)
			v.Capability, v.Change, v.State, v.Action = capability, specfile.ArchivedID(folder), store.Archived, "imported"
			if at, dated := specfile.ArchivedAt(folder); dated {
				v.At = at.Format(store.TimeFormat)
			}
			versions = append(versions, v)
		}
	}
	return versions
}

// AmendedSince names the changes that amended or removed a requirement after the change was archived.
func (f *Flow) AmendedSince(ctx context.Context, change store.Change, number int64) ([]string, error) {
	users, err := f.usersOf(ctx, number)
	if err != nil || len(users) < 2 || change.State != store.Archived {
		return nil, err
	}
	told, err := f.RequirementHistory(ctx, number)
	var later []string
	for _, v := range slices.Backward(told.Versions) {
		if v.Change == change.ID {
			break
		}
		if v.State == store.Archived && v.base != "" && !v.Superseded {
			later = slices.Insert(later, 0, v.Change)
		}
	}
	return later, err
}
