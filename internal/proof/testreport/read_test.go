package testreport

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"
	"unicode/utf8"
)

// goEvents expands steps such as "run TestA" into the events of package p. A third word is the output.
func goEvents(steps ...string) string {
	var text strings.Builder
	for _, step := range steps {
		words := append(strings.SplitN(step, " ", 3), "", "")
		fmt.Fprintf(&text, `{"Action":%q,"Package":"p","Test":%q,"Output":%q}`+"\n", words[0], words[1], words[2])
	}
	return text.String()
}

func jestDocument(file, title string) string {
	const format = `{"numFailedTestSuites":0,"testResults":[{"assertionResults":` +
		`[{"title":%q,"status":"passed"}],"name":%q}]}`
	return fmt.Sprintf(format, title, file)
}

func TestReadsStandardOutput(t *testing.T) {
	const v13, v14 = "TAP version 13\n", "TAP version 14\n"
	for _, c := range []struct{ name, text, want string }{
		{"Go: a panic spares the tests beside it",
			goEvents("run TestA", "run TestB", "output TestB panic: x", "fail TestB", "fail"), "failed p.TestB"},
		{"Go: a printed panic spares nobody",
			goEvents("run TestA", "output TestA panic: x", "fail TestA", "run TestB", "fail"),
			"failed p.TestA; failed p.TestB"},
		{"Go: a parallel test that went on was running",
			goEvents("run TestA", "pause TestA", "cont TestA", "fail"), "failed p.TestA"},
		{"Go: one failure in repeated runs",
			goEvents("run TestA", "fail TestA", "run TestA", "pass TestA", "fail"), "failed p.TestA"},
		{"Go: the children of namesakes merge",
			goEvents("run T", "run T/a", "run T/a/x", "pass T/a/x",
				"run T/a#01", "run T/a#01/x", "skip T/a#01/x", "pass"),
			"skipped p.T/a/x"},
		{"Go: a number of the author's stays", goEvents("run T", "run T/bug#12", "pass T/bug#12", "pass"),
			"passed p.T/bug#12"},
		{"Go: seeds merge",
			goEvents("run FuzzA", "run FuzzA/seed#0", "pass FuzzA/seed#0", "pass"), "passed p.FuzzA/seed"},
		{"Go: a benchmark is no test", goEvents("run BenchmarkA", "fail"), ""},
		{"Go before 1.24", "FAIL\tq [build failed]\n" + goEvents("pass"), "unbuilt q"},

		{"TAP: directives",
			v14 + "1..4\nok 1 - a # skip why\nnot ok 2 - b # ToDo\nok 3 - c # TODO\nok 4 - d \\# SKIP\n",
			"skipped a; skipped b; skipped c; passed d # SKIP"},
		{"TAP: no numbers", "1..2\nok - a\nnot ok b\n", "passed a; failed b"},
		{"TAP: no names", "ok 1\nnot ok 2\n1..2\n", "failed (unnamed)"},
		{"TAP: all skipped", v14 + "1..0 # SKIP no database\n", ""},
		{"TAP: bail out", v14 + "1..3\nok 1 - a\nBail out! no database\nok 2 - b\n", "passed a"},
		{"TAP: died after its plan", "1..3\nok 1 - a\n", "passed a"},
		{"TAP: subtests without a comment", v14 + "    1..1\n    ok 1 - b # time=3ms\nok 1 - a\n1..1\n",
			"passed a; passed a > b"},
		{"TAP: a comment is no test", v13 + "# starting\nok 1 - a\n1..1\n", "passed a"},
		{"TAP: colors", "\x1b[32mok\x1b[0m 1 - \x1b[1ma\x1b[0m\n1..1\n", "passed a"},
		{"TAP: documents without versions", "1..1\nok 1 a\nok 1 b\n1..1\nok 1 c\n1..1\n1..1\nok 1 d\n",
			"passed a; passed b; passed c; passed d"},
		{"TAP: a message that looks like a test", "not ok 1 a\n    ok 1 b\nok 2 c\n1..2\n", "failed a; passed c"},
		{"TAP: a printed ok", v13 + "# a\nok\nnot ok 1 x\nok then\n1..1\n", "failed a"},
		{"TAP: a printed report",
			v13 + "# " + jestDocument("x.js", "x") + "\n# Subtest: a\nok 1 - a\n1..1\n", "passed a"},
		{"TAP: a very long print", "ok 1 a\n" + strings.Repeat("x", maxLine) + "ok 7 b\n1..1\n", "passed a"},
		{"Node 18 nests under the file",
			v13 + "# Subtest: /srv/shop/a.js\n    ok 1 - b\n    1..1\nok 1 - /srv/shop/a.js\n1..1\n",
			"passed a.js > b"},
		{"Node: an empty file of any name", v13 + "# Subtest: x\nok 1 - runs on Node.js\nok 2 - check.js\n1..2\n",
			"passed runs on Node.js"},
		{"Node: a test named after a script", "# file: a.js\n" + v13 + "# Subtest: x\nok 1 - index.js\n1..1\n",
			"passed a.js > index.js"},
		{"Node 24: a filter empties one file",
			v13 + "# Subtest: a\nok 1 - a\n1..0\n" +
				"# Subtest: b.test.js\nok 2 - b.test.js\n# Subtest: c\nok 3 - c\n1..3\n",
			"passed a; passed c"},
		{"Vitest: flat", v13 + "1..1\nok 1 - a.test.js > cart > adds # time=1ms\n", "passed a.test.js > cart > adds"},

		{"marker: nothing built", "error: no such function\n# file: .\n", "unbuilt ."},
		{"marker: only a version", "# file: a.js\n" + v13 + "# file: b.js\n" + v13 + "1..0\n", "unbuilt a.js"},
		{"marker: a file without tests", "# file: a.js\n" + v13 + "# Subtest: a.js\nok 1 - a.js\n1..1\n", ""},
		{"marker: after an unfinished line", "# file: a.js\nok 1 a\n1..1\ndots..# file: ./b.js\nok 1 a\n1..1\n",
			"passed a.js > a; passed b.js > a"},
		{"marker: the name of a tape test", "# file: a.js\n" + v13 + "# file: upload\nok 1 x\n1..1\n",
			"passed a.js > file: upload"},
		{"marker: after a death, before a print",
			"# file: a.js\n" + v13 + "# a\n# file: b.js\n# loading\n" + v13 + "# b\nok 1 x\n1..1\n",
			"failed a.js > a; passed b.js > b"},

		{"Jest: after an unfinished line", "..." + jestDocument("a.js", "a"), "passed a.js > a"},
		{"Jest: two on one line", jestDocument("a.js", "a") + jestDocument("b.js", "b"),
			"passed a.js > a; passed b.js > b"},
		{"Jest: indented", "{\n  " + jestDocument("a.js", "a")[1:], "passed a.js > a"},
		{"Jest: backslashes", jestDocument(`test\a.js`, "a"), "passed test/a.js > a"},
		{"Jest: outside the checkout", jestDocument("/srv/shop2/a.js", "a"), "passed a.js > a"},
		{"Jest: a title of several lines", jestDocument("a.js", " a\n\tb "), "passed a.js > a b"},
		{"several formats", goEvents("pass TestA", "pass") + jestDocument("a.js", "a") + "\nok 1 b\n1..1\n",
			"passed a.js > a; passed b; passed p.TestA"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := summary(mustRead(t, asStdout(t, c.text))); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestReadsJUnitXML(t *testing.T) {
	suite := func(cases string) string { return `<testsuite name="s">` + cases + `</testsuite>` }
	const named = `<testcase classname="C" name="%s"/>`
	for _, c := range []struct{ name, text, want string }{
		{"no tests", `<testsuites/>`, ""},
		{"Latin-1",
			`<?xml version="1.0" encoding="ISO-8859-1"?>` + suite(fmt.Sprintf(named, "caf\xe9")), "passed C.café"},
		{"Windows", `<?xml version="1.0" encoding="Cp1252"?>` + suite(fmt.Sprintf(named, "\x80")), "passed C.€"},
		{"Shift JIS",
			`<?xml version='1.0' encoding='Shift_JIS'?>` + suite(fmt.Sprintf(named, "\x82\xa0")), "passed C.あ"},
		{"colors in a name", suite(fmt.Sprintf(named, "\x1b[1ma&#x1B;[0m&#27;[0m&#233;")), "passed C.aé"},
		{"illegal characters",
			suite("<testcase name=\"a\"><system-out>\x00\x08\xff\uffff&#0;&#xFFFE;&#xD800;</system-out></testcase>"),
			"passed s.a"},
		{"output that looks like a failure",
			suite(`<testcase name="a"><system-out><![CDATA[<failure/>]]></system-out></testcase>`), "passed s.a"},
		{"a status", suite(`<testcase name="a" status="notrun"/>`), "skipped s.a"},
		{"a failure after a skip", suite(`<testcase name="a"><skipped/><error/></testcase>`), "failed s.a"},
		{"a class without a runner", suite(`<testcase classname="C" name="initializationError"><error/></testcase>`),
			"unbuilt C"},
		{"numbered invocations", suite(fmt.Sprintf(named+named, "a(int)[1]", "a(int)[2][1]")), "passed C.a(int)"},
		{"an inherited pytest test", `<testsuite name="pytest">` +
			`<testcase classname="t.test_a.TestB" name="test_c" file="t/base.py"/></testsuite>`,
			"passed t/test_a.py::TestB::test_c"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if got := summary(mustRead(t, asFile(t, c.text))); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestOtherOutputIsNoReport(t *testing.T) {
	for _, text := range []string{
		"", "All good\n", "ok\n", "ok 1 thing done\n", "1..5\n", `{"level":"info"}`, `{"Time":"noon"}`,
		"<html></html>\n",
		"ok  \tshop/cart\t0.1s\nFAIL\tshop/tax [build failed]\n", `<?xml version="1.0"?><coverage/>`,
	} {
		if _, err := Read(asStdout(t, text)); !errors.Is(err, ErrNoReport) {
			t.Errorf("%q: got %v", text, err)
		}
	}
	if _, err := Read(Source{}); !errors.Is(err, ErrNoReport) {
		t.Errorf("no source: got %v", err)
	}
}

func TestUnreadableReportIsAnErrorThatNamesIt(t *testing.T) {
	huge := asFile(t, "<testsuites/>")
	if err := os.Truncate(huge.Files[0], maxReportSize+1); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		src  Source
		want string
	}{
		{huge, "larger than 256 MiB"},
		{Source{Files: []string{t.TempDir()}}, "not a regular file"},
		{Source{Files: []string{t.TempDir() + "/gone.xml"}}, "no such file"},
		{asFile(t, ""), "empty"},
		{asFile(t, "All good\n"), "not JUnit XML"},
		{asFile(t, "<coverage/>"), "<coverage>"},
		{asFile(t, `<?xml version="1.0"?>`), "cut off"},
		{asFile(t, `<?xml version="1.0" encoding="runes"?><testsuites/>`), `"runes"`},
		{asFile(t, "<testsuite><testcase></testsuite>"), "malformed"},
		{asFile(t, strings.Repeat("<testsuite>", 1000)), "nested"},
		{asFile(t, "1..2\nok 1 - a\n"), "fewer tests"},
		{asFile(t, "1..1\nok 1 - a {\n    1..2\n    ok 1 - b\n"), "fewer tests"},
		{asStdout(t, "TAP version 13\nok 1 - a\n"), "no plan"},
		{asStdout(t, "1..1\nnot ok 1 - a\n  ---\n  error: x\n"), "YAML"},
		{asStdout(t, goEvents("run TestA", "pass TestA")), "package p has no result"},
		{asStdout(t, goEvents("pass")+`{"Action":"sta`), "cut off"},
		{asStdout(t, `{"numFailedTestSuites":0}`), "no testResults"},
		{asStdout(t, `{"numFailedTestSuites":0,"testResults":[{"name":1}]}`), "malformed"},
	} {
		path := strings.Join(c.src.Files, "") + c.src.Stdout
		_, err := Read(c.src)
		if err == nil || errors.Is(err, ErrNoReport) {
			t.Errorf("got %v, want an error with %q", err, c.want)
		} else if !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), path) {
			t.Errorf("got %q, want %q and the path", err, c.want)
		}
	}
}

func TestReportFileCutAnywhereIsAnError(t *testing.T) {
	for _, name := range []string{"files/vitest.xml", "stdout/jest.json", "stdout/node24.tap"} {
		text := contents(t, "testdata/"+name)
		if plan := strings.Index(text, "\n1..16"); plan >= 0 {
			text = text[:plan] // only comments follow
		}
		for size := 20; size < len(text)-50; size += 7 {
			found, err := readStream(newBuilder(root), strings.NewReader(text[:size]), 0, false)
			if found && err == nil {
				t.Fatalf("%s was read with only %d of %d bytes", name, size, len(text))
			}
		}
	}
}

func TestFilesAreMergedAndWinOverStandardOutput(t *testing.T) {
	src := asStdout(t, "ok 1 - printed\n1..1\n")
	src.Files = append(asFile(t, "ok 1 - a\nok 2 - b\n1..2\n").Files, asFile(t, "not ok 1 - b\n1..1\n").Files...)
	if got, want := summary(mustRead(t, src)), "passed a; failed b"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestMessagesAreBounded(t *testing.T) {
	var text strings.Builder
	text.WriteString("<testsuites>")
	for i := range 2500 {
		const format = `<testsuite><testcase name="t%04d"><failure>%s</failure></testcase></testsuite>`
		fmt.Fprintf(&text, format, i, strings.Repeat("€", 900))
	}
	report := mustRead(t, asFile(t, text.String()+"</testsuites>"))
	total := 0
	for _, test := range report.Tests() {
		output := report.Output(test.ID)
		if len(output) > maxOutput || !utf8.ValidString(output) || test.Outcome != Failed {
			t.Fatalf("%s %s with %d bytes", test.ID, test.Outcome, len(output))
		}
		total += len(output)
	}
	if total > maxTotalOutput || total < maxTotalOutput/2 {
		t.Errorf("kept %d bytes", total)
	}
}
