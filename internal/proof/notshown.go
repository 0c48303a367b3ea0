package proof

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"dotclaude/internal/proof/testreport"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// refuseNotShown says what is missing for a requirement or a fix, and what would do.
func (j *judge) refuseNotShown(ctx context.Context, s *showing) error {
	subject := cmp.Or(s.ID, "the fix")
	if j.runsNoTest() {
		const message = "nothing can show %s: `%s` fails with exit %d in the scratch checkout, and reports no test"
		j.refuseSetup(fmt.Sprintf(message, subject, j.Command, j.after.Exit))
		j.verdict.Output = j.after.Output
		return nil
	}
	why, fix, err := j.whyNotShown(ctx, s)
	if err != nil {
		return err
	}
	const shown = 3
	why = slices.Concat(s.problems[:min(len(s.problems), shown)], why)
	j.refuse(store.CodeNotShown, fmt.Sprintf("no test shows %s: %s", subject, strings.Join(why, "; ")), fix)
	return nil
}

func (j *judge) whyNotShown(ctx context.Context, s *showing) (why []string, fix string, err error) {
	const write = "write a test that fails without the work and passes with it"
	if j.Type == store.TypeAdopt {
		if len(s.problems) == 0 {
			why = []string{"none that passes without the package's code is named for it"}
		}
		if nearest := j.nearestPassing(j.named(s.ID)); len(nearest) > 0 {
			why = append(why, "the tests that pass, nearest name first, are "+list(nearest))
		}
		return why, fmt.Sprintf("name tests that pass in the change's proofs.yaml, as `%s: [<test>, ...]`", s.ID), nil
	}
	before, err := j.runs.get(ctx, j.Sides.Before)
	if err != nil {
		return nil, "", err
	}
	if before.Fault != "" && !before.Unprepared {
		return []string{"the run without the work gave no result: " + before.Fault},
			"make the new tests fail there in the usual way, and commit", nil
	}
	if j.verdict.NoReport {
		why = []string{"the command gives no report, and does not fail without the work"}
		return why, write + ", and commit it", nil
	}
	qualifying, err := j.qualifying(ctx)
	if err != nil {
		return nil, "", err
	}
	taken := j.testsOfOthers(s.ID)
	all := slices.Concat(
		qualifying[store.BeforeFailed], qualifying[store.BeforeDidNotBuild], qualifying[store.BeforeInSource])
	candidates := idsOf(slices.DeleteFunc(all, func(test testreport.Test) bool { return slices.Contains(taken, test) }))
	trailer := fmt.Sprintf("the line `Proves: %s <test>`", s.ID)
	switch {
	case s.unreached:
		return nil, "make the test that ends the run early fail in the usual way, with no panic or exit, " +
			"or move this one to another package or file, and commit", nil
	case s.ID == "" && len(candidates) > 0:
		why = []string{list(candidates) + " could not run without the work, and a fix needs a test that ran and failed"}
		return why, "write a test that reproduces the bug through code that was there already, and commit it", nil
	case len(candidates) > 0:
		if len(s.problems) == 0 {
			why = []string{"none is named for it"}
		}
		why = append(why, "the tests that qualify are "+list(candidates))
		return why, "name its test in a commit, which may be empty, with " + trailer + "; if it has none, " + write, nil
	case len(s.problems) == 0:
		why = []string{j.whyNoneQualifies(before)}
	}
	if s.ID == "" || j.isSole(s.Requirement) {
		return why, write + ", and commit it", nil
	}
	return why, write + ", and commit it with " + trailer, nil
}

func (j *judge) whyNoneQualifies(before Result) string {
	added := lists.Filter(j.after.Tests(), j.isNew)
	with := func(matches func(testreport.Test) bool) []string { return idsOf(lists.Filter(added, matches)) }
	flaky := with(func(t testreport.Test) bool { return j.flaky[t.ID] })
	skipped := with(func(t testreport.Test) bool { return t.Outcome == testreport.Skipped })
	passing := with(func(t testreport.Test) bool { return before.Outcome(t.ID) == testreport.Passed })
	switch {
	case len(j.after.Tests()) == 0:
		return fmt.Sprintf("`%s` ran no test", j.Command)
	case len(flaky) > 0:
		return list(flaky) + " gave two results for the same code"
	case len(passing) > 0:
		return list(passing) + " passes without the work too"
	case len(skipped) > 0:
		return list(skipped) + " is skipped"
	case len(added) > 0:
		return list(idsOf(added)) + " was not seen to fail without the work: the run never reached it, or skipped it"
	}
	return "the work adds no test that runs, and none of the others failed without it"
}

// nearestPassing returns the ids of the passing tests. Those come first that share most words with the names that
// match no test. It is empty if each name matches, and so none has to be looked up.
func (j *judge) nearestPassing(names []string) []string {
	unknown := lists.Filter(names, func(name string) bool { return len(j.after.Find(name)) == 0 })
	if len(names) > 0 && len(unknown) == 0 {
		return nil
	}
	wanted := strings.FieldsFunc(strings.ToLower(strings.Join(unknown, " ")), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	ids := lists.Filter(idsOf(j.after.Tests()), j.passes)
	likeness := map[string]int{}
	for _, id := range ids {
		lower := strings.ToLower(id)
		for _, word := range wanted {
			if strings.Contains(lower, word) {
				likeness[id] += len(word) // a long word says more than "a" does
			}
		}
	}
	slices.SortStableFunc(ids, func(a, b string) int { return likeness[b] - likeness[a] })
	return ids
}
