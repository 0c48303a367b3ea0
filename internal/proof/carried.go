package proof

import (
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// This file carries over the tests that a requirement had before it was reworded, or its package reopened.

// keep takes over what the package showed before it was reopened, while those tests pass. If the new work renames or
// removes some, those that are left or are named in their place will do, but the reviewer is asked.
func (j *judge) keep(s *showing) {
	var standing []store.Binding
	var lost []string
	for _, binding := range s.Kept {
		switch {
		case binding.Before == store.BeforeAdopted && j.Type != store.TypeAdopt:
			return
		case binding.Test == "" && j.verdict.NoReport && j.second.Exit == 0, j.passes(binding.Test):
			standing = append(standing, binding)
		case j.passedAtBase(binding.Test):
			lost = append(lost, binding.Test)
		default:
			return // it went with the earlier work, as by a revert
		}
	}
	named, _ := j.resolve(j.named(s.ID))
	if len(standing) == 0 && (len(lost) == 0 || len(named) == 0) {
		return
	}
	for _, binding := range standing {
		s.bind(binding.Test, binding.Before, true)
	}
	if len(lost) > 0 {
		j.replaced[s.ID] = append(j.replaced[s.ID], lost...)
	}
	s.shown = true
}

// keepOld leaves a reworded requirement those of its tests that still pass. If that is all of them they will do, but
// the reviewer is asked.
func (j *judge) keepOld(s *showing) {
	old := idsOf(j.standingTests(s.Old))
	passing := lists.Filter(old, j.passes)
	for _, id := range passing {
		s.bind(id, store.BeforePassed, false)
	}
	needsThem := !s.shown && !s.Untested && !s.Shared && j.Type != store.TypeAdopt
	if needsThem && len(old) > 0 && len(passing) == len(old) {
		s.shown = true
		j.doubt(store.DoubtReworded, []string{s.ID}, old,
			"it was reworded, its old tests still pass, and no test failed without the work")
	}
}
