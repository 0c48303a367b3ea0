package flow

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/history"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
	"dotclaude/store/db"
)

// Specification is the arguments of specify. Size, Capability and Verify fill the templates of a new change.
type Specification struct {
	ID, Size, Capability, Verify string
	// Here makes this checkout the change's home.
	Here bool
}

// Specify starts a new change as a draft, or takes a known one through the gate.
func (f *Flow) Specify(ctx context.Context, spec Specification) (Outcome, error) {
	home := ""
	if spec.Here && f.Project.Here.Root != f.Project.Main {
		home = f.Project.Here.Root
		if err := f.adoptHistory(ctx, home, spec.ID); err != nil {
			return Outcome{}, err
		}
	}
	named, err := f.Store.Named(ctx, spec.ID)
	if err != nil {
		return Outcome{}, err
	}
	if len(named) == 0 {
		return f.begin(ctx, spec, home)
	}
	change := named[0]
	if !change.Open() || change.ID != spec.ID {
		return Outcome{}, f.nameTaken(ctx, spec.ID, fmt.Sprintf("the change %s is %s", change.ID, change.State))
	}
	if spec.Here && change.Home != home {
		if change.Home = home; !f.Project.Present(change) {
			return Outcome{}, refuse("bad-file", fmt.Sprintf("this checkout has no %s/%s", project.ChangesDir, change.Folder), "commit the change's folder and journal, and merge them here first")
		}
		place := db.ChangeSetPlaceParams{Key: change.Key, ID: change.ID, Folder: change.Folder, Home: home}
		if err := f.Store.Update(ctx, func(q *db.Queries, _ time.Time) error { return q.ChangeSetPlace(ctx, place) }); err != nil {
			return Outcome{}, err
		}
	}
	return f.revise(ctx, change, false, spec)
}

// Plan takes a specified change's briefs through the gate, or revises a planned one.
func (f *Flow) Plan(ctx context.Context, change store.Change) (Outcome, error) {
	return f.revise(ctx, change, true, Specification{})
}

func (f *Flow) begin(ctx context.Context, spec Specification, home string) (Outcome, error) {
	if err := f.checkCheckout(home); err != nil {
		return Outcome{}, err
	}
	root := cmp.Or(home, f.Project.Main)
	if name := f.journalNamed(root, spec.ID); name != "" && len(history.Scan(root).Only(spec.ID).Journals) > 0 {
		return Outcome{}, unsynced(project.JournalDir + "/" + name)
	}
	for _, parent := range []string{"", "archive/"} {
		for _, name := range history.Names(filepath.Join(root, project.ChangesDir, parent)) {
			if folder := parent + name; folder != spec.ID && strings.EqualFold(history.IDOf(folder), spec.ID) {
				return Outcome{}, f.nameTaken(ctx, spec.ID, fmt.Sprintf("%s/%s exists", project.ChangesDir, folder))
			}
		}
	}

	var outcome Outcome
	// Under the lock, two new changes get different numbers.
	err := f.locked(ctx, "files", func() (err error) {
		if textfile.Exists(filepath.Join(root, project.ChangesDir, spec.ID, "change.md")) {
			outcome.warn("adopted %s/%s as it is", project.ChangesDir, spec.ID)
		} else if outcome.Files, err = f.writeTemplates(ctx, root, spec); err != nil {
			return err
		}
		outcome.Change, outcome.Events, err = f.Store.Begin(ctx, spec.ID, home, specfile.ReadChange(root, spec.ID, spec.ID).Spec)
		return err
	})
	if err != nil {
		return Outcome{}, err
	}
	if _, err := f.export(context.WithoutCancel(ctx), outcome.Change, true); err != nil {
		return outcome, unfinished(outcome, "its journal", err)
	}
	return outcome, nil
}

func (f *Flow) writeTemplates(ctx context.Context, root string, spec Specification) ([]string, error) {
	number, err := f.freeNumber(ctx, root)
	if err != nil {
		return nil, err
	}
	return specfile.WriteTemplates(root, specfile.Outline{
		ID: spec.ID, Size: cmp.Or(spec.Size, store.Medium), Capability: spec.Capability, Verify: spec.Verify, Number: number,
	})
}

// HighestRequirement returns the highest number that the store has seen, or 0.
func (f *Flow) HighestRequirement(ctx context.Context) (int64, error) {
	return ask(ctx, f, func(q *db.Queries) (int64, error) { return q.RequirementHighest(ctx) })
}

// freeNumber returns the next requirement number. Besides the store and the living specs it looks at
// the changes in hand, whose authors may have added numbers that no gate has seen.
func (f *Flow) freeNumber(ctx context.Context, root string) (int64, error) {
	const inHand = 8
	highest, err := f.HighestRequirement(ctx)
	if err != nil {
		return 0, err
	}
	recent, err := f.Store.Recent(ctx, inHand)
	for _, change := range recent {
		highest = max(highest, specfile.Highest(f.files(change).Spec.Requirements))
	}
	return max(highest, specfile.ReadLivingFor(root, nil).Highest) + 1, err
}

func (f *Flow) nameTaken(ctx context.Context, id, why string) error {
	for n := 2; ; n++ {
		free := fmt.Sprintf("%s-%d", id, n)
		named, err := f.Store.Named(ctx, free)
		if err != nil {
			return err
		}
		if len(named) == 0 {
			return refuse("duplicate-change", fmt.Sprintf("the name %s is taken: %s", id, why), cli+"specify "+free)
		}
	}
}

// ignoredFlags refuses flags that only a new change takes, where they differ from the files.
func (spec Specification) ignoredFlags(files *specfile.Change, fix string) []store.Refusal {
	var reasons []store.Refusal
	differs := func(flag, edit string) {
		reasons = append(reasons, store.RefusalAt("bad-file", files.Place.File, 1,
			fmt.Sprintf("--%s differs from the files, which are never overwritten", flag), edit+", then run: "+fix))
	}
	if spec.Size != "" && spec.Size != files.Spec.Size {
		differs("size", "set `size: "+spec.Size+"` there")
	}
	if spec.Verify != "" && strings.TrimSpace(spec.Verify) != files.Spec.Verify {
		differs("verify", "set `verify:` there")
	}
	if spec.Capability != "" && !slices.ContainsFunc(files.Requirements, func(r specfile.Requirement) bool { return r.Capability == spec.Capability }) {
		differs("capability", "put the requirements in requirements/"+spec.Capability+".md")
	}
	return reasons
}
