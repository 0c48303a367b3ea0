package main

import (
	"slices"
	"strings"
	"testing"
)

// describe compares two outputs of a command, and returns each difference as a line.
func describe(command, released, current string, ids *idPairs) []string {
	var lines []string
	for _, d := range compareCall(call{command: command, stdout: released}, call{stdout: current}, ids) {
		lines = append(lines, strings.TrimSpace(d.field+" "+d.problem))
	}
	return lines
}

func TestOnlyAdditionsAndAdviceMayDiffer(t *testing.T) {
	for _, test := range []struct{ name, command, released, current, want string }{
		{"the same", "spec status", `{"a":[1,null,true,"x"]}`, `{"a":[1,null,true,"x"]}`, ""},
		{"a new field", "spec status", `{"a":[{"b":1}]}`, `{"a":[{"b":1,"c":2}],"steps":[]}`, ""},
		{"a lost field", "spec status", `{"a":[{"b":1}]}`, `{"a":[{}]}`, ".a[0].b is missing"},
		{"a lost null", "sql", `[{"sha":null}]`, `[{}]`, "[0].sha is missing"},
		{"another type", "spec status", `{"a":1}`, `{"a":"1"}`, ".a was a number, and is now a string"},
		{"null for an empty list", "spec ready", `[]`, `null`, "was a list, and is now null"},
		{"another value", "spec status", `{"a":"doing"}`, `{"a":"done"}`, `.a was "doing", and is now "done"`},
		{"a longer list", "spec status", `{"a":[1]}`, `{"a":[1,2]}`, ".a had length 1, and now has 2: [1,2]"},
		{"one of several values", "spec log", `{"a":1} {"a":2}`, `{"a":1} {"a":3}`, "[1].a was 2, and is now 3"},
		{"fewer values", "spec log", `{} {}`, `{}`, "the output had 2 JSON values, and now has 1"},
		{"broken JSON", "spec log", `{}`, `{`, "the output is not JSON: unexpected EOF"},

		{"other advice", "spec status", `{"next":"a","warnings":["b"]}`, `{"next":"c","warnings":["d","e"]}`, ""},
		{"lost advice", "spec status", `{"next":"a"}`, `{}`, ".next is missing"},
		{"retyped advice", "spec status", `{"next":"a"}`, `{"next":{}}`, ".next was a string, and is now an object"},
		{
			"a field lost from a warning", "rules check",
			`{"warnings":[{"rule":"a","message":"b"}]}`, `{"warnings":[{"message":"c"}]}`,
			".warnings[0].rule is missing",
		},
		{"a count of warnings", "skill lint", `{"warnings":1}`, `{"warnings":2}`, ".warnings was 1, and is now 2"},
		{
			"another refusal code", "spec plan",
			`{"refused":[{"code":"a","fix":"x"}]}`, `{"refused":[{"code":"b","fix":"y"}]}`,
			`.refused[0].code was "a", and is now "b"`,
		},
		{"one command's advice", "usage", `{"reason":"a"}`, `{"reason":"b"}`, ""},
		{"that field elsewhere", "spec show", `{"reason":"a"}`, `{"reason":"b"}`, `.reason was "a", and is now "b"`},
		{"a running duration", "report", `{"seconds":1}`, `{"seconds":2}`, ""},
		{"a final duration", reportOnArchivedChange, `{"seconds":1}`, `{"seconds":2}`, ".seconds was 1, and is now 2"},

		{
			"a new view and column", "sql --schema",
			`[{"name":"v","columns":[{"name":"a"}]}]`,
			`[{"name":"u"},{"name":"v","columns":[{"name":"b"},{"name":"a"}]}]`, "",
		},
		{
			"a lost column", "sql --schema",
			`[{"name":"v","columns":[{"name":"a"}]}]`, `[{"name":"v","columns":[{"name":"b"}]}]`,
			"[v].columns[a] is missing",
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			got := strings.Join(describe(test.command, test.released, test.current, nil), "\n")
			if got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestTwoProjectsMayDifferInTimesAndInIDsThatKeepTheirPartners(t *testing.T) {
	commit := func(digit string) string { return `{"sha":"` + strings.Repeat(digit, 40) + `"}` }
	ids := newIDPairs()
	// Each row relies on the pairs of those before it.
	for _, test := range []struct {
		name, released, current string
		same                    bool
	}{
		{"times", `{"at":"2026-01-02T03:04:05.678Z"}`, `{"at":"2026-01-03T00:00:00.1Z"}`, true},
		{"another form of time", `{"at":"2026-01-02T03:04:05.678Z"}`, `{"at":"2026-01-02 03:04:05"}`, false},
		{"durations", `{"duration_ms":3}`, `{"duration_ms":4}`, true},
		{"a new pair", commit("a"), commit("1"), true},
		{"that pair again", commit("a"), commit("1"), true},
		{"another partner for the release's id", commit("a"), commit("2"), false},
		{"another partner for this build's id", commit("b"), commit("1"), false},
		{"a shortened id", commit("c"), `{"sha":"333333333333"}`, false},
		{"the text around an id", `{"file":"a-0123abcd.jsonl"}`, `{"file":"b-4567abcd.jsonl"}`, false},
	} {
		got := describe("spec show", test.released, test.current, ids)
		same := len(got) == 0
		if same != test.same {
			t.Errorf("%s: the differences are %q", test.name, got)
		}
	}
	got := describe("spec show", commit("a"), commit("1"), nil)
	if len(got) == 0 {
		t.Error("two reads of one project may differ in an id")
	}
}

func TestAFindingNamesTheCommandAndTheFieldOnce(t *testing.T) {
	released := []call{
		{command: "spec status a", stdout: `{"packages":[{"wave":1},{"wave":2}]}`},
		{command: "spec status b", stdout: `{"packages":[{"wave":1}]}`},
		{command: "spec plan a", exit: 1},
		{command: "spec runs", stdout: "20\n", text: true},
	}
	current := []call{
		{stdout: `{"packages":[{},{}]}`},
		{stdout: `{"packages":[{}]}`},
		{exit: 2, stderr: "unknown flag\n"},
		{stdout: "20 runs\n"},
	}
	found := newFindings()
	found.compareCalls("here", released, current, nil)
	want := []string{
		"`dotclaude spec status a` (here): .packages[0].wave is missing (and 2 more like it)",
		"`dotclaude spec plan a` (here): the exit code was 1, and is now 2: \"unknown flag\"",
		"`dotclaude spec runs` (here): the output was \"20\\n\", and is now \"20 runs\\n\"",
	}
	got := found.messages()
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}
