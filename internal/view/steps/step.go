// Package steps is the one place that says what to do next, for a change and for each of its open packages.
// The CLI, the hooks, the handoff and the board all render its Step, and a refusal takes its cure from it.
//
// A step asks the same checks as the move that it names. So its command is accepted, unless its kind is Fix, Decide or
// Wait, which say that something comes first.
package steps

import (
	"strings"

	"dotclaude/store"
)

// Kind is what a step asks for.
type Kind string

// The kinds.
const (
	// Specify takes the change's files through the gate. It has no command while they still need writing.
	Specify Kind = "specify"
	// Plan is Specify for a large change that has its requirements.
	Plan Kind = "plan"
	// Implement claims the package.
	Implement Kind = "implement"
	// Fix is work that must come first. The command follows it.
	Fix Kind = "fix"
	// Decide is a person's choice. The command is the usual one.
	Decide Kind = "decide"
	// Verify runs the package's command.
	Verify Kind = "verify"
	// Review has no command, but the two verdicts as its choices.
	Review Kind = "review"
	// Merge merges the approved package.
	Merge Kind = "merge"
	// Accept closes the change's work.
	Accept Kind = "accept"
	// Archive writes the change into the living specs.
	Archive Kind = "archive"
	// Sync takes in the events that git brought.
	Sync Kind = "sync"
	// Wait is for another package, another clone, an agent, or a verify or merge that is running. It has no command.
	Wait Kind = "wait"
)

// Kinds lists the kinds, with what is nearest to done first.
func Kinds() []Kind {
	return []Kind{Sync, Specify, Plan, Archive, Accept, Merge, Review, Verify, Decide, Fix, Implement, Wait}
}

// Step is what to do next with a change or a package.
type Step struct {
	// Package is empty for the change's own step.
	Package string `json:"package"`
	Kind    Kind   `json:"kind"`
	// Reason says why and, for Fix, what to mend and where.
	Reason  string `json:"reason"`
	Command string `json:"command,omitempty"`
	// Choices are the commands between which a review or a decision picks.
	Choices []string `json:"choices,omitempty"`
	// Worktree is the linked worktree that has the package's work, if one does.
	Worktree string `json:"worktree,omitempty"`

	// Rework says that a change to the package's work, which an agent can make, is what must come first.
	Rework bool `json:"-"`
	// Retry is the move that failed for a fault outside the work. Nothing shows when that is mended but to try again.
	Retry store.Move `json:"-"`
	// Instead is a command with which a person can spare the work that Rework asks for.
	Instead string `json:"-"`
	// Busy says that a Wait is for an agent or a process, and so ends by itself.
	Busy bool `json:"-"`
	// Elsewhere says that a Wait is for work that another clone has under way.
	Elsewhere bool `json:"-"`
	// Unbegun says that a Plan has no brief yet, and that the gate has nothing else against it.
	Unbegun bool `json:"-"`
	// Obstacle is the code of the refusal that the step answers, if it answers one.
	Obstacle store.Code `json:"-"`

	// line replaces the command in Line, where that alone would mislead.
	line string
	// first is what must be done before the command, where Line is the command alone.
	first string
	// gate is the command of a Specify or a Plan that has none yet, because its gate would refuse.
	gate string
	// barred is the one of the Choices that would be refused to whoever reads the step, and is for someone else.
	barred string
	// unchecked says that the gate of the command could not be asked.
	unchecked bool
	// awaits names the package that a Wait is for, such as login/P1.
	awaits string
}

// Runnable reports whether the step has a command with nothing to come before it.
func (s Step) Runnable() bool { return s.Command != "" && s.Kind != Fix && s.Kind != Decide }

// Awaited names the package that a Wait is for, if it is for one.
func (s Step) Awaited() string { return s.awaits }

// Line returns the step as one line for a person: the command, or what has to come before it.
func (s Step) Line() string {
	switch {
	case s.line != "":
		return s.line
	case s.Command != "":
		return s.Command
	}
	return string(s.Kind) + ": " + s.Reason
}

// Preface returns a line to print above Line, where that is a command which a reader cannot take at its word or would
// not expect. Otherwise it is empty.
func (s Step) Preface() string {
	switch {
	case s.first != "":
		return "First: " + s.first
	case s.needsReason():
		return "Why: " + s.Reason
	}
	return ""
}

// Sentence is Line for a reader who sees nothing else of the step, and may know nothing of the change.
func (s Step) Sentence() string {
	switch {
	case s.first != "":
		return s.first + thenRun + s.Line()
	case s.Kind == Decide && len(s.Choices) > 0:
		return s.Reason + "; run: " + strings.Join(s.Choices, " or: ")
	case s.needsReason(), s.Kind == Decide && s.Command != "":
		return s.Reason + "; run: " + s.Command
	}
	return s.Line()
}

func (s Step) needsReason() bool {
	return s.Runnable() && (s.Kind == Specify || s.Kind == Plan || s.unchecked)
}

const thenRun = ", then run: "

// mend returns the step that says what to mend before the command can do any good.
func mend(what, command string) Step {
	return Step{Kind: Fix, Reason: what, Command: command, line: what + thenRun + command}
}

// rework is mend for a fault in the package's own work.
func rework(what, command string) Step {
	step := mend(what, command)
	step.Rework = true
	return step
}

// cure returns the step for a refusal that stands in the way of the command. If one dotclaude command cures the
// refusal, that is the step's command instead.
func cure(reason store.Refusal, command string) Step {
	fix := reason.Fix
	if strings.HasPrefix(fix, "dotclaude ") {
		command = fix
	}
	if strings.HasPrefix(fix, "dotclaude ") || strings.HasPrefix(fix, "git ") {
		fix = "run: " + fix
	}
	what := reason.Message + "; " + fix
	return Step{Kind: Fix, Reason: what, Command: command, Obstacle: store.Code(reason.Code), line: what}
}

// withoutGate returns the step with the caveat that its command may be refused.
func (s Step) withoutGate() Step {
	s.Reason += "; the store is busy or read-only, so the gate was not asked and may refuse"
	s.unchecked = true
	return s
}
