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

// plan takes the briefs through the gate of a new change, as P0, P1 and so on.
func plan(t testing.TB, s *Store, briefs []Brief) (Change, []Refusal) {
	revision := Revision{Spec: Spec{Size: Medium, Verify: "true"}}
	for i, brief := range briefs {
		requirement := Requirement{Number: int64(i + 1), Capability: "a", Name: "Name", Digest: "digest"}
		brief.Verify, brief.Satisfies = "true", []string{requirement.ID()}
		revision.Spec.Requirements = append(revision.Spec.Requirements, requirement)
		revision.Briefs = append(revision.Briefs, Proposal{ID: fmt.Sprint("P", i), Brief: brief})
	}
	change, _, err := s.Begin(t.Context(), "a", "", revision.Spec)
	if err == nil {
		_, err = s.Revise(t.Context(), change, revision)
	}
	if refused, ok := errors.AsType[*Refused](err); ok {
		return change, refused.Reasons
	} else if err != nil {
		t.Fatal(err)
	}
	change.State = Planned
	return change, nil
}

func TestThePlanGateAndReadyAgreeWithComparingEveryPair(t *testing.T) {
	random, paths := rand.New(rand.NewPCG(1, 2)), []string{"a", "a/", "a/b", "a/b/c", "a/d", "ab", "e", "f", "g/h"}
	overlap := func(a, b Brief) bool {
		return slices.ContainsFunc(a.Owns, b.Claims) || slices.ContainsFunc(b.Owns, a.Claims)
	}
	for range 120 {
		const size = 5
		briefs, waits := make([]Brief, size), [size][size]bool{}
		for i := range briefs {
			briefs[i].Wave = 1 + random.Int64N(2)
			for range random.IntN(3) {
				briefs[i].Owns = append(briefs[i].Owns, paths[random.IntN(len(paths))])
			}
			for j := range briefs {
				if waits[i][j] = random.IntN(14) == 0 || (j == i-1 && random.IntN(2) == 0); waits[i][j] {
					briefs[i].Deps = append(briefs[i].Deps, fmt.Sprint("p", j))
				}
			}
		}
		for n := range size * size * size {
			via, i, j := n/size/size, n/size%size, n%size
			waits[i][j] = waits[i][j] || (waits[i][via] && waits[via][j])
		}
		var overlaps, ready []string
		var taken Brief
		cyclic := false
		for i, brief := range briefs {
			cyclic = cyclic || waits[i][i]
			for j := i + 1; j < size; j++ {
				if brief.Wave == briefs[j].Wave && overlap(brief, briefs[j]) && !waits[i][j] && !waits[j][i] {
					overlaps = append(overlaps, fmt.Sprintf("P%d and P%d", i, j))
				}
			}
		}
		for n := range 2 * size {
			if brief := briefs[n%size]; brief.Wave == int64(1+n/size) && len(brief.Deps) == 0 && !overlap(brief, taken) {
				ready, taken.Owns = append(ready, fmt.Sprint("P", n%size)), append(taken.Owns, brief.Owns...)
			}
		}

		s := memory(t)
		change, reasons := plan(t, s, briefs)
		var named []string
		for _, reason := range reasons {
			if pair, _, found := strings.Cut(reason.Message, " both own"); found {
				named = append(named, pair[strings.Index(pair, "P"):])
			}
		}
		if !slices.Equal(named, overlaps) || cyclic != slices.ContainsFunc(reasons, func(r Refusal) bool { return r.Code == "dep-cycle" }) {
			t.Fatalf("%+v: got %v, want the overlaps %v and cyclic = %v", briefs, reasons, overlaps, cyclic)
		}
		progress, err := s.Progress(t.Context(), change)
		if got := lists.Map(progress.Ready, func(p Package) string { return p.ID }); err != nil || (len(reasons) == 0 && !slices.Equal(got, ready)) {
			t.Fatalf("%+v: %v are ready (%v), want %v", briefs, got, err, ready)
		}
	}
}

func BenchmarkPlanOfTheLargestChange(b *testing.B) {
	const size = 5000
	on := func(i int) []string { return []string{fmt.Sprint("P", i)}[:min(i+1, size-i, 1)] }
	for name, brief := range map[string]func(i int) Brief{
		"side by side":     func(i int) Brief { return Brief{Owns: []string{fmt.Sprint("src/", i)}} },
		"waiting for next": func(i int) Brief { return Brief{Deps: on(i + 1)} },
		"sharing a path":   func(i int) Brief { return Brief{Deps: on(i - 1), Owns: []string{"src"}} },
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
