package bindings

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"dotclaude/internal/sys/textfile"
)

func TestNamesAreReadAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string][]string{
		"REQ-7: [TestA, TestB]":                             {"TestA", "TestB"},
		"REQ-7:[TestA,TestB,] # both":                       {"TestA", "TestB"},
		"REQ-007: TestA":                                    {"TestA"},
		"req-7 ： TestA":                                     {"TestA"},
		`"REQ-7": 'it''s locked' # why`:                     {"it's locked"},
		"REQ-7: locks, then unlocks":                        {"locks, then unlocks"},
		"REQ-7: [slow] locks [twice]":                       {"[slow] locks [twice]"},
		"REQ-7: [t.py::add[1,2], adds(a, b), login: lock]":  {"t.py::add[1,2]", "adds(a, b)", "login: lock"},
		`REQ-7: ["a, b", 'c]', it's]`:                       {"a, b", "c]", "it's"},
		"REQ-7: [handles #12, Cart#add]":                    {"handles #12", "Cart#add"},
		"REQ-7: [\n  TestA, # it's first\n  TestB\n]":       {"TestA", "TestB"},
		"REQ-7:\n  [TestA,\n   TestB]":                      {"TestA", "TestB"},
		"REQ-7:\n- login: locks # why\n\n- [slow] #12":      {"login: locks", "[slow] #12"},
		"REQ-7:\n\t- TestA\n    - null\n  - 1.10":           {"TestA", "null", "1.10"},
		"REQ-7:\n  - \"quoted\" words\n  - REQ-8: a name":   {`"quoted" words`, "REQ-8: a name"},
		"REQ-7:\n  - a long\n    name\n  - \"an\n    end\"": {"a long name", "an end"},
		"---\n  REQ-7:\n    - TestA\n  REQ-8: []\n...":      {"TestA"},
		"REQ-7: [TestA]\nREQ-8: ~\nREQ-7: [TestB, TestA]":   {"TestA", "TestB"},
	} {
		set, faults := Parse("f", text)
		if len(faults) > 0 || !reflect.DeepEqual(set, Set{"REQ-7": want}) {
			t.Errorf("%q gives %q, %v; want %q", text, set, faults, want)
		}
	}
}

func TestAFaultNamesItsLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"REQ-7:\n<<<<<<< HEAD\n  - a\n=======\n  - b\n>>>>>>> x": "f:2: a git conflict marker",
		"REQ-7:\n  - a\n>>>>>>> x":                               "f:3: a git conflict marker",
		"\nREQ7: [a]":                                            "f:2: `REQ7` is no requirement's id",
		"REQ-7 TestA":                                            "f:1: not a `REQ-<number>",
		"- TestA":                                                "f:1: not a `REQ-<number>",
		"REQ-7: [a, b\nREQ-8: [c]":                               "f:1: the list is not closed",
		"REQ-7: [a, b] c":                                        `f:1: "c" follows the list`,
		"REQ-7: a\n  - b":                                        "f:2: REQ-7 has tests after its colon",
		"REQ-7:\n  a\n  b":                                       "f:1: its tests stand on several lines",
		"REQ-7:\n  - a\n  b":                                     "f:3: this line of the list has no dash",
		"REQ-7:\n  - \"a":                                        "f:2: the quote is not closed",
		`REQ-7: "a\d"`:                                           "write it in single quotes",
		"REQ-7: [“a”]":                                           "f:1: write “a” in straight quotes",
		"REQ-7:\n  - >-\n    a":                                  "f:2: a YAML block",
	} {
		_, faults := Parse("f", text)
		if len(faults) != 1 || !strings.Contains(faults[0].Error(), want) {
			t.Errorf("%q gives %v; want %s", text, faults, want)
		}
	}
}

func TestAnEditKeepsWhatPeopleWroteAndCanBeRepeated(t *testing.T) {
	const before = "# Ours.\n\n# Lockout.\nREQ-2: [c, a] # checked\n\nREQ-4:\n- old # slow\n# why\n- x\n\nREQ-6: gone\n"
	const want = "# Ours.\n\nREQ-1:\n  - \"x: y\"\n\n# Lockout.\nREQ-2: # checked\n  - c\n  - a\n  - b\n\n" +
		"REQ-3:\n  - t\n\nREQ-4:\n- new # slow\n# why\n"
	root := t.TempDir()
	path := filepath.Join(root, "p.yaml")
	asOnWindows := func(text string) string { return "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n") }
	if err := os.WriteFile(path, []byte(asOnWindows(before)), 0o600); err != nil {
		t.Fatal(err)
	}
	for round := range 2 {
		file := Open(root, "p.yaml")
		file.Add(2, "b")
		file.Add(1, "x: y")
		file.Add(3, "t")
		file.Replace(4, "old", "new")
		file.Remove(4, "x")
		file.Drop(6)
		if file.Edited() != (round == 0) {
			t.Errorf("round %d: Edited is %t", round, file.Edited())
		}
		if err := file.Save(); err != nil {
			t.Fatal(err)
		}
		if got, _ := os.ReadFile(path); string(got) != asOnWindows(want) {
			t.Fatalf("round %d wrote\n%s", round, got)
		}
	}
}

func FuzzAnyNameSurvivesTheRoundTrip(f *testing.F) {
	for _, name := range []string{
		"a: b", "a #1", "a # b", "[a, b]", " a ", `"a"`, "'", "- a", "~", "a\nREQ-9: b", "\xff", "“a”", ">", "a\u2028b",
		"=======", `a\b`, "a\u00a0",
	} {
		f.Add("REQ-2: [x, 'y'] # why\n\nREQ-9:\n- z\n", name)
	}
	f.Fuzz(func(t *testing.T, saved, name string) {
		text, err := textfile.Decode("f", []byte(saved))
		file := newFile("f", text)
		if err != nil || len(file.Faults) > 0 || name == "" {
			return
		}
		want := file.Set()
		want.Add("REQ-2", name)
		file.Add(2, name)
		expectBindings(t, file, want)

		want["REQ-2"] = slices.DeleteFunc(want["REQ-2"], func(test string) bool { return test == name })
		if len(want["REQ-2"]) == 0 {
			delete(want, "REQ-2")
		}
		file.Remove(2, name)
		expectBindings(t, file, want)

		// Other programs read what dotclaude alone has written as YAML.
		own := newFile("f", "")
		own.Add(2, name)
		var parsed map[string][]yaml.Node
		if err := yaml.Unmarshal([]byte(own.Text()), &parsed); err != nil {
			t.Fatalf("%q is no YAML: %v", own.Text(), err)
		}
		if got := parsed["REQ-2"][0].Value; got != name && strings.ToValidUTF8(name, "") == name {
			t.Fatalf("YAML reads %q as %q", name, got)
		}
	})
}

func expectBindings(t *testing.T, file *File, want Set) {
	t.Helper()
	text, err := textfile.Decode("f", []byte(file.Text()))
	got, faults := Parse("f", text)
	for _, set := range []Set{got, want} {
		for _, tests := range set {
			slices.Sort(tests)
		}
	}
	if err != nil || len(faults) > 0 || !reflect.DeepEqual(got, want) {
		t.Fatalf("%q gives %q, %v, %v; want %q", file.Text(), got, faults, err, want)
	}
}
