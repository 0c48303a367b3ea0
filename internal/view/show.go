package view

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// Change is one change with its packages, by wave.
type Change struct {
	ID           string           `json:"id"`
	Size         string           `json:"size"`
	Status       store.State      `json:"status"`
	States       Counts           `json:"states"`
	Packages     []Summary        `json:"packages"`
	Verify       string           `json:"verify"`
	Requirements []Requirement    `json:"requirements"`
	Type         store.ChangeType `json:"type"`
	// Proofs are those behind the states of its packages.
	Proofs []store.PackageProof `json:"proofs,omitempty"`
}

// Requirement is a requirement as it passed the gate.
type Requirement struct {
	ID         string `json:"id"`
	Capability string `json:"capability"`
	Name       string `json:"name"`
	Text       string `json:"text"`
}

// RequirementOf returns what is shown of a requirement.
func RequirementOf(r store.Requirement) Requirement {
	return Requirement{ID: r.ID(), Capability: r.Capability, Name: r.Name, Text: r.Text}
}

// ShowChange reads one change.
func ShowChange(ctx context.Context, w *workspace.Workspace, change store.Change) (Change, error) {
	packages, err := w.Store.Packages(ctx, change)
	if err != nil {
		return Change{}, err
	}
	requirements, err := w.Store.Requirements(ctx, change)
	if err != nil {
		return Change{}, err
	}
	changeType, err := w.Store.Type(ctx, change)
	if err != nil {
		return Change{}, err
	}
	events, err := w.Store.Events(ctx, change)
	if err != nil {
		return Change{}, err
	}
	return Change{
		ID: change.ID, Size: change.Size, Type: changeType, Status: store.State(change.State), Verify: change.Verify,
		States: Count(packages), Packages: lists.Map(packages, summarize),
		Requirements: lists.Map(requirements, RequirementOf), Proofs: store.Proofs(events),
	}, nil
}

// Missing is the state of a dep that the change does not have.
const Missing = "missing"

// Dep is a package that another waits for. Its state may be Missing.
type Dep struct {
	ID    string `json:"id"`
	State string `json:"state"`
}

// Package is one package, with what its agent or reviewer needs to know.
type Package struct {
	Change  string      `json:"change"`
	Package string      `json:"package"`
	State   store.State `json:"state"`
	Goal    string      `json:"goal"`
	Deps    []Dep       `json:"deps"`
	Owns    []string    `json:"owns"`
	Verify  string      `json:"verify"`
	// Events are its last five.
	Events       []Entry       `json:"events"`
	Title        string        `json:"title"`
	Wave         int64         `json:"wave"`
	Agent        string        `json:"agent"`
	Proven       bool          `json:"proven"`
	Satisfies    []string      `json:"satisfies"`
	Requirements []Requirement `json:"requirements"`
	Brief        string        `json:"brief"`
	// Type is its change's.
	Type store.ChangeType `json:"type"`
	// Start is the commit at which its work began. SHA, Branch and Worktree are those of its newest verify.
	Start    string `json:"start,omitempty"`
	SHA      string `json:"sha,omitempty"`
	Branch   string `json:"branch,omitempty"`
	Worktree string `json:"worktree,omitempty"`
	// Failures counts the verifies that failed since the last one that passed, and Failure is the newest.
	Failures int      `json:"failures"`
	Failure  *Failure `json:"failure,omitempty"`
	// Findings are those of its newest review.
	Findings []string `json:"findings,omitempty"`
	// Independent and Ground are those of the approval behind its state.
	Independent *bool        `json:"independent,omitempty"`
	Ground      store.Ground `json:"ground,omitempty"`
	Evidence
}

// Failure is a verify that failed, or a merge that conflicted.
type Failure struct {
	Command string `json:"command,omitempty"`
	Exit    int    `json:"exit,omitempty"`
	Note    string `json:"note,omitempty"`
	// Output is empty if another clone ran it.
	Output string `json:"output,omitempty"`
	// Refused has what the project's tests had against the work, if the command itself passed.
	Refused []store.Refusal `json:"refused,omitempty"`
}

// ShowPackage reads one package.
func ShowPackage(ctx context.Context, w *workspace.Workspace, pkg store.Package) (Package, error) {
	brief, err := briefOf(ctx, w, pkg)
	if err != nil {
		return Package{}, err
	}
	deps, err := depsOf(ctx, w, pkg)
	if err != nil {
		return Package{}, err
	}
	requirements, err := w.Store.Requirements(ctx, pkg.Change)
	if err != nil {
		return Package{}, err
	}
	events, err := w.Store.PackageEvents(ctx, pkg)
	if err != nil {
		return Package{}, err
	}
	changeType, err := w.Store.Type(ctx, pkg.Change)
	if err != nil {
		return Package{}, err
	}
	isSatisfied := func(r store.Requirement) bool { return slices.Contains(pkg.Satisfies, r.ID()) }
	requirements = lists.Filter(requirements, isSatisfied)
	shown := Package{
		Change: pkg.Change.ID, Package: pkg.ID, State: store.State(pkg.State), Proven: pkg.Proven, Type: changeType,
		Title: pkg.Title, Wave: pkg.Wave, Agent: pkg.Agent, Verify: pkg.Verify, Deps: deps,
		Owns: append([]string{}, pkg.Owns...), Satisfies: append([]string{}, pkg.Satisfies...),
		Brief: brief, Goal: specfile.ParseBrief("", pkg.ID, brief).Goal,
		Requirements: lists.Map(requirements, RequirementOf),
		Events:       entries(pkg.Change, events[max(0, len(events)-5):]),
	}
	work, err := ReadWork(ctx, w, pkg, events)
	if err != nil {
		return Package{}, err
	}
	shown.Evidence = work.Evidence
	approval, _ := work.Approval()
	shown.Independent = approval.Independent
	shown.Ground = approval.Ground
	err = shown.addAttempts(ctx, w, store.Lineage(events, pkg.ID))
	return shown, err
}

func depsOf(ctx context.Context, w *workspace.Workspace, pkg store.Package) ([]Dep, error) {
	packages, err := w.Store.Packages(ctx, pkg.Change)
	siblings := indexByID(packages)
	return lists.Map(pkg.Deps, func(id string) Dep {
		return Dep{ID: id, State: cmp.Or(siblings.find(id).State, Missing)}
	}), err
}

func (p *Package) addAttempts(ctx context.Context, w *workspace.Workspace, lineage []store.Event) error {
	var verify, failed store.Event
	for _, event := range lineage {
		p.Start = cmp.Or(event.Start, p.Start)
		if event.Is(store.MoveVerify) {
			verify = event
		}
		switch {
		case event.Failed():
			failed = event
			p.Failures++
		case len(event.Conflicts) > 0:
			failed = event
		case event.Verify != nil:
			failed = store.Event{}
			p.Failures = 0
		case event.Verdict != "":
			p.Findings = event.Findings
		}
	}
	ran, err := w.Output(ctx, verify)
	if err != nil {
		return err
	}
	p.SHA = verify.SHA
	p.Branch = verify.Branch
	p.Worktree = ran.Dir
	if failed.ID == "" {
		return nil
	}
	output, err := w.Output(ctx, failed)
	p.Failure = &Failure{Note: failed.Note, Output: output.Text}
	if failed.Proof != nil {
		p.Failure.Refused = failed.Proof.Refused
	}
	if failed.Verify != nil {
		p.Failure.Command = failed.Verify.Command
		p.Failure.Exit = failed.Verify.Exit
	}
	return err
}

// briefOf returns the package's brief as it passed the gate or, if this clone never had that text, as its file is.
func briefOf(ctx context.Context, w *workspace.Workspace, pkg store.Package) (string, error) {
	text, err := w.Store.Text(ctx, pkg.Digest)
	if errors.Is(err, store.ErrNotFound) {
		brief, _ := w.Files(pkg.Change).ReadBrief(pkg.ID)
		return brief.Text, nil
	}
	return text, err
}
