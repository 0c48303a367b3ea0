package proof

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"dotclaude/internal/proof/testreport"
)

// This file finds the tests that commits and proofs.yaml name.

func (j *judge) named(requirement string) []string {
	return slices.Concat(j.Trailers[requirement], j.Listed[requirement])
}

func (j *judge) namedRequirements() []string {
	ids := slices.Concat(slices.Collect(maps.Keys(j.Trailers)), slices.Collect(maps.Keys(j.Listed)))
	return slices.Compact(sortedIDs(slices.Values(ids)))
}

// namedTests returns the ids of the tests that are named for the package's requirements.
func (j *judge) namedTests() []string {
	var ids []string
	for _, requirement := range j.Requirements {
		for _, name := range j.named(requirement.ID) {
			ids = append(ids, idsOf(j.after.Find(name))...)
		}
	}
	return ids
}

// testsOfOthers returns the tests that are named for other requirements. A fix's own test may be any.
func (j *judge) testsOfOthers(requirement string) []testreport.Test {
	var taken []testreport.Test
	for _, id := range j.namedRequirements() {
		if requirement != "" && id != requirement {
			tests, _ := j.resolve(j.named(id))
			taken = append(taken, tests...)
		}
	}
	return taken
}

// resolve returns the named tests that pass with the work, each once, and says what is wrong with the other names.
func (j *judge) resolve(names []string) (tests []testreport.Test, problems []string) {
	for _, name := range names {
		found := j.after.Find(name)
		if bare := strings.Trim(name, "\"'`“”‘’"); len(found) == 0 && bare != name {
			found = j.after.Find(bare)
		}
		switch {
		case len(found) == 0:
			problems = append(problems, fmt.Sprintf("no test that ran is called %q", name))
		case len(found) > 1:
			problems = append(problems, fmt.Sprintf("%q can mean %s", name, list(idsOf(found))))
		case found[0].Outcome == testreport.Skipped:
			problems = append(problems, found[0].ID+" is skipped")
		case j.flaky[found[0].ID]:
			problems = append(problems, found[0].ID+" failed in one run of two with the work")
		case found[0].Outcome == testreport.Failed:
			problems = append(problems, found[0].ID+" fails with the work")
		case !slices.Contains(tests, found[0]):
			tests = append(tests, found[0])
		}
	}
	return tests, problems
}

func (j *judge) warnOfProblems(requirement string, problems []string) {
	for _, problem := range problems {
		j.warn("of the tests named for %s, %s", requirement, problem)
	}
}
