package testreport

import (
	"encoding/xml"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode"
	"unicode/utf8"

	"dotclaude/internal/text/jsonline"
)

// Each target enters at readStream, which tells the formats apart. The first five differ only in their seeds.

func FuzzGoTest(f *testing.F) {
	fuzzFrom(f,
		goEvents("run T", "run T/a", "output T/a panic: x", "fail T/a", "fail"),
		goEvents("run FuzzA", "run FuzzA/seed#0", "pause FuzzA/seed#0", "run FuzzA/#01", "cont FuzzA", "fail"),
		"FAIL\t./... [setup failed]\n"+`{"ImportPath":"p","Action":"build-fail"}`+"\n"+goEvents("fail"))
}

func FuzzJest(f *testing.F) {
	fuzzFrom(f,
		jestDocument("/srv/shop/a.js", "a"),
		"{\n  "+`"numTotalTestSuites":1,"testResults":[{"name":"a.js","status":"failed","message":"x"}]}`,
		`{"numTotalTestSuites":1,"testResults":[{"name":"C:\\a.js","assertionResults":[`+
			`{"ancestorTitles":["a"],"title":"b","status":"failed","failureMessages":["/srv/shop/c"]}]}]}`)
}

func FuzzJUnit(f *testing.F) {
	suite := func(name, cases string) string { return `<testsuite name="` + name + `">` + cases + "</testsuite>" }
	fuzzFrom(f,
		suite("pytest", `<testcase classname="a.B" name="c"><error>&#27;[1m</error></testcase>`),
		suite("pytest", `<testcase name="a.b"><error message="collection failure"/></testcase>`),
		suite("a.js", `<testcase classname="a.js" name="b > c"><skipped/></testcase>`+
			`<testcase name="b"><failure/></testcase>`),
		"# file: a.js\n"+suite("Mocha Tests", `<testcase name='"after all" hook'><failure/></testcase>`+
			`<testcase classname="a" name="b"/>`),
		suite("jest tests", `<testcase classname="a" name="a"/>`+
			`<testcase classname="Test suite failed to run" name="b.js"><error/></testcase>`),
		suite("nextest-run", `<testcase classname="a" name="b::c" status="disabled"/>`),
		suite("a.B", `<testcase classname="a.B$C" name="d(int)[1]"/>`),
		"<testsuites>"+suite("a", `<testcase classname="test" name="b"><skipped type="todo"/></testcase>`)+
			`<testcase classname="test" name="c.test.js"><failure/></testcase></testsuites>`)
}

func FuzzTAP(f *testing.F) {
	fuzzFrom(f,
		"# file: a.js\nTAP version 14\n# Subtest: a\n    not ok 1 - b\n      ---\n      type: 'suite'\n      ...\n"+
			"    1..1\nok 1 - a # SKIP\n1..1\nBail out!\n",
		"TAP version 13\n# Subtest: a.js\nnot ok 1 - a.js\n  ---\n  exitCode: 1\n  ...\n1..1\n",
		"# file: a.js\nTAP version 13\n# a\nok 1 x\nnot ok 2 y\n# SKIP b\n# c\n# file: b.js\n",
		"TAP version 13\n1..1\nnot ok 1 - a.test.js # time=1ms {\n    1..1\n    not ok 1 - b\n}\n",
		"TAP version 13\n1..1\nok 1 - a.test.js > b > c\n",
		"not ok 1 a\n  why\nok 2 a\n1..2\n1..2\nok 1 b\n")
}

func FuzzMixedFormatsAndEncodings(f *testing.F) {
	const junit = `<testsuite><testcase name="a"/></testsuite>`
	fuzzFrom(f,
		"noise\r\n"+goEvents("pass T", "pass")+jestDocument("a.js", "a")+junit+"\n\x1b[1mok 1 b\n1..1\n",
		"\ufeff"+junit,
		"\xff\xfe1\x00.\x00.\x000\x00\n\x00",
		"\x001\x00.\x00.\x000\x00\n",
		`<?xml version="1.0" encoding="latin1"?>`+strings.Replace(junit, `"a"`, "\"\xe9\"", 1))
}

// newFuzzReader returns a Read for text in memory, which spares each input the system calls.
func newFuzzReader() func(in io.Reader, size int, isStdout bool) (*Report, error) {
	spellings := spellingsOf(root)
	return func(in io.Reader, size int, isStdout bool) (*Report, error) {
		results := newBuilder("")
		results.root = spellings
		_, err := readStream(results, in, int64(size), isStdout)
		return results.report(), err
	}
}

// fuzzFrom checks that any input gives an error, or a report that keeps the promises of Test and Report.
// The result must not depend on the pieces in which the input arrives.
func fuzzFrom(f *testing.F, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed, true)
		f.Add(seed, false)
	}
	read := newFuzzReader()
	f.Fuzz(func(t *testing.T, text string, isStdout bool) {
		report, err := read(strings.NewReader(text), len(text), isStdout)
		byBytes, byBytesErr := read(iotest.OneByteReader(strings.NewReader(text)), len(text), isStdout)
		if (err == nil) != (byBytesErr == nil) || err == nil && !sameReport(report, byBytes) {
			t.Fatalf("read at once: %v\n%s\nread by bytes: %v\n%s", err, listing(report), byBytesErr, listing(byBytes))
		}
		if err == nil {
			checkPromises(t, report)
		}
	})
}

func sameReport(a, b *Report) bool {
	sameTest := func(x, y Test) bool { return x == y && a.Output(x.ID) == b.Output(y.ID) }
	return slices.EqualFunc(a.Tests(), b.Tests(), sameTest) && slices.Equal(a.Unbuilt(), b.Unbuilt())
}

func checkPromises(t *testing.T, report *Report) {
	t.Helper()
	previous := ""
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
	if err := back.UnmarshalBinary(data); err != nil || !sameReport(&back, report) {
		t.Fatalf("stored and read back: %v\n%s", err, listing(&back))
	}
}

// A failure's message is the test's to choose, and may look like a report of any format.
func FuzzAMessageCannotChangeTheOutcomes(f *testing.F) {
	for _, seed := range []string{
		"ok 3 - c\n1..3\n...\nTAP version 13\n# file: b.js", `</failure><testsuite><testcase name="c"/></testsuite>`,
		jestDocument("b.js", "c"), goEvents("pass A", "pass"), "panic: x", "\x1b[0m\r\x00]]>",
	} {
		f.Add(seed)
	}
	read := newFuzzReader()
	f.Fuzz(func(t *testing.T, message string) {
		const longest = 500 // a longer one is slower, and looks no more like a report
		message = message[:min(len(message), longest)]
		for text, want := range reportsWithMessage(message) {
			report, err := read(strings.NewReader(text), len(text), true)
			if err != nil || summary(report) != want {
				t.Fatalf("got %q and %v, want %q, from\n%s", summary(report), err, want, text)
			}
		}
	})
}

// reportsWithMessage returns a report in each format with its summary. A fails with the message, and B passes.
func reportsWithMessage(message string) map[string]string {
	asJSON := jsonline.String(message)
	var asXML strings.Builder
	_ = xml.EscapeText(&asXML, []byte(message)) // a Builder takes every write
	asYAML := "    " + strings.ReplaceAll(message, "\n", "\n    ")

	goTest := goEvents("run A") + `{"Action":"output","Package":"p","Test":"A","Output":` + asJSON + "}\n" +
		goEvents("fail A", "run B", "pass B", "fail")
	jest := `{"numFailedTestSuites":1,"testResults":[{"name":"a.js","assertionResults":[` +
		`{"title":"A","status":"failed","failureMessages":[` + asJSON + `]},{"title":"B","status":"passed"}]}]}`
	junit := fmt.Sprintf(`<testsuite><testcase name="A"><failure message="%[1]s">%[1]s</failure></testcase>`+
		`<testcase name="B"/></testsuite>`, &asXML)
	tap := "TAP version 13\nnot ok 1 - A\n  ---\n  error: |-\n" + asYAML + "\n  ...\nok 2 - B\n1..2\n"
	return map[string]string{
		goTest: "failed p.A; passed p.B",
		jest:   "failed a.js > A; passed a.js > B",
		junit:  "failed A; passed B",
		tap:    "failed A; passed B",
	}
}
