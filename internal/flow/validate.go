package flow

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/history"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
	"dotclaude/store/db"
)

// Validation is what is wrong with a checkout's files. Warnings do not make them invalid.
type Validation struct {
	Problems []store.Refusal `json:"problems"`
	Warnings []store.Refusal `json:"warnings"`
}

func (v *Validation) badFiles(faults []textfile.Fault) {
	v.Problems = append(v.Problems, refusalsAt("bad-file", faults, "mend the file")...)
}

// Validate asks the gates about the files of this checkout: those of one change, or of all for "".
// It builds a store in memory, so it needs none and writes nothing.
func Validate(ctx context.Context, p *project.Project, id string) (Validation, error) {
	return validate(ctx, p, id, nil)
}

// validate hands its store to more, if that is set, for further checks.
func validate(ctx context.Context, p *project.Project, id string, more func(*Flow, specfile.Living) error) (Validation, error) {
	here := *p
	here.Main = p.Here.Root
	s, err := store.InMemory(ctx, here.Options(project.Access{}))
	if err != nil {
		return Validation{}, err
	}
	f := New(&here, s)
	defer f.Close()

	v := Validation{Problems: []store.Refusal{}, Warnings: []store.Refusal{}}
	tree, living := history.Scan(here.Main), specfile.ReadLiving(here.Main)
	if id != "" {
		tree = tree.Only(id)
	} else if err := v.checkProject(tree, living); err != nil {
		return v, err
	}
	var histories []store.History
	sources := map[string]*history.Source{}
	for source := range tree.Changes() {
		v.checkLogs(tree.Root, source)
		if len(source.Events) > 0 {
			histories, sources[source.Origin] = append(histories, source.History), source
		}
	}
	if id != "" && len(histories)+len(v.Problems) == 0 {
		return v, f.unknownChange(id)
	}
	if _, err := s.Import(ctx, store.Import{Histories: slices.Values(histories), Lenient: true}); err != nil {
		return v, err
	}
	changes, err := s.Changes(ctx)
	if err != nil {
		return v, err
	}
	named := map[string]store.Change{}
	for _, change := range changes {
		if other, taken := named[strings.ToLower(change.ID)]; taken && (other.Open() || change.Open()) {
			v.Problems = append(v.Problems, nameClash(other, change))
		}
		named[strings.ToLower(change.ID)] = change
		if err := f.inspect(ctx, change, sources[change.Origin].Found, living, &v); err != nil {
			return v, err
		}
	}
	err = cmp.Or(f.nameUnproven(ctx, sources, &v), f.nameClashes(ctx, &v))
	if err == nil && more != nil {
		err = more(f, living)
	}
	v.Problems, v.Warnings = byPlace(v.Problems), byPlace(v.Warnings)
	return v, err
}

func byPlace(reasons []store.Refusal) []store.Refusal {
	slices.SortFunc(reasons, func(a, b store.Refusal) int {
		return cmp.Or(strings.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), strings.Compare(a.Message, b.Message))
	})
	return slices.Compact(reasons)
}

func (v *Validation) checkProject(tree *history.Tree, living specfile.Living) error {
	_, faults, err := project.ReadConfig(tree.Root)
	v.badFiles(slices.Concat(faults, tree.Faults, living.Faults))
	first := map[int64]store.Requirement{}
	for _, r := range living.Requirements {
		if other, taken := first[r.Number]; taken {
			cause := fmt.Sprintf("%s is already used at %s:%d", r.ID(), other.File, other.Line)
			v.Problems = append(v.Problems, store.RefusalAt("duplicate-requirement", r.File, r.Line, cause, "give one of them a free number; if a change wrote it, `"+cli+"renumber <change>` does that"))
		} else {
			first[r.Number] = r
		}
	}
	return err
}

func (v *Validation) checkLogs(root string, source *history.Source) {
	v.badFiles(source.Faults())
	for _, log := range source.Logs {
		for _, line := range log.Torn {
			v.Warnings = append(v.Warnings, store.RefusalAt("torn-line", log.File, line, "a torn line, which is skipped", "dotclaude sync"))
		}
	}
	if len(source.Events) == 0 && source.Found != "" && len(history.Names(path.Join(root, project.ChangesDir, source.Found))) > 0 {
		v.badFiles([]textfile.Fault{{File: path.Join(project.ChangesDir, source.Found, "change.md"), Line: 1, Cause: "the file is missing"}})
	}
}

// inspect checks one change's files, which are in folder. A finished change only has to be well formed.
func (f *Flow) inspect(ctx context.Context, change store.Change, folder string, living specfile.Living, v *Validation) error {
	if folder == "" && change.Open() {
		v.Warnings = append(v.Warnings, store.RefusalAt("absent", journalFile(change), 1,
			fmt.Sprintf("the change %s is %s, and has no folder here", change.ID, change.State), cli+"drop "+change.ID+` --reason "<why>"`))
	}
	if folder == "" || change.State == store.Canceled {
		return nil
	}
	change.Folder = folder
	files := f.files(change)
	if change.State == store.Archived {
		for _, id := range files.BriefIDs() {
			brief, _ := files.ReadBrief(id)
			files.Add(brief.Findings)
		}
		v.badFiles(files.Faults)
		return nil
	}
	// The gate stores the living requirements that it is given, so it gets only those that can clash.
	numbers := map[int64]bool{}
	for _, r := range files.Requirements {
		numbers[r.Number] = true
	}
	all := living.Requirements
	living.Requirements = nil
	for _, r := range all {
		if numbers[r.Number] {
			living.Requirements = append(living.Requirements, r)
		}
	}
	revision, err := f.revision(ctx, change, files, living, len(files.BriefIDs()) > 0, &Outcome{})
	if err != nil {
		return err
	}
	reasons, err := f.Store.Inspect(ctx, change, revision)
	if err != nil {
		return err
	}
	drifted, err := f.drifted(ctx, change)
	v.Problems, v.Warnings = append(v.Problems, reasons...), append(v.Warnings, drifted...)
	return err
}

// nameClashes adds the clashes of numbers that no gate has refused: between archived changes, or between drafts.
func (f *Flow) nameClashes(ctx context.Context, v *Validation) error {
	both := func(state string) func(clash) bool {
		return func(c clash) bool { return c.change.State == state && c.other.State == state }
	}
	archived, archivedErr := f.namedClashes(ctx, both(store.Archived))
	drafts, err := f.namedClashes(ctx, both(store.Draft))
	v.Problems = append(v.Problems, append(archived, drafts...)...)
	return cmp.Or(archivedErr, err)
}

// nameUnproven warns of each state that no gate stands for, at the line or file that claims it.
func (f *Flow) nameUnproven(ctx context.Context, sources map[string]*history.Source, v *Validation) error {
	return f.Store.View(ctx, func(q *db.Queries) error {
		rows, err := q.EventsUnproven(ctx)
		for _, row := range rows {
			file, line := path.Join(project.ChangesDir, row.Folder, "change.md"), 1
			if row.Package != "" {
				file = path.Join(project.ChangesDir, row.Folder, "packages", row.Package+".md")
			}
			for _, log := range sources[row.Origin].Logs {
				if log.Lines[row.ID] > 0 {
					file, line = log.File, log.Lines[row.ID]
				}
			}
			cause := fmt.Sprintf("unproven: %s is %s, but its history skips a gate", path.Join(row.ChangeID, row.Package), row.State)
			v.Warnings = append(v.Warnings, store.RefusalAt("unproven", file, line, cause, cli+"log "+row.ChangeID))
		}
		return err
	})
}
