package view

import (
	"fmt"
	"slices"
	"strings"

	"dotclaude/internal/proof"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// Evidence is what is known of a package's work besides the exit code of its verify command.
type Evidence struct {
	// Proof is that of the verify behind the package's state.
	Proof *store.Proof `json:"proof,omitempty"`
	// Revised has the verify commands that failed on the work and were then replaced.
	Revised []RevisedCommand `json:"revised_verify,omitempty"`

	awaitsReview bool
}

// RevisedCommand is a verify command that failed, and the one that stands in its place now.
type RevisedCommand struct {
	Failed string `json:"failed"`
	Now    string `json:"now"`
}

// Line words it.
func (c RevisedCommand) Line() string {
	return fmt.Sprintf("the verify command `%s` failed, and was then revised to `%s`", c.Failed, c.Now)
}

// Lines words the evidence, one fact to a line.
func (e Evidence) Lines() []string {
	var lines []string
	switch {
	case e.Proof == nil:
	case e.awaitsReview:
		lines = proof.DescribeForReview(*e.Proof)
	default:
		lines = proof.Describe(*e.Proof)
	}
	return append(lines, lists.Map(e.Revised, RevisedCommand.Line)...)
}

// EvidenceOf gathers it from the package's events and its change's own. Any others are passed over.
func EvidenceOf(pkg store.Package, events []store.Event) Evidence {
	matters := func(e store.Event) bool { return e.Package == "" || strings.EqualFold(e.Package, pkg.ID) }
	events = lists.Filter(events, matters)
	evidence := Evidence{awaitsReview: pkg.In(store.StateVerified)}
	if proofs := store.Proofs(events); len(proofs) > 0 {
		evidence.Proof = &proofs[0].Proof
	}
	if !slices.ContainsFunc(events, store.Event.Failed) {
		return evidence
	}
	// A failure may also be that of `prepare`, or of the change's command at a merge.
	successors := map[string]string{}
	for _, event := range events {
		if event.Spec != nil && event.Spec.Verify != "" {
			successors[event.Spec.Verify] = pkg.Change.Verify
		}
	}
	for _, event := range store.Lineage(events, pkg.ID) {
		if event.Brief != nil {
			successors[event.Brief.Verify] = pkg.Verify
		}
		if !event.Failed() || event.Proof != nil {
			continue
		}
		revised := RevisedCommand{Failed: event.Verify.Command, Now: successors[event.Verify.Command]}
		if revised.Now != "" && revised.Now != revised.Failed && !slices.Contains(evidence.Revised, revised) {
			evidence.Revised = append(evidence.Revised, revised)
		}
	}
	return evidence
}

// About returns the evidence with only the bindings and the doubts that bear on one requirement.
func (e Evidence) About(id string) Evidence {
	if e.Proof == nil {
		return e
	}
	about := *e.Proof
	about.Bindings = lists.Filter(about.Bindings, func(b store.Binding) bool { return b.Requirement == id })
	about.Doubts = lists.Filter(about.Doubts, func(d store.Doubt) bool {
		return len(d.Requirements) == 0 || slices.Contains(d.Requirements, id)
	})
	e.Proof = &about
	return e
}

// AboutWording is About, less the bindings that were made for another wording of the requirement.
func (e Evidence) AboutWording(r store.Requirement) Evidence {
	e = e.About(r.ID())
	if e.Proof != nil {
		e.Proof.Bindings = lists.Filter(e.Proof.Bindings, func(b store.Binding) bool { return b.Digest == r.Digest })
	}
	return e
}

// Tests returns those that the proof binds.
func (e Evidence) Tests() []Test {
	if e.Proof == nil {
		return nil
	}
	return TestsOf(e.Proof.Bindings)
}
