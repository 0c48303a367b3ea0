package testreport

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// goReader reads the events of `go test -json`. Those of several packages may be interleaved.
type goReader struct {
	results  *builder
	packages map[string]*goPackage // those that have started and not ended
	found    bool
}

type goPackage struct {
	path     string
	open     map[string]*goTest // the tests without a result so far
	stable   map[string]string  // each test's name without the numbers that Go gives to namesakes
	panicked bool               // a test has been blamed for a panic, so the others that ran are bystanders
}

type goTest struct {
	paused   bool // in t.Parallel, waiting for its turn
	panicked bool
	output   []byte
}

type goEvent struct{ action, pkg, test, output string }

// line reads one line, and reports whether it belongs to this format.
func (g *goReader) line(line string) (bool, error) {
	if path, ok := plainBuildFailure(line); ok {
		g.addUnbuilt(path)
		return true, nil
	}
	start := goEventStart(line)
	if start < 0 {
		return false, nil
	}
	line = line[start:]
	if !gjson.Valid(line) {
		if g.found {
			return true, errors.New("an event of go test -json is malformed or cut off")
		}
		return false, nil
	}
	event := parseGoEvent(line)
	if event.action == "build-output" || event.action == "build-fail" {
		g.found = true
		return true, nil
	}
	if event.action == "" || event.pkg == "" {
		return false, nil
	}
	g.found = true
	g.apply(event)
	return true, nil
}

// plainBuildFailure reads the line that Go before 1.24 prints among the events for a package that does not build.
func plainBuildFailure(line string) (path string, ok bool) {
	rest, ok := strings.CutPrefix(line, "FAIL\t")
	path, reason, _ := strings.Cut(rest, " ")
	return path, ok && (reason == "[build failed]" || reason == "[setup failed]")
}

// goEventStart returns where an event starts, or -1. An earlier command may have left its last line open.
func goEventStart(line string) int {
	start := strings.Index(line, `{"`)
	if start < 0 {
		return -1
	}
	for _, key := range []string{`{"Time":`, `{"Action":`, `{"ImportPath":`} {
		if strings.HasPrefix(line[start:], key) {
			return start
		}
	}
	return -1
}

func parseGoEvent(line string) goEvent {
	var event goEvent
	gjson.Parse(line).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "Action":
			event.action = value.Str
		case "Package":
			event.pkg = value.Str
		case "Test":
			event.test = value.Str
		case "Output":
			event.output = value.Str
		}
		return true
	})
	return event
}

var goOutcomes = map[string]Outcome{"pass": Passed, "fail": Failed, "skip": Skipped}

func (g *goReader) apply(event goEvent) {
	pkg := g.packages[event.pkg]
	if pkg == nil {
		pkg = &goPackage{path: strings.Clone(event.pkg), open: map[string]*goTest{}, stable: map[string]string{}}
		g.packages[pkg.path] = pkg
	}
	outcome, ends := goOutcomes[event.action]
	test := pkg.open[event.test]
	switch {
	case event.test == "":
		if ends {
			g.endPackage(pkg, outcome)
		}
	case ends:
		g.endTest(pkg, event.test, outcome)
	case event.action == "run":
		pkg.panicked = false // the package went on, so that was only a print
		name := strings.Clone(event.test)
		pkg.stable[name] = pkg.stableName(name)
		// A benchmark has no event for its end.
		if !strings.HasPrefix(name, "Benchmark") {
			pkg.open[name] = &goTest{}
		}
	case test == nil:
	case event.action == "pause" || event.action == "cont":
		test.paused = event.action == "pause"
	case event.action == "output":
		test.record(event.output)
	}
}

func (t *goTest) record(output string) {
	t.panicked = t.panicked || strings.HasPrefix(output, "panic: ")
	text := strings.TrimLeft(output, " ")
	for _, frame := range []string{"=== ", "--- PASS", "--- FAIL", "--- SKIP"} {
		if strings.HasPrefix(text, frame) {
			return
		}
	}
	t.output = append(t.output, output[:min(len(output), maxOutput-len(t.output))]...)
}

// stableName drops the numbers by which Go tells apart subtests of one name, and the seeds of a fuzz test.
// They are positions, which an added case would shift.
func (p *goPackage) stableName(name string) string {
	parent, title := "", name
	for i := strings.LastIndexByte(name, '/'); i > 0; i = strings.LastIndexByte(name[:i], '/') {
		if stable, ok := p.stable[name[:i]]; ok {
			parent, title = stable, name[i:]
			break
		}
	}
	number := strings.LastIndexByte(title, '#')
	if number >= 0 && isDigits(title[number+1:]) {
		base := name[:len(name)-len(title)+number]
		_, repeated := p.stable[base]
		switch {
		case title[:number] == "/":
			title = "/#00"
		case repeated, title[:number] == "/seed" && strings.HasPrefix(name, "Fuzz"):
			title = title[:number]
		}
	}
	return parent + title
}

func (g *goReader) endTest(pkg *goPackage, name string, outcome Outcome) {
	var output []byte
	if test := pkg.open[name]; test != nil {
		output = test.output
		pkg.panicked = pkg.panicked || test.panicked && outcome == Failed
		delete(pkg.open, name)
	}
	if stable, ok := pkg.stable[name]; ok {
		name = stable
	}
	result := Test{ID: pkg.path + "." + name, Name: afterLast(name, "/"), Unit: pkg.path, Outcome: outcome}
	g.results.add(result, string(output))
}

func (g *goReader) endPackage(pkg *goPackage, outcome Outcome) {
	delete(g.packages, pkg.path)
	if outcome != Failed {
		return
	}
	// Without a first test, it failed in the compiler, in vet, in an init function or in TestMain.
	if len(pkg.stable) == 0 {
		g.addUnbuilt(pkg.path)
	}
	if pkg.panicked {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(pkg.open)) {
		if !pkg.open[name].paused {
			g.endTest(pkg, name, Failed)
		}
	}
}

func (g *goReader) end() error {
	if len(g.packages) > 0 {
		path := slices.Min(slices.Collect(maps.Keys(g.packages)))
		return fmt.Errorf("the output of go test -json is cut off: package %s has no result", path)
	}
	return nil
}

// addUnbuilt notes a package that did not build. Without a module, go names the pattern that it was given.
func (g *goReader) addUnbuilt(path string) {
	if strings.HasSuffix(path, "...") {
		path = wholeProject
	}
	g.results.addUnbuilt(path)
}
