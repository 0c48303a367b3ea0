//go:build host

package host

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// compareRules has the host read a file in a new session, and checks the rules that reach the model
// against `rules for`. The text of each rule is its name.
func compareRules(t *testing.T, rig *Rig, file string) {
	rig.Write(file, "text\n")
	rig.Script("read", Call("Read", Input{"file_path": filepath.Join(rig.Project, file)}))
	rig.Prompt("@@read")
	requests := rig.Requests("read")
	var loaded, listed []string
	sent := requests[len(requests)-1].Text()
	for _, match := range regexp.MustCompile(`RULE<(.*?)>`).FindAllStringSubmatch(sent, -1) {
		loaded = append(loaded, match[1])
	}
	listing := rig.must(rig.Try("dotclaude", "rules", "for", "--json", file))
	for _, rule := range gjson.Get(listing, "#.rule").Array() {
		listed = append(listed, strings.TrimSuffix(filepath.Base(rule.Str), ".md"))
	}
	slices.Sort(loaded)
	slices.Sort(listed)
	if len(loaded) == 0 || !slices.Equal(loaded, listed) {
		t.Errorf("%s:\nthe host loads %q\nwe list        %q", file, loaded, listed)
	}
}

func writeRule(rig *Rig, path, frontMatter string) {
	rig.Write(path+".md", frontMatter+"RULE<"+filepath.Base(path)+">\n")
}

func TestRulesForAgreesWithTheHostOnEveryPatternAndFile(t *testing.T) {
	rig := NewBare(t)
	table, err := os.ReadFile("../../internal/host/claude/rules/testdata/patterns.tsv")
	rig.check(err)
	rows := strings.Split(strings.TrimSpace(string(table)), "\n")[1:]
	files := []string{"f2.txt", "my docs/#1.txt"}
	for _, row := range rows {
		cells := strings.Split(row, "\t")
		name, quotedFrontMatter, matches := cells[0], cells[1], cells[2]
		frontMatter, err := strconv.Unquote(quotedFrontMatter)
		rig.check(err)
		writeRule(rig, ".claude/rules/"+name, frontMatter)
		if matches != "every" && matches != "none" {
			files = append(files, strings.Split(matches, ", ")...)
		}
	}
	slices.Sort(files)
	files = slices.Compact(files)
	for _, file := range files {
		compareRules(t, rig, file)
	}
	t.Logf("%d rules, %d files", len(rows), len(files))
}

func TestRulesForAgreesWithTheHostOnWhereRulesLive(t *testing.T) {
	rig := NewBare(t)
	const goInSrc = "---\npaths: \"/src/*.go\"\n---\n"
	for path, frontMatter := range map[string]string{
		rig.Config + "/rules/user":           goInSrc,
		rig.Config + "/rules/user-always":    "",
		"../.claude/rules/above":             "",
		"../.claude/rules/above-src":         goInSrc,
		".claude/rules/lang/go/in-subfolder": goInSrc,
		"lib/.claude/rules/lib":              "",
		"lib/.claude/rules/lib-src":          "---\npaths: \"/src/*.ts\"\n---\n",
		"shared/linked-inside":               goInSrc,
		"../linked-outside":                  goInSrc,
	} {
		writeRule(rig, path, frontMatter)
	}
	rig.Write(".claude/rules/cursor.mdc", "RULE<cursor>\n")
	rig.Sh("ln -s ../../shared/linked-inside.md ../../../linked-outside.md .claude/rules/")
	for _, file := range []string{"src/e.go", "src/b.ts", "lib/src/d.ts"} {
		compareRules(t, rig, file)
	}
}
