package board

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"
)

// manyHits has a living spec in which the word "quota" is in the Purpose and in 60 requirements.
func manyHits(t testing.TB) *project {
	p := newProject(t, time.Now())
	var text strings.Builder
	text.WriteString(head("spec", "capability: limits") + "# limits\n\n## Purpose\n\nEach account has a quota.\n\n")
	for n := 1; n <= 60; n++ {
		fmt.Fprintf(&text, "### REQ-%d: Plan %d\n\nIts quota is %d requests a minute.\n\n", n, n, n*100)
	}
	p.write(".dotclaude/spec/specs/limits.md", text.String())
	return p
}

func TestSearchCountsEachKind(t *testing.T) {
	p := manyHits(t)
	const counts = "all 61 requirements 60 briefs 0 findings 0 notes 0 specs 1"
	has(t, p.words("/search?q=quota"), "1 to 50 of 61 results", counts)
	has(t, p.words("/search?q=quota&kind=spec"), "1 result", counts, "limits Purpose Each account has a quota")

	empty := p.words("/search?q=account+quota&kind=requirement")
	has(t, empty, "0 results", "all 1 requirements 0", "No requirement matches. Of other kinds: 1 spec")
	lacks(t, empty, "no text has all the words")
	has(t, p.words("/search?q=account+zebra"), "1 result", "no text has all the words")
}

func TestSearchPagesHaveEachHitOnce(t *testing.T) {
	p := manyHits(t)
	first := p.get("/search?q=quota&kind=requirement", http.StatusOK)
	has(t, first, "Page 1 of 2", `href="/search?kind=requirement&amp;page=2&amp;q=quota" rel="next"`)
	lacks(t, first, `rel="prev"`)
	second := p.get("/search?kind=requirement&page=2&q=quota", http.StatusOK)
	has(t, second, "51 to 60 of 60 results", `href="/search?kind=requirement&amp;q=quota" rel="prev"`, "Page 2 of 2")
	lacks(t, second, `rel="next"`)

	ids := regexp.MustCompile(`#REQ-\d+"`).FindAllString(first+second, -1)
	different := map[string]bool{}
	for _, id := range ids {
		different[id] = true
	}
	if len(ids) != 60 || len(different) != 60 {
		t.Errorf("the pages have %d hits, of which %d differ; want 60", len(ids), len(different))
	}

	has(t, p.words("/search?q=quota&page=3"), "The results end on page 2")
	for _, number := range []string{"0", "-1", "x", "99999999999999999999"} {
		has(t, p.words("/search?q=quota&page="+number), "Page 1 of 2")
	}
}
