package flow

import (
	"slices"

	"dotclaude/internal/refusal"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// Result is what a move did to one subject. From is empty for what is new.
type Result struct {
	Command  store.Move  `json:"command"`
	Change   string      `json:"change"`
	Package  string      `json:"package,omitempty"`
	From     store.State `json:"from"`
	To       store.State `json:"to"`
	SHA      string      `json:"sha,omitempty"`
	Verify   *store.Run  `json:"verify,omitempty"`
	Verdict  string      `json:"verdict,omitempty"`
	Findings []string    `json:"findings,omitempty"`
	Decision string      `json:"decision,omitempty"`
	Note     string      `json:"note,omitempty"`
	// Independent is set for an approval, and Ground for one that was independent.
	Independent *bool        `json:"independent,omitempty"`
	Ground      store.Ground `json:"ground,omitempty"`
	// Proof is what the project's tests showed at a verify, or had against a merge.
	Proof *store.Proof `json:"proof,omitempty"`

	Branch    string   `json:"branch,omitempty"`
	Merged    string   `json:"merged,omitempty"`
	Conflicts []string `json:"conflicts,omitempty"`
	DryRun    bool     `json:"dry_run,omitempty"`
	// Packages are the moves that a revision brought with it.
	Packages []Result `json:"packages,omitempty"`
	// Files are those that it wrote. An archive and its reopen have them as Specs, with the change's new Folder.
	Files  []string `json:"files,omitempty"`
	Specs  []string `json:"specs,omitzero"`
	Folder string   `json:"folder,omitempty"`
	// ProofFiles are the living proofs that those wrote, and RemovedFiles the files that they left empty.
	ProofFiles   []string `json:"proof_files,omitempty"`
	RemovedFiles []string `json:"removed_files,omitempty"`
	// Undelivered lists the requirements that no done package satisfies.
	Undelivered []string `json:"undelivered,omitempty"`
	// Unproven lists the subjects whose history skipped a gate.
	Unproven []string `json:"unproven,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	// Refused is set for a failed verify or merge, which is both a move and a refusal.
	Refused []store.Refusal `json:"refused,omitempty"`

	// Move is that of the event, which a command may bring with its own, such as a revision.
	Move store.Move `json:"-"`
	// Transitions has one result for each change of state, in order. It is empty if nothing was recorded.
	Transitions []Result `json:"-"`
	// FailedOutput is the end of what a command printed that failed.
	FailedOutput string `json:"-"`
	// Next is the line of the next step, after a move that leaves files to be written.
	Next string `json:"-"`
}

func (m *move) resultOf(command store.Move, e store.Event) Result {
	return Result{
		Command: command, Change: m.change.ID, Package: e.Package, From: store.State(e.From), To: store.State(e.State),
		SHA: e.SHA, Verify: e.Verify, Verdict: e.Verdict, Findings: e.Findings, Decision: e.Decision, Note: e.Note,
		Independent: e.Independent, Ground: e.Ground, Move: store.Move(e.Move),
		Branch: e.Branch, Merged: e.Merged, Conflicts: e.Conflicts, Proof: e.Proof,
	}
}

func (m *move) transitions(command store.Move) []Result {
	return lists.Map(m.events, func(e store.Event) Result { return m.resultOf(command, e) })
}

// changeResult is all that a move of a change did.
func (m *move) changeResult(command store.Move) Result {
	state := store.State(m.change.State)
	result := Result{
		Command: command, Change: m.change.ID, From: state, To: state,
		Files: m.files, Warnings: m.warnings, Transitions: m.transitions(command),
	}
	if first, found := lists.Find(result.Transitions, func(r Result) bool { return r.Package == "" }); found {
		result.From = first.From
	}
	result.Packages = lists.Filter(result.Transitions, func(r Result) bool { return r.Package != "" })
	return result
}

// packageResult is a package's own move, which is the last event. err is what the move returned.
func (m *move) packageResult(command store.Move, err error) Result {
	var result Result
	if len(m.events) > 0 {
		result = m.resultOf(command, m.events[len(m.events)-1])
		for _, event := range m.events[:len(m.events)-1] {
			if event.Package == result.Package {
				// The revision that came with a claim is one transition with it.
				result.From = store.State(event.From)
			} else if event.Package != "" {
				result.Packages = append(result.Packages, m.resultOf(command, event))
			}
		}
		result.Transitions = append(slices.Clone(result.Packages), result)
		result.Refused = refusal.Reasons(err)
	}
	result.Warnings = m.warnings
	if !m.evidence.Passed() {
		result.FailedOutput = m.evidence.Output.Text
	}
	return result
}

// Edited is what the moves that rewrite files have in common.
type Edited struct {
	Command  string          `json:"command"`
	Change   string          `json:"change"`
	State    store.State     `json:"state"`
	Files    []string        `json:"files"`
	Warnings []string        `json:"warnings,omitempty"`
	Refused  []store.Refusal `json:"refused,omitempty"`
}

func (m *move) edited(command string) Edited {
	return Edited{
		Command: command, Change: m.change.ID, State: store.State(m.change.State),
		Files: append([]string{}, m.files...), Warnings: m.warnings,
	}
}
