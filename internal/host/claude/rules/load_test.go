package rules

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"dotclaude/internal/sys/textfile"
)

// sampleFiles are tried on each rule of testdata/patterns.tsv.
var sampleFiles = []string{
	"a.ts", "src/b.ts", "src/deep/c.ts", "lib/src/d.ts", "src/e.go", ".hid/x.md", "café.md",
	"app/[id]/page.tsx", "my docs/#1.txt", "f2.txt", "naaaaaaaaa.txt", "maaa.txt",
}

type sample struct {
	name, frontMatter string
	loadsFor          []string
}

func samples(t testing.TB) []sample {
	var found []sample
	for _, row := range rows(t, filepath.Join("testdata", "patterns.tsv")) {
		frontMatter, err := strconv.Unquote(row[1])
		if err != nil {
			t.Fatalf("%s: %v", row[0], err)
		}
		loadsFor := strings.Split(row[2], ", ")
		if row[2] == "every" {
			loadsFor = sampleFiles
		}
		found = append(found, sample{row[0], frontMatter, loadsFor})
	}
	return found
}

// rows returns the cells of a table, without its first line.
func rows(t testing.TB, path string) [][]string {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var table [][]string
	for line := range strings.Lines(string(data)) {
		table = append(table, strings.Split(strings.TrimRight(line, "\r\n"), "\t"))
	}
	return table[1:]
}

// writeRule writes a rule whose text names it, so that it can be found in what a model was sent.
func writeRule(t testing.TB, dir, name, frontMatter string) {
	write(t, filepath.Join(dir, name+".md"), frontMatter+"RULE<"+filepath.Base(name)+">\n")
}

func write(t testing.TB, path, content string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
}

func namesFor(config, project, file string) []string {
	var names []string
	for _, rule := range load(config, project, filepath.Join(project, file)).Rules {
		names = append(names, strings.TrimSuffix(filepath.Base(rule.Rule), ".md"))
	}
	return names
}

func TestEachPatternLoadsForTheFilesThatItDoesInTheHost(t *testing.T) {
	config := t.TempDir()
	project := textfile.RealPath(t.TempDir())
	all := samples(t)
	for _, s := range all {
		writeRule(t, Dir(project), s.name, s.frontMatter)
	}
	for _, file := range sampleFiles {
		names := namesFor(config, project, file)
		for _, s := range all {
			got := slices.Contains(names, s.name)
			want := slices.Contains(s.loadsFor, file)
			if got != want {
				t.Errorf("%q loads for %s: %t, want %t", s.frontMatter, file, got, want)
			}
		}
	}
}

// writeNestedRules spreads rules over the user's folder, the project, a folder above it and one inside it.
func writeNestedRules(t testing.TB, config, project string) {
	const goInSrc = "---\npaths: \"/src/*.go\"\n---\n"
	writeRule(t, filepath.Join(config, "rules"), "user", goInSrc)
	writeRule(t, Dir(filepath.Dir(project)), "above", "")
	writeRule(t, Dir(filepath.Dir(project)), "above-src", goInSrc)
	writeRule(t, Dir(project), "lang/go/in-subfolder", goInSrc)
	writeRule(t, Dir(filepath.Join(project, "lib")), "lib", "")
	writeRule(t, Dir(filepath.Join(project, "lib")), "lib-src", "---\npaths: \"/src/*.ts\"\n---\n")
	write(t, filepath.Join(Dir(project), "cursor.mdc"), "RULE<cursor>\n")
}

func TestPatternsStartAtTheFolderThatHasTheRules(t *testing.T) {
	config := t.TempDir()
	project := filepath.Join(textfile.RealPath(t.TempDir()), "project")
	writeNestedRules(t, config, project)
	tests := map[string][]string{
		"src/e.go":     {"user", "above", "in-subfolder"},
		"src/b.ts":     {"above"},
		"lib/src/d.ts": {"above", "lib-src", "lib"},
	}
	for file, want := range tests {
		got := namesFor(config, project, file)
		if !slices.Equal(got, want) {
			t.Errorf("%s loads %q, want %q", file, got, want)
		}
	}
}
