package proof

import (
	"context"
	"slices"

	"dotclaude/internal/proof/testreport"
	"dotclaude/store"
)

// This file says whether the package shows each of its requirements, and binds them to their tests.

// maxBound bounds the tests that a requirement is given without their being named.
const maxBound = 20

func (j *judge) show(ctx context.Context) error {
	for _, requirement := range j.Requirements {
		if err := j.showRequirement(ctx, requirement); err != nil {
			return err
		}
	}
	if err := j.bindToOthers(ctx); err != nil {
		return err
	}
	j.pinShortNames()
	for _, binding := range j.Kept {
		if j.passes(binding.Test) && !slices.Contains(j.boundTo(binding.Requirement), binding.Test) {
			binding.Kept = true
			j.verdict.Bindings = append(j.verdict.Bindings, binding)
		}
	}
	if j.Fix != nil {
		return j.showFix(ctx, *j.Fix)
	}
	return nil
}

// showing is what has been found for one requirement.
type showing struct {
	Requirement
	bindings []store.Binding
	shown    bool
	// problems say why a name or a test does not count.
	problems []string
	// unreached says that the run without the work ended before a named test.
	unreached bool
}

// bind adds a test, unless the requirement has it.
func (s *showing) bind(test string, before store.Before, kept bool) {
	if test == "" || !slices.ContainsFunc(s.bindings, func(b store.Binding) bool { return b.Test == test }) {
		binding := store.Binding{Requirement: s.ID, Digest: s.Digest, Test: test, Before: before, Kept: kept}
		s.bindings = append(s.bindings, binding)
	}
}

func (j *judge) showRequirement(ctx context.Context, requirement Requirement) (err error) {
	s := &showing{Requirement: requirement}
	j.keep(s)
	switch {
	case j.verdict.NoReport:
		err = j.showByExitCode(ctx, s)
	case j.Type == store.TypeAdopt:
		err = j.showAdopted(ctx, s)
	case len(j.named(s.ID)) > 0:
		err = j.showByName(ctx, s)
	case j.isSole(requirement):
		err = j.showByAny(ctx, s, store.BeforeFailed, store.BeforeDidNotBuild, store.BeforeInSource)
	}
	if err != nil {
		return err
	}
	j.keepOld(s)
	if s.Untested && !s.shown {
		s.bind("", store.BeforeUntested, false)
		s.shown = true
	}
	return j.conclude(ctx, s)
}

// isSole reports whether a requirement is the only one that the package's tests can be for.
func (j *judge) isSole(requirement Requirement) bool {
	isRival := func(other Requirement) bool { return other.ID != requirement.ID && !other.Untested }
	return !requirement.Untested && !slices.ContainsFunc(j.Requirements, isRival)
}

func (j *judge) showByExitCode(ctx context.Context, s *showing) error {
	if s.shown || s.Untested || j.second.Exit != 0 {
		return nil
	}
	failed, err := j.confirmed(ctx, j.Sides.Before, func(r Result) bool {
		return r.Exit != 0 && (r.Fault == "" || r.Unprepared)
	})
	switch {
	case err != nil:
		return err
	case j.Type == store.TypeAdopt && !failed:
		s.bind("", store.BeforeAdopted, false)
	case j.Type != store.TypeAdopt && failed:
		s.bind("", store.BeforeExitCode, false)
	default:
		return nil
	}
	s.shown = true
	return nil
}

// showAdopted takes the named tests, if each passes with whatever the package committed and without its code.
func (j *judge) showAdopted(ctx context.Context, s *showing) error {
	var tests []testreport.Test
	tests, s.problems = j.resolve(j.named(s.ID))
	// A commit's message stays, so only a wrong name in proofs.yaml counts against it.
	_, wrong := j.resolve(j.Listed[s.ID])
	for _, test := range tests {
		before, err := j.before(ctx, test)
		if err != nil {
			return err
		}
		if before == store.BeforeFailed || before == store.BeforeDidNotBuild {
			problem := test.ID + " passes only with the package's code, and an adoption records what is there already"
			s.problems = append(s.problems, problem)
			wrong = append(wrong, problem)
		}
		s.bind(test.ID, store.BeforeAdopted, false)
	}
	s.shown = len(wrong) == 0 && (s.shown || len(tests) > 0)
	return nil
}

func (j *judge) showByName(ctx context.Context, s *showing) error {
	var tests []testreport.Test
	tests, s.problems = j.resolve(j.named(s.ID))
	var old, unfailing []string
	for _, test := range tests {
		if slices.ContainsFunc(s.bindings, func(b store.Binding) bool { return b.Test == test.ID }) {
			continue
		}
		before, err := j.before(ctx, test)
		if err != nil {
			return err
		}
		s.bind(test.ID, before, false)
		s.shown = s.shown || before != store.BeforePassed
		if before == store.BeforePassed {
			unfailing = append(unfailing, test.ID)
		} else if before == store.BeforeDidNotBuild && !j.isNew(test) {
			old = append(old, test.ID)
		}
	}
	if len(old) > 0 {
		j.doubt(store.DoubtOldTest, []string{s.ID}, old,
			"a test that is named for it was there already, and without the work it only did not build")
	}
	if s.shown || len(unfailing) == 0 {
		return nil
	}
	before, err := j.runs.get(ctx, j.Sides.Before)
	if err != nil {
		return err
	}
	ran := func(id string) bool { return before.Outcome(id) != testreport.NotRun }
	s.unreached = before.Exit != 0 && before.Fault == "" && !slices.ContainsFunc(unfailing, ran)
	if s.unreached {
		s.problems = append(s.problems, "without the work, the run never reached "+list(unfailing))
	} else {
		s.problems = append(s.problems, list(unfailing)+" did not fail without the work")
	}
	return nil
}

// showByAny binds the tests that qualify in one of the ways, and that are named for no other requirement.
func (j *judge) showByAny(ctx context.Context, s *showing, ways ...store.Before) error {
	qualifying, err := j.qualifying(ctx)
	if err != nil {
		return err
	}
	taken := j.testsOfOthers(s.ID)
	for _, way := range ways {
		for _, test := range qualifying[way] {
			if len(s.bindings) < maxBound && !slices.Contains(taken, test) {
				s.bind(test.ID, way, false)
				s.shown = true
			}
		}
	}
	return nil
}

// showFix asks for a test that ran and failed. One that only did not build reproduces no bug.
func (j *judge) showFix(ctx context.Context, fix Requirement) (err error) {
	if slices.ContainsFunc(j.verdict.Bindings, showsFix) {
		return nil
	}
	s := &showing{Requirement: fix}
	j.keep(s)
	if j.verdict.NoReport {
		err = j.showByExitCode(ctx, s)
	} else {
		err = j.showByAny(ctx, s, store.BeforeFailed)
	}
	if err != nil {
		return err
	}
	return j.conclude(ctx, s)
}

// showsFix reports whether a binding is all that a fix needs.
func showsFix(b store.Binding) bool {
	return b.Before == store.BeforeFailed || b.Before == store.BeforeExitCode
}

// conclude records what was found for a requirement, or refuses the work for it.
func (j *judge) conclude(ctx context.Context, s *showing) error {
	if !s.shown && !s.Shared {
		return j.refuseNotShown(ctx, s)
	}
	j.warnOfProblems(s.ID, s.problems)
	replaces := j.replacedNames(s.ID)
	if !s.shown && len(replaces) == 0 {
		s.bindings = nil
	}
	for i := range s.bindings {
		s.bindings[i].Replaces = replaces
	}
	if !s.shown {
		s.bind("", store.BeforeDeferred, false)
	}
	j.verdict.Bindings = append(j.verdict.Bindings, s.bindings...)
	return nil
}
