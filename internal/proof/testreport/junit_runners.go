package testreport

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// JUnit XML has no standard. Each runner puts other things in a case's name and class, and writes cases that are
// no tests: files that did not load, hooks, and describe blocks. This file knows the runners.

func (j *junitReader) addSuite(suite junitSuite) {
	isVitest := j.rootName == "vitest tests" ||
		isScript(suite.name) && len(suite.cases) > 0 && suite.cases[0].class == suite.name
	if isVitest {
		j.addVitestFile(suite)
		return
	}
	for _, c := range suite.cases {
		c.file = cmp.Or(j.results.root.relative(cmp.Or(c.file, suite.file)), j.markedFile)
		switch {
		case suite.name == "pytest" || j.rootName == "pytest tests":
			j.addPytestCase(c)
		case j.rootName == "Mocha Tests":
			j.addMochaCase(c)
		case j.rootName == "jest tests":
			j.addJestCase(c)
		case j.rootName == "nextest-run":
			j.add(c, Test{ID: joinID(c.class, c.name), Name: afterLast(c.name, "::"), Unit: c.class})
		case j.rootName == "" && c.class == "test":
			j.addNodeCase(suite, c)
		default:
			j.addClassCase(suite, c)
		}
	}
}

func (j *junitReader) add(c junitCase, test Test) {
	test.Outcome = c.outcome
	j.results.add(test, c.output)
}

// addVitestFile adds one file. After its tests, Vitest lists the file itself and each describe block that had an
// error, by the block's own title.
func (j *junitReader) addVitestFile(suite junitSuite) {
	file := j.results.root.relative(suite.name)
	blocks := map[string]bool{suite.name: true}
	for _, c := range suite.cases {
		titles := strings.Split(c.name, " > ")
		for _, title := range titles[:len(titles)-1] {
			blocks[title] = true
		}
	}
	tests := suite.cases
	for len(tests) > 0 {
		last := tests[len(tests)-1]
		isBlock := blocks[last.name] || strings.HasPrefix(last.message, "No test found in suite")
		if last.outcome != Failed || !isBlock {
			break
		}
		tests = tests[:len(tests)-1]
	}
	failedToLoad := func(c junitCase) bool { return c.name == suite.name && !saysFileHasNoTests(c.message) }
	if len(tests) == 0 && slices.ContainsFunc(suite.cases, failedToLoad) {
		j.results.addUnbuilt(file)
	}
	for _, c := range tests {
		name := cmp.Or(c.name, unnamed)
		j.add(c, Test{ID: joinID(file, name), Name: afterLast(name, " > "), Unit: file, File: file})
	}
}

// addPytestCase rebuilds pytest's own id, file::class::test, from the dotted class name.
func (j *junitReader) addPytestCase(c junitCase) {
	if c.class == "" {
		// This is a module or folder that failed or skipped itself, or the nameless rest of an interrupted run.
		if c.outcome == Failed && c.message == "collection failure" {
			j.results.addUnbuilt(cmp.Or(c.file, strings.ReplaceAll(c.name, ".", "/")+".py"))
		}
		return
	}
	module := c.file
	dotted := strings.ReplaceAll(strings.TrimSuffix(c.file, ".py"), "/", ".")
	classes, inFile := strings.CutPrefix(c.class+".", dotted+".")
	if !inFile {
		// The report has no file, or has that of an inherited test's base class.
		c.file = ""
		module, classes = splitPythonClasses(c.class)
	}
	id := module + "::" + strings.ReplaceAll(classes, ".", "::") + c.name
	j.add(c, Test{ID: id, Name: c.name, Unit: module, File: c.file})
}

// splitPythonClasses splits "tests.test_cart.TestEmpty" into "tests/test_cart.py" and "TestEmpty.".
func splitPythonClasses(dotted string) (module, classes string) {
	parts := strings.Split(dotted, ".")
	for len(parts) > 1 {
		last := parts[len(parts)-1]
		if initial, _ := utf8.DecodeRuneInString(last); !unicode.IsUpper(initial) {
			break
		}
		parts, classes = parts[:len(parts)-1], last+"."+classes
	}
	return strings.Join(parts, "/") + ".py", classes
}

func (j *junitReader) addMochaCase(c junitCase) {
	if c.outcome == Failed && isMochaHook(c.name) {
		return
	}
	name := cmp.Or(c.name, unnamed)
	j.add(c, Test{ID: joinID(c.file, c.class, name), Name: name, Unit: c.file, File: c.file})
}

// addJestCase reads jest-junit, whose name has the describe blocks and the title with only spaces between them.
func (j *junitReader) addJestCase(c junitCase) {
	switch {
	case c.class == "Test suite failed to run":
		// The file is listed twice, and the text of the second entry is JSON.
		if c.outcome == Failed && !saysFileHasNoTests(c.message) {
			j.results.addUnbuilt(j.results.root.relative(c.name))
		}
	case strings.Contains(c.name, "Test execution failure: could be caused by test hooks"):
	case c.class == c.name || c.class == c.file:
		j.add(c, Test{ID: joinID(c.file, c.name), Name: c.name, Unit: c.file, File: c.file})
	default:
		j.add(c, Test{ID: joinID(c.file, c.class, c.name), Name: c.name, Unit: c.file, File: c.file})
	}
}

// addNodeCase reads node:test. Only newer versions of Node give the file, so it stays out of the id.
func (j *junitReader) addNodeCase(suite junitSuite, c junitCase) {
	if suite.path == "" && namesTestFile(c.name, c.file) {
		if c.outcome == Failed {
			j.results.addUnbuilt(cmp.Or(c.file, j.results.root.relative(c.name)))
		}
		return
	}
	if c.outcome == Failed && c.problemType == nodeCancelled {
		return
	}
	name := cmp.Or(c.name, unnamed)
	unescape := func(text string) string { return strings.ReplaceAll(text, "&quot;", `"`) } // Node escapes it twice
	id := joinID(j.markedFile, unescape(suite.path), unescape(name))
	j.add(c, Test{ID: id, Name: unescape(name), Unit: c.file, File: c.file})
}

// addClassCase reads Maven Surefire and any other runner that gives a class and a method.
func (j *junitReader) addClassCase(suite junitSuite, c junitCase) {
	class := cmp.Or(c.class, suite.path)
	if isAbsolute(class) {
		class = j.results.root.relative(class)
	}
	unit, _, _ := strings.Cut(class, "$") // a nested class
	// Surefire lists a class that could not start, or is switched off, like a test.
	namesClass := c.name == suite.name && strings.Contains(c.name, ".")
	if namesClass || c.name == "" || c.name == "initializationError" {
		if c.outcome == Failed && len(suite.cases) == 1 {
			j.results.addUnbuilt(unit)
		}
		return
	}
	name := withoutInvocationNumbers(c.name)
	id := name
	if class != "" {
		id = class + "." + name
	}
	j.add(c, Test{ID: id, Name: name, Unit: unit, File: c.file})
}

// withoutInvocationNumbers turns JUnit's "adds(int)[2]" into "adds(int)". The number is a position.
func withoutInvocationNumbers(name string) string {
	for {
		open := strings.LastIndexByte(name, '[')
		if open <= 0 || !strings.HasSuffix(name, "]") || !isDigits(name[open+1:len(name)-1]) {
			return name
		}
		name = name[:open]
	}
}
