package integration

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func document(t *testing.T, name string) string {
	text, err := os.ReadFile(filepath.Join("..", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestEachQueryInTheDocsFindsWhatItIsFor(t *testing.T) {
	c := newCheckout(t, t.TempDir())
	c.sh(`cd .dotclaude/spec
		sed 's/^verify: true/verify: echo boom; false/' changes/change-5/packages/P5.md > brief
		mv brief changes/change-5/packages/P5.md
		echo '{"package":"P9","state":"done"}' >> "$(ls journal/change-5-*)"
		cd ../..
		dotclaude spec plan change-5
		dotclaude spec block P6 --note 'no key'
		dotclaude spec review P3 reject --finding 'too slow' --decision fix-code
		dotclaude spec implement P5
		mkdir docs && touch docs/change-5-5.md && git add docs && git commit -qm work
		! dotclaude spec verify P5`)
	wants := []string{
		"change-5,implementing,3,10",
		",no key",
		"change-5,P5,1",
		`echo boom; false,"boom`,
		"change-5,P3,reject,too slow",
		"REQ-41,Behaviour 1 of change-5,change-5,P1,",
		"docs/change-5-5.md,change-5,P5,doing",
		"change-5,P2,0.",
		"true,43,1.5",
		"change-5,P9,planned,done",
	}
	queries := regexp.MustCompile("(?s)```sql\n(.*?)```").FindAllStringSubmatch(document(t, "docs/sql.md"), -1)
	if len(queries) != len(wants) {
		t.Fatalf("found %d queries", len(queries))
	}
	for i, query := range queries {
		got := c.run("sql", "--csv", query[1])
		if !strings.Contains(got, wants[i]) {
			t.Errorf("%s\ngave\n%s\nwithout %s", query[1], got, wants[i])
		}
	}
}

func TestEachLinkBetweenPagesHasItsTarget(t *testing.T) {
	pages, err := filepath.Glob("../docs/*.md")
	if err != nil {
		t.Fatal(err)
	}
	localLink := regexp.MustCompile(`\]\(([\w./-]*)(?:#([\w-]+))?\)`)
	for _, page := range append(pages, "../README.md") {
		text := document(t, strings.TrimPrefix(page, "../"))
		for _, link := range localLink.FindAllStringSubmatch(text, -1) {
			target := filepath.Join(filepath.Dir(page), cmp.Or(link[1], filepath.Base(page)))
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if link[2] != "" && !slices.Contains(anchorsOf(t, target), link[2]) {
				t.Errorf("%s: %s has no heading #%s", page, target, link[2])
			}
		}
	}
}

// anchorsOf returns the ids that GitHub gives the headings of a page.
func anchorsOf(t *testing.T, page string) []string {
	text := document(t, strings.TrimPrefix(page, "../"))
	var anchors []string
	for _, heading := range regexp.MustCompile(`(?m)^#+ (.*)$`).FindAllStringSubmatch(text, -1) {
		words := regexp.MustCompile(`[^\w -]`).ReplaceAllString(strings.ToLower(heading[1]), "")
		anchors = append(anchors, strings.ReplaceAll(words, " ", "-"))
	}
	return anchors
}
