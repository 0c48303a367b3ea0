package view

import (
	"context"
	"slices"

	"dotclaude/internal/project"
	"dotclaude/internal/proof/check"
	"dotclaude/internal/spec/bindings"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/view/steps"
	"dotclaude/store"
)

// Unchecked is the status of a requirement that no check has judged with its present wording, tests and settings.
const Unchecked check.Status = "unchecked"

// Checks is what the main checkout's living proofs and its last `spec check` say.
type Checks struct {
	// Faults are those of the living proofs, which may hide tests, and of config.yaml. A check refuses to run with any.
	Faults []textfile.Fault
	// Failure is set if the newest check had the present settings and told nothing, so that all answers are earlier.
	Failure *check.Failure

	tests   bindings.Set
	answers map[string]check.Answer
	head    string
	config  project.Config
	// settings is the digest of config.
	settings string
}

// ReadChecks reads them. It runs no test.
func ReadChecks(ctx context.Context, p *project.Project) Checks {
	return checksWith(ctx, p, check.ReadLast(p))
}

func checksWith(ctx context.Context, p *project.Project, last check.Last) Checks {
	checks := Checks{answers: last.Answers}
	checks.tests, checks.Faults = bindings.ReadLiving(p.Main)
	config, faults, err := project.ReadConfig(p.Main)
	if err != nil {
		faults = []textfile.Fault{{File: project.ConfigFile, Cause: err.Error()}}
	}
	checks.Faults = append(checks.Faults, faults...)
	checks.config, checks.settings = config, check.SettingsOf(config)
	if last.Failure != nil && last.Failure.Settings == checks.settings {
		checks.Failure = last.Failure
	}
	if len(last.Answers) > 0 {
		head, _ := git.In(p.Main).Head(ctx) // without it, nothing is said of HEAD
		checks.head = head.Commit
	}
	return checks
}

// Checked is a living requirement with its state at the last check.
type Checked struct {
	store.Requirement
	// TestNames are its tests as the living proofs have them.
	TestNames []string
	Status    check.Status
	// Last is the last answer for it, if it has tests and there is one. See IsCurrent.
	Last *check.Answer
	// HeadMoved says that HEAD is no longer the commit of Last.
	HeadMoved bool
	// OtherSettings says that Last is from a check with other settings than config.yaml has now.
	OtherSettings bool
	// ProofOff says that no check can run, since `proof.tests` is not set.
	ProofOff bool
}

// Of returns the state of a living requirement.
func (c Checks) Of(r store.Requirement) Checked {
	checked := Checked{Requirement: r, TestNames: c.tests[r.ID()], Status: Unchecked}
	checked.ProofOff = c.config.Proof.Tests == ""
	if len(checked.TestNames) == 0 {
		checked.Status = check.Untested
		return checked
	}
	answer, found := c.answers[r.ID()]
	if !found {
		return checked
	}
	checked.Last = &answer
	checked.HeadMoved = c.head != "" && c.head != answer.Commit
	checked.OtherSettings = answer.Settings != c.settings
	if !checked.OtherSettings && answer.IsFor(r.Digest, checked.TestNames) {
		checked.Status = answer.Status
	}
	return checked
}

// IsCurrent reports whether Last is about the requirement's present wording, tests and settings.
func (c Checked) IsCurrent() bool { return c.Last != nil && c.Status != Unchecked }

// Exempt returns the reason that its text gives for having no test.
func (c Checked) Exempt() string { return specfile.Untested(c.Text) }

// Tally counts living requirements by their status.
type Tally struct {
	Total    int
	ByStatus map[check.Status]int
	// Newest is the newest check behind the counts, if there is one. Mixed says that others tested other commits.
	Newest           *check.Stamp
	Mixed, HeadMoved bool
	// ProofOff is as in [Checked].
	ProofOff bool
}

// TallyOf counts them.
func TallyOf(requirements []Checked) Tally {
	tally := Tally{Total: len(requirements), ByStatus: map[check.Status]int{}}
	for _, r := range requirements {
		tally.ByStatus[r.Status]++
		tally.ProofOff = r.ProofOff
		if !r.IsCurrent() {
			continue
		}
		if tally.Newest != nil && tally.Newest.Commit != r.Last.Commit {
			tally.Mixed = true
		}
		if tally.Newest == nil || r.Last.At.After(tally.Newest.At) {
			tally.Newest = &r.Last.Stamp
			tally.HeadMoved = r.HeadMoved
		}
	}
	return tally
}

// HasTests reports whether any of the requirements has a test.
func (t Tally) HasTests() bool { return t.ByStatus[check.Untested] < t.Total }

// Broken is a living requirement that the last check found broken or missing. It has a Last.
type Broken struct {
	Checked
	Step steps.Step
}

// ReadBroken returns the living requirements that need a person, the broken before the missing. If the last check
// found none, it reads no spec.
func ReadBroken(ctx context.Context, p *project.Project) []Broken {
	last := check.ReadLast(p)
	var failed []store.Requirement
	for id, answer := range last.Answers {
		if number, ok := specfile.Number(id); ok && answer.Status != check.Holds {
			failed = append(failed, store.Requirement{Number: number})
		}
	}
	if len(failed) == 0 {
		return nil
	}
	checks := checksWith(ctx, p, last)
	var broken, missing []Broken
	for _, r := range lists.Map(specfile.ReadLivingFor(p.Main, failed).Requirements, checks.Of) {
		switch r.Status {
		case check.Broken:
			broken = append(broken, Broken{Checked: r, Step: steps.OfBroken(r.Requirement, checks.Faults)})
		case check.Missing:
			missing = append(missing, Broken{Checked: r, Step: steps.OfMissing(r.Requirement, checks.Faults)})
		default:
		}
	}
	return slices.Concat(broken, missing)
}
