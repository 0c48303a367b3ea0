package git

import (
	"slices"
	"testing"
)

func TestAncestryAgreesWithGitWhereClocksWereWrong(t *testing.T) {
	r := newRepository(t, "", `at() { GIT_COMMITTER_DATE="$1 +0000" git commit -q --allow-empty -m "$1"; }
		at 1600000500; at 1600000900
		git branch side
		at 1600000100; at 1600000800
		git switch -q side
		at 1600000050; at 1600000060
		git switch -q main
		git merge -q --no-edit side
		at 1600000010`)
	g := In(r.dir)
	graph, err := g.Graph(t.Context())
	if err != nil || len(graph.listed) != 8 {
		t.Fatalf("the graph is %v, %v", graph, err)
	}
	revList := func(args ...string) []string {
		commits, err := g.Lines(t.Context(), append([]string{"rev-list"}, args...)...)
		if err != nil {
			t.Fatal(err)
		}
		return commits
	}
	ancestry := graph.Ancestry(graph.sorted)
	histories := map[string][]string{}
	for _, commit := range graph.listed {
		histories[commit] = revList(commit)
	}
	for end, history := range histories {
		firstParents := revList("--first-parent", end)
		for other, before := range histories {
			if got := ancestry.Contains(end, other); got != slices.Contains(history, other) {
				t.Errorf("Contains(%s, %s) is %v", end, other, got)
			}
			if got := ancestry.LeadsTo(end, other); got != slices.Contains(firstParents, other) {
				t.Errorf("LeadsTo(%s, %s) is %v", end, other, got)
			}
			want := slices.DeleteFunc(slices.Clone(history), func(c string) bool { return slices.Contains(before, c) })
			slices.Sort(want)
			if got := ancestry.Between(other, end); !slices.Equal(got, want) {
				t.Errorf("Between(%s, %s) is %s, want %s", other, end, got, want)
			}
		}
	}
}
