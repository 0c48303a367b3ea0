package testreport

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func FuzzGoTest(f *testing.F) {
	fuzzFrom(f, goEvents("run T", "run T/a", "output T/a panic: x", "fail T/a", "fail"))
}

func FuzzJest(f *testing.F) {
	fuzzFrom(f, jestDocument("/srv/shop/a.js", "a"), contents(f, "testdata/files/vitest.json"))
}

func FuzzJUnit(f *testing.F) {
	fuzzFrom(f,
		`<testsuite name="pytest"><testcase classname="a.B" name="c"><error>&#27;[1m</error></testcase></testsuite>`,
		`<testsuite name="a.js"><testcase classname="a.js" name="b > c"><skipped/></testcase></testsuite>`,
		`<testsuites><testsuite name="a"><testcase classname="test" name="b[1]"/></testsuite></testsuites>`,
		contents(f, "testdata/stdout/mocha-loop.txt"))
}

func FuzzTAP(f *testing.F) {
	fuzzFrom(f,
		"# file: a.js\nTAP version 14\n# Subtest: a\n    not ok 1 - b\n      ---\n      type: 'suite'\n      ...\n"+
			"    1..1\nok 1 - a # SKIP\n1..1\nBail out!\n",
		contents(f, "testdata/stdout/tape-loop.tap"), contents(f, "testdata/stdout/vitest.tap"))
}

// fuzzFrom checks that any input gives an error, or a report that keeps the promises of Test and Report.
func fuzzFrom(f *testing.F, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed, true)
		f.Add(seed, false)
	}
	f.Fuzz(func(t *testing.T, text string, isStdout bool) {
		results := newBuilder(root)
		if _, err := readStream(results, strings.NewReader(text), int64(len(text)), isStdout); err != nil {
			return
		}
		report, previous := results.report(), ""
		for _, test := range report.Tests() {
			id := test.ID
			if id <= previous || id != strings.TrimSpace(id) || !utf8.ValidString(id) ||
				strings.ContainsFunc(id, unicode.IsControl) {
				t.Fatalf("id %q after %q", id, previous)
			}
			if test.Outcome == NotRun || test.Name == "" || len(report.Find(id)) != 1 {
				t.Fatalf("%+v", test)
			}
			if output := report.Output(id); len(output) > maxOutput || output != "" && test.Outcome != Failed {
				t.Fatalf("%+v has the output %q", test, output)
			}
			previous = id
		}
		data, _ := report.MarshalBinary()
		var back Report
		if err := back.UnmarshalBinary(data); err != nil || listing(&back) != listing(report) {
			t.Fatalf("stored and read back: %v\n%s", err, listing(&back))
		}
	})
}
