package rules

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func TestRealRulesReadAsTheirAuthorsMeant(t *testing.T) {
	shared := os.Getenv("DOTCLAUDE_SHARED")
	if shared == "" {
		t.Skip("DOTCLAUDE_SHARED is not set")
	}
	dir := filepath.Join(shared, "corpus", "rules")
	for _, row := range rows(t, filepath.Join(dir, "expected.tsv")) {
		rule, err := Read(filepath.Join(dir, row[0]))
		if err != nil {
			t.Fatal(err)
		}
		var patterns, expanded []string
		for _, glob := range rule.Globs {
			patterns = append(patterns, glob.Text)
			expanded = append(expanded, glob.Expanded...)
		}
		expectList(t, row[0], patterns, row[1])
		expectList(t, row[0], expanded, row[2])
	}
}

func expectList(t *testing.T, name string, got []string, wantJSON string) {
	t.Helper()
	var want []string
	if err := json.Unmarshal([]byte(wantJSON), &want); err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s: got %q, want %q", name, got, want)
	}
}

func TestARuleThatAlwaysLoadsByAccidentSaysWhy(t *testing.T) {
	causes := map[string]string{
		"no-paths":             "",
		"no-front-matter":      "",
		"globs-key":            "`globs:`",
		"capital-key":          "`Paths:`",
		"unquoted-item":        `- "**/*.go"`,
		"everything":           "`**` is the same",
		"empty-list":           "is empty",
		"empty-value":          "is empty",
		"blank-first-line":     "line 1",
		"unclosed":             "no closing",
		"cr":                   "carriage return",
		"dashes-in-value":      "no `---` inside",
		"single-quoted-commas": "a line of its own",
		"no-space":             "does not parse",
		"flow-unindented":      "does not parse",
	}
	for _, s := range samples(t) {
		rule := Parse(s.frontMatter + "text\n")
		want, always := causes[s.name]
		got := strings.Join(rule.Accidents, "\n")
		if rule.Always() != always {
			t.Errorf("%s: always loads: %t, want %t", s.name, rule.Always(), always)
		} else if always && (!strings.Contains(got, want) || want == "" && got != "") {
			t.Errorf("%s: warned %q, want %q", s.name, got, want)
		}
	}
}

func TestBracesAreCountedWithoutBeingExpanded(t *testing.T) {
	counts := map[string]int{
		"a":                          1,
		"{a,{b,c}}{d,e}":             6,
		"{a,b":                       1,
		"{}":                         1,
		strings.Repeat("{a,b}", 40):  1 << 40,
		strings.Repeat("{a,b}", 500): math.MaxInt,
	}
	for pattern, want := range counts {
		glob := expandAll([]string{pattern})[0]
		if glob.Count != want || (glob.Expanded == nil) != (want > MaxPatterns) {
			t.Errorf("%.20s: counted %d and expanded %d, want %d", pattern, glob.Count, len(glob.Expanded), want)
		}
	}
}

func TestDeepNestingCountsAgainstTheBudget(t *testing.T) {
	const depth = 100_000
	pattern := strings.Repeat("{", depth) + strings.Repeat("a}", depth)
	glob := expandAll([]string{pattern})[0]
	if glob.Expanded != nil {
		t.Error("expanded it")
	}
}

// FuzzPattern checks that the count is exact, the budget is kept,
// and neither case nor a second pattern hides a match.
func FuzzPattern(f *testing.F) {
	for _, s := range samples(f) {
		for _, glob := range Parse(s.frontMatter).Globs {
			f.Add(glob.Text, strings.TrimPrefix(s.loadsFor[0], "none"))
		}
	}
	f.Fuzz(func(t *testing.T, pattern, path string) {
		glob := expandAll([]string{pattern})[0]
		if glob.Expanded != nil && (len(glob.Expanded) != glob.Count || glob.Count > MaxPatterns) {
			t.Fatalf("counted %d patterns and expanded %d", glob.Count, len(glob.Expanded))
		}
		list := "---\npaths:\n  - " + strconv.Quote(pattern) + "\n"
		rule := Parse(list + "---\ntext")
		_, matched := rule.Match(path)
		_, lower := rule.Match(strings.ToLower(path))
		if lower != matched {
			t.Fatalf("matches %q: %t, but in lower case: %t", path, matched, lower)
		}
		_, longer := Parse(list + "  - \"other\"\n---\ntext").Match(path)
		if matched && !longer {
			t.Fatalf("one more pattern takes back %q", path)
		}
	})
}

// FuzzParse checks that front matter which Claude Code ignores never passes as scoped.
func FuzzParse(f *testing.F) {
	for _, s := range samples(f) {
		f.Add(s.frontMatter + "text\n")
	}
	f.Fuzz(func(t *testing.T, content string) {
		rule := Parse(content)
		_, matched := rule.Match("src/e.go")
		if rule.Unparsed != nil && (matched || !rule.Always()) {
			t.Fatalf("has patterns despite %v", rule.Unparsed)
		}
	})
}
