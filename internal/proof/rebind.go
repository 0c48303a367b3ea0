package proof

import (
	"context"
	"slices"

	"dotclaude/internal/proof/testreport"
	"dotclaude/store"
)

// This file changes the bindings of requirements that are not the package's own.

// bindToOthers adds the tests that the work names to the living and delivered requirements that it names them for.
func (j *judge) bindToOthers(ctx context.Context) error {
	for _, id := range j.namedRequirements() {
		digest, isLiving := j.Living(id)
		isOwn := slices.ContainsFunc(j.Requirements, func(r Requirement) bool { return r.ID == id })
		if isOwn || !isLiving {
			continue
		}
		if j.verdict.NoReport {
			j.warn("no test is bound to %s, because `%s` gives no report", id, j.Command)
			continue
		}
		_, problems := j.resolve(j.Trailers[id])
		j.warnOfProblems(id, problems)
		for _, test := range j.replacements(Guard{ID: id}) {
			if j.guards(id, test.ID) && len(j.replaced[id]) == 0 {
				continue
			}
			before, err := j.before(ctx, test)
			if err != nil {
				return err
			}
			j.verdict.Bindings = append(j.verdict.Bindings, store.Binding{
				Requirement: id, Digest: digest, Test: test.ID, Before: before, Replaces: j.replacedNames(id),
			})
		}
	}
	return nil
}

// pinShortNames gives a living requirement its test's id, where the work adds another test with that short name.
func (j *judge) pinShortNames() {
	for _, guard := range j.enforcedGuards() {
		for _, name := range guard.Tests {
			meant := j.base.Find(name)
			if len(meant) != 1 || meant[0].ID == name || !j.passes(meant[0].ID) || len(j.after.Find(name)) < 2 {
				continue
			}
			digest, _ := j.Living(guard.ID)
			j.verdict.Bindings = append(j.verdict.Bindings, store.Binding{
				Requirement: guard.ID, Digest: digest, Test: meant[0].ID, Before: store.BeforePassed,
				Replaces: []string{name},
			})
		}
	}
}

// replacedNames returns a requirement's lost tests under the names that it has for them.
func (j *judge) replacedNames(requirement string) []string {
	var names []string
	isLost := func(test testreport.Test) bool { return slices.Contains(j.replaced[requirement], test.ID) }
	for _, guard := range j.Guards {
		for _, name := range guard.Tests {
			if guard.ID == requirement && slices.ContainsFunc(j.standingTests([]string{name}), isLost) {
				names = append(names, name)
			}
		}
	}
	return names
}
