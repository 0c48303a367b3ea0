package steps

import (
	"context"
	"errors"
	"slices"
	"strings"

	"dotclaude/internal/spec/drift"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/shell"
	"dotclaude/internal/team"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// Steps is what to do next in one change.
type Steps struct {
	// All has the change's own step, and then one for each open package, by wave. A finished change has none.
	// After BeginForNext it may lack those that only a package's work can tell.
	All []Step
	// Next is the one that helps most.
	Next Step
}

// Of returns the step of a package, or for "" of the change.
func (s Steps) Of(pkg string) (Step, bool) {
	return lists.Find(s.All, func(step Step) bool { return strings.EqualFold(step.Package, pkg) })
}

// Start returns the steps of a project in which no change is open.
func Start() Steps {
	step := Step{Kind: Specify, Reason: "no change is open", line: cmdline.Spec("specify", "<id>")}
	return Steps{All: []Step{}, Next: step}
}

// Unsynced returns the steps with a sync before all else, for a project with journals that the store has not met.
func (s Steps) Unsynced(ctx context.Context, w *workspace.Workspace, file string) (Steps, error) {
	step, err := syncStep(ctx, w, file)
	if err != nil {
		return Steps{}, err
	}
	step = fromHere(w, "", step)
	s.All = slices.Concat([]Step{step}, lists.Filter(s.All, func(other Step) bool { return other.Package != "" }))
	s.Next = step
	return s, nil
}

// Facts is what the store and the journal say of a change.
type Facts struct {
	// Reverted says that git has taken the change back. Only a reading of the steps sets it.
	Reverted bool
	Change   store.Change
	Journal  workspace.JournalState
	Progress store.Progress
	// News is what the team's other clones had claimed at the last fetch.
	News team.News
}

// Read returns the steps of a change.
func Read(ctx context.Context, w *workspace.Workspace, change store.Change) (Steps, error) {
	reading, err := Begin(ctx, w, change)
	if err != nil {
		return Steps{}, err
	}
	return reading.Steps(ctx)
}

// Reading is the steps of one change while they are worked out. git looks at the commits in other processes, which
// takes longer than all else, so that starts first and a caller can do its own reads meanwhile.
type Reading struct {
	// Facts is whole once Steps has returned.
	Facts
	w *workspace.Workspace
	// packages are the open ones whose steps are wanted.
	packages []store.Package
	// favorite, if set, is the id of the only package whose work is inspected.
	favorite string
	// inspection waits for git.
	inspection func() (inspected, error)
	// files is nil if the change's files are surely what its gate passed.
	files *drift.Files
	// changeType is set once the reading has come across it.
	changeType store.ChangeType
}

// Type returns the change's type. After Steps, that seldom takes a query.
func (r *Reading) Type(ctx context.Context) (store.ChangeType, error) {
	if r.changeType != "" {
		return r.changeType, nil
	}
	return r.w.Store.Type(ctx, r.Change)
}

// Begin starts to read the steps of a change. The caller must go on to Steps or All.
func Begin(ctx context.Context, w *workspace.Workspace, change store.Change) (*Reading, error) {
	return BeginWith(ctx, w, change, store.Package.Open)
}

// BeginWith is Begin for those of the open packages that are wanted. It looks at no other's work.
func BeginWith(
	ctx context.Context, w *workspace.Workspace, change store.Change, wanted func(store.Package) bool,
) (*Reading, error) {
	r, err := newReading(ctx, w, change, wanted)
	if err != nil {
		return nil, err
	}
	r.inspection = inspect(ctx, w, r.Progress, r.packages)
	return r, nil
}

// BeginForNext is Begin for a caller that shows only the text of Next, which may lack its Worktree. The caller must go
// on to Steps. The step of an approved or verified package is Next unless it is Wait, and only then is the work of the
// others inspected.
func BeginForNext(ctx context.Context, w *workspace.Workspace, change store.Change) (*Reading, error) {
	r, err := newReading(ctx, w, change, store.Package.Open)
	if err != nil {
		return nil, err
	}
	if pkg, found := favorite(r.packages); found {
		r.favorite = pkg.ID
		r.inspection = inspectBriefly(ctx, w, r.Progress, pkg)
	} else {
		r.inspection = inspect(ctx, w, r.Progress, r.packages)
	}
	return r, nil
}

func newReading(
	ctx context.Context, w *workspace.Workspace, change store.Change, wanted func(store.Package) bool,
) (*Reading, error) {
	progress, err := w.Store.WorkProgress(ctx, change)
	if err != nil {
		return nil, err
	}
	r := &Reading{w: w, Facts: Facts{Change: change, Progress: progress}}
	if change.Open() {
		r.packages = lists.Filter(progress.Packages, wanted)
	}
	return r, nil
}

// Steps finishes the reading.
func (r *Reading) Steps(ctx context.Context) (Steps, error) {
	all, err := r.All(ctx)
	if err != nil {
		return Steps{}, err
	}
	favoriteWaits := func(step Step) bool { return step.Package == r.favorite && step.Kind == Wait }
	if r.favorite != "" && slices.ContainsFunc(all, favoriteWaits) {
		r.favorite = ""
		r.inspection = inspect(ctx, r.w, r.Progress, r.packages)
		return r.Steps(ctx)
	}
	// A package whose work was not inspected has a step without a kind.
	all = slices.DeleteFunc(all, func(step Step) bool { return step.Kind == "" })
	if len(all) == 0 {
		line := cmdline.Spec("specify", "<new id>")
		step := Step{Kind: Specify, Reason: "the change is " + r.Change.State, line: line}
		return Steps{All: []Step{}, Next: step}, nil
	}
	next, err := follow(ctx, r.w, mostHelpful(all, r.Progress))
	return Steps{All: all, Next: next}, err
}

// All finishes the reading with the change's own step, and then that of each wanted package.
func (r *Reading) All(ctx context.Context) (_ []Step, err error) {
	defer r.inspection() //nolint:errcheck // after an early return, only its end matters
	r.Journal, err = r.w.JournalState(ctx, r.Change)
	if err != nil {
		return nil, err
	}
	r.News, err = team.ReadNews(ctx, r.w.Project, r.w.Store)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(r.packages, func(pkg store.Package) bool { return pkg.In(store.StatePlanned) }) {
		if err := r.askClaims(ctx, r.w); err != nil {
			return nil, err
		}
	}
	all, err := r.decide(ctx)
	for i := range all {
		all[i] = fromHere(r.w, r.Change.Home, all[i])
		if i > 0 {
			all[i].Package = r.packages[i-1].ID
		}
	}
	return all, err
}

// OfPackage returns the step of one package, and looks at no other's work. It has no kind if the package or its
// change is finished.
func OfPackage(ctx context.Context, w *workspace.Workspace, pkg store.Package) (Step, error) {
	reading, err := BeginWith(ctx, w, pkg.Change, func(p store.Package) bool { return p.Key == pkg.Key && p.Open() })
	if err != nil || len(reading.packages) == 0 {
		return Step{}, err
	}
	all, err := reading.All(ctx)
	if err != nil {
		return Step{}, err
	}
	return all[1], nil
}

// mostHelpful picks the change's own step, unless that only waits, and else the package that is nearest to done.
func mostHelpful(all []Step, progress store.Progress) Step {
	if all[0].Kind != Wait || len(all) == 1 {
		return all[0]
	}
	states := map[string]store.State{}
	for _, pkg := range progress.Packages {
		states[pkg.ID] = store.State(pkg.State)
	}
	return slices.MinFunc(all[1:], func(a, b Step) int {
		return urgency(a, states[a.Package]) - urgency(b, states[b.Package])
	})
}

// favorite returns the package whose step mostHelpful prefers to all others unless it is Wait, if the states tell.
func favorite(packages []store.Package) (store.Package, bool) {
	for _, state := range []store.State{store.StateApproved, store.StateVerified} {
		if pkg, found := lists.Find(packages, func(pkg store.Package) bool { return pkg.In(state) }); found {
			return pkg, true
		}
	}
	return store.Package{}, false
}

// urgency is lower the nearer a package is to done. favorite relies on which two states come first.
func urgency(step Step, state store.State) int {
	switch {
	case step.Kind == Wait && state == store.StatePlanned && !step.Elsewhere:
		return 8
	case step.Kind == Wait:
		return 7
	case state == store.StateApproved:
		return 1
	case state == store.StateVerified:
		return 2
	case step.Kind == Decide && state == store.StateDoing:
		return 3
	case step.Kind == Implement:
		return 4
	case state == store.StateDoing:
		return 5
	}
	return 6
}

// follow goes from a package that waits to the one that can move. Only history from the files can wait in a circle.
func follow(ctx context.Context, w *workspace.Workspace, step Step) (Step, error) {
	seen := map[string]bool{}
	for step.awaits != "" && !seen[step.awaits] {
		seen[step.awaits] = true
		pkg, err := w.Package(ctx, step.awaits)
		if err != nil {
			return step, err
		}
		awaited, err := OfPackage(ctx, w, pkg)
		if err != nil || awaited.Kind == "" {
			return step, err
		}
		step = awaited
	}
	return step, nil
}

// Cure gives each reason of a refusal that awaits a change or a package the next step of that subject as its fix.
// Any other error is left as it is, and so is a fix whose step cannot be read.
func Cure(ctx context.Context, w *workspace.Workspace, err error) {
	refused, ok := errors.AsType[*store.Refused](err)
	if !ok {
		return
	}
	byChange := map[string]Steps{}
	for i, reason := range refused.Reasons {
		if reason.Awaits == "" {
			continue
		}
		id, pkg, _ := strings.Cut(reason.Awaits, "/")
		if _, read := byChange[id]; !read {
			byChange[id] = readByName(ctx, w, id)
		}
		step, found := byChange[id].Of(pkg)
		if pkg == "" || !found {
			step = byChange[id].Next
		}
		if step, err := follow(ctx, w, step); err == nil && step.Kind != "" {
			refused.Reasons[i].Fix = step.Line()
		}
	}
}

func readByName(ctx context.Context, w *workspace.Workspace, id string) Steps {
	change, err := w.Change(ctx, id)
	if err != nil {
		return Steps{}
	}
	steps, _ := Read(ctx, w, change) // the refusal keeps the store's fix
	return steps
}

// fromHere adds -C to a step's commands in a linked worktree, from which they would be refused.
func fromHere(w *workspace.Workspace, home string, step Step) Step {
	if w.MayMove(home) {
		return step
	}
	elsewhere := func(text string) string {
		return strings.NewReplacer(
			cmdline.Spec(), "dotclaude -C "+shell.Quote(w.Project.Main)+" spec ",
			cmdline.Sync, "dotclaude -C "+shell.Quote(w.Project.Main)+" sync",
		).Replace(text)
	}
	step.Command = elsewhere(step.Command)
	step.line = elsewhere(step.line)
	step.first = elsewhere(step.first)
	step.barred = elsewhere(step.barred)
	for i, choice := range step.Choices {
		step.Choices[i] = elsewhere(choice)
	}
	return step
}
