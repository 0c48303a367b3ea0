package view

import (
	"context"
	"slices"
	"strings"

	"dotclaude/internal/proof"
	"dotclaude/internal/proof/check"
	"dotclaude/internal/proof/testreport"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

// Test is a test of a requirement, with what a verify saw of it. It has no name where a verify bound none, and no
// Before where no verify bound it to this wording, as when a person wrote it into the living proofs.
type Test struct {
	store.Binding
	// Problem is what the last check had against it, and Flaky says that it passed there in one run of two.
	Problem *check.Problem
	Flaky   bool
}

// TestsOf returns the tests that a verify bound.
func TestsOf(bindings []store.Binding) []Test {
	return lists.Map(bindings, func(binding store.Binding) Test { return Test{Binding: binding} })
}

// Weak reports whether it counts for the requirement without having been seen to fail before the work.
func (t Test) Weak() bool {
	return t.Before != store.BeforeFailed && t.Before != store.BeforeUntested && t.Before != store.BeforeDeferred
}

// Seen says what it did before and after the work, without its name. The test may have been edited since, so the
// words say when that was seen.
func (t Test) Seen() string {
	if t.Before == "" {
		return "no verify ran it for this text, with the work and without"
	}
	seen := proof.DescribeBinding(store.Binding{Before: t.Before, Kept: t.Kept})
	if t.Before == store.BeforeUntested || t.Before == store.BeforeDeferred {
		return seen
	}
	return "at its verify: " + seen
}

// OnlyWeak reports whether there is evidence among the tests, and all of it is weak.
func OnlyWeak(tests []Test) bool {
	isStrong := func(t Test) bool { return t.Before == store.BeforeFailed }
	return slices.ContainsFunc(tests, Test.Weak) && !slices.ContainsFunc(tests, isStrong)
}

// Caveat says in a few words what a proof leaves to the reviewer: its doubts, and the requirements that have only weak
// evidence. It is empty if there is neither.
func Caveat(shown store.Proof) string {
	var parts []string
	if len(shown.Doubts) > 0 {
		parts = append(parts, phrase.Count(len(shown.Doubts), "doubt"))
	}
	var ids []string
	bound := map[string][]store.Binding{}
	for _, binding := range shown.Bindings {
		if bound[binding.Requirement] == nil {
			ids = append(ids, binding.Requirement)
		}
		bound[binding.Requirement] = append(bound[binding.Requirement], binding)
	}
	weak := lists.Filter(ids, func(id string) bool { return id != "" && OnlyWeak(TestsOf(bound[id])) })
	if len(weak) > 0 {
		parts = append(parts, "weak evidence for "+phrase.List(weak))
	}
	return strings.Join(parts, " and ")
}

// Proved is a living requirement with the evidence for each of its tests.
type Proved struct {
	Checked
	Tests []Test
}

// ReadProved looks up what the verifies of done packages saw of a living requirement's tests.
func ReadProved(ctx context.Context, w *workspace.Workspace, checked Checked) (Proved, error) {
	proved := Proved{Checked: checked}
	if len(checked.TestNames) == 0 {
		return proved, nil
	}
	bound, err := w.Store.Bindings(ctx, checked.Requirement)
	if err != nil {
		return Proved{}, err
	}
	for _, name := range checked.TestNames {
		means := func(id string) bool { return testreport.CanMean(name, id) }
		test := Test{Binding: bindingOf(name, bound)}
		if checked.IsCurrent() {
			problem, found := lists.Find(checked.Last.Problems, func(p check.Problem) bool { return means(p.Test) })
			if found {
				test.Problem = &problem
			}
			test.Flaky = slices.ContainsFunc(checked.Last.Flaky, means)
		}
		proved.Tests = append(proved.Tests, test)
	}
	return proved, nil
}

// bindingOf returns the binding in which the test failed before, or else its first. A short name that fits several
// tests gets the evidence of none.
func bindingOf(name string, bound []store.Binding) store.Binding {
	own := lists.Filter(bound, func(b store.Binding) bool { return b.Test == name })
	if len(own) == 0 {
		own = lists.Filter(bound, func(b store.Binding) bool { return testreport.CanMean(name, b.Test) })
	}
	if len(own) == 0 || slices.ContainsFunc(own, func(b store.Binding) bool { return b.Test != own[0].Test }) {
		return store.Binding{Test: name}
	}
	if failed, found := lists.Find(own, func(b store.Binding) bool { return b.Before == store.BeforeFailed }); found {
		return failed
	}
	return own[0]
}
