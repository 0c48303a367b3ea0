package store

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"dotclaude/internal/sys/lists"
)

func packageID(index int) string { return fmt.Sprint("P", index) }

// plan takes the briefs through the gate of a new change, as P0, P1 and so on. It returns the reasons of a refusal.
func plan(t testing.TB, s *Store, briefs []Brief) (Change, []Refusal) {
	t.Helper()
	revision := Revision{Spec: Spec{Size: Medium, Verify: "true"}}
	for i, brief := range briefs {
		requirement := Requirement{Number: int64(i + 1), Capability: "a", Name: "Name", Digest: "digest"}
		brief.Verify = "true"
		brief.Satisfies = []string{requirement.ID()}
		revision.Spec.Requirements = append(revision.Spec.Requirements, requirement)
		revision.Briefs = append(revision.Briefs, Proposal{ID: packageID(i), Brief: brief})
	}
	change, _, err := s.Begin(t.Context(), "a", "", revision.Spec)
	must(t, err)
	_, err = s.Revise(t.Context(), change, revision)
	if refused, ok := errors.AsType[*Refused](err); ok {
		return change, refused.Reasons
	}
	must(t, err)
	change.State = Planned
	return change, nil
}

const modelSize = 5

// planModel answers the questions of the plan gate by comparing every pair of briefs.
type planModel struct {
	briefs []Brief
	// waits[i][j] says that brief i depends on brief j, directly or through others.
	waits [modelSize][modelSize]bool
}

func randomPlan(random *rand.Rand) *planModel {
	paths := []string{"a", "a/", "a/b", "a/b/c", "a/d", "ab", "e", "f", "g/h"}
	m := &planModel{}
	for i := range modelSize {
		brief := Brief{Wave: 1 + random.Int64N(2)}
		for range random.IntN(3) {
			brief.Owns = append(brief.Owns, paths[random.IntN(len(paths))])
		}
		for j := range modelSize {
			// Any dep is rare, and one on the brief before is common.
			m.waits[i][j] = random.IntN(14) == 0 || (j == i-1 && random.IntN(2) == 0)
			if m.waits[i][j] {
				brief.Deps = append(brief.Deps, strings.ToLower(packageID(j)))
			}
		}
		m.briefs = append(m.briefs, brief)
	}
	m.addIndirectWaits()
	return m
}

func (m *planModel) addIndirectWaits() {
	for via := range modelSize {
		for i := range modelSize {
			for j := range modelSize {
				if m.waits[i][via] && m.waits[via][j] {
					m.waits[i][j] = true
				}
			}
		}
	}
}

func sharePath(a, b Brief) bool {
	return slices.ContainsFunc(a.Owns, b.Claims) || slices.ContainsFunc(b.Owns, a.Claims)
}

func (m *planModel) hasCycle() bool {
	for i := range modelSize {
		if m.waits[i][i] {
			return true
		}
	}
	return false
}

// overlaps names the pairs that can run side by side and own one path.
func (m *planModel) overlaps() []string {
	var pairs []string
	for i, brief := range m.briefs {
		for j := i + 1; j < modelSize; j++ {
			sideBySide := brief.Wave == m.briefs[j].Wave && !m.waits[i][j] && !m.waits[j][i]
			if sideBySide && sharePath(brief, m.briefs[j]) {
				pairs = append(pairs, packageID(i)+" and "+packageID(j))
			}
		}
	}
	return pairs
}

// ready picks, wave by wave, each package that has no deps and shares no path with one picked before.
func (m *planModel) ready() []string {
	var ids []string
	var taken Brief
	for _, wave := range []int64{1, 2} {
		for i, brief := range m.briefs {
			if brief.Wave == wave && len(brief.Deps) == 0 && !sharePath(brief, taken) {
				ids = append(ids, packageID(i))
				taken.Owns = append(taken.Owns, brief.Owns...)
			}
		}
	}
	return ids
}

// overlapsIn returns the pairs that the reasons name, as "P0 and P1".
func overlapsIn(reasons []Refusal) []string {
	var pairs []string
	for _, reason := range reasons {
		if before, _, found := strings.Cut(reason.Message, " both own"); found {
			pairs = append(pairs, before[strings.Index(before, "P"):])
		}
	}
	return pairs
}

func TestThePlanGateAndReadyAgreeWithComparingEveryPair(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 120 {
		model := randomPlan(random)
		s := memory(t)
		change, reasons := plan(t, s, model.briefs)
		if !slices.Equal(overlapsIn(reasons), model.overlaps()) {
			t.Fatalf("%+v: got %v, want the overlaps %v", model.briefs, reasons, model.overlaps())
		}
		foundCycle := slices.ContainsFunc(reasons, func(r Refusal) bool { return r.Is(CodeDepCycle) })
		if foundCycle != model.hasCycle() {
			t.Fatalf("%+v: got %v, want a cycle: %v", model.briefs, reasons, model.hasCycle())
		}
		progress, err := s.Progress(t.Context(), change)
		must(t, err)
		ready := lists.Map(progress.Ready, func(p Package) string { return p.ID })
		if len(reasons) == 0 && !slices.Equal(ready, model.ready()) {
			t.Fatalf("%+v: %v are ready, want %v", model.briefs, ready, model.ready())
		}
	}
}

func BenchmarkPlanOfTheLargestChange(b *testing.B) {
	const size = 5000
	dependOn := func(i int) []string {
		if i < 0 || i >= size {
			return nil
		}
		return []string{packageID(i)}
	}
	for name, brief := range map[string]func(i int) Brief{
		"side by side":     func(i int) Brief { return Brief{Owns: []string{fmt.Sprint("src/", i)}} },
		"waiting for next": func(i int) Brief { return Brief{Deps: dependOn(i + 1)} },
		"sharing a path":   func(i int) Brief { return Brief{Deps: dependOn(i - 1), Owns: []string{"src"}} },
		"all overlapping":  func(int) Brief { return Brief{Owns: []string{"src"}} },
	} {
		b.Run(name, func(b *testing.B) {
			briefs := make([]Brief, size)
			for i := range briefs {
				briefs[i] = brief(i)
			}
			for b.Loop() {
				plan(b, memory(b), briefs)
			}
		})
	}
}
