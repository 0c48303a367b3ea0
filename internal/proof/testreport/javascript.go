package testreport

import (
	"path"
	"regexp"
	"strings"
	"sync"
)

// This file has what the JavaScript runners do alike in TAP and in JUnit XML.

// nodeCancelled is node:test's kind of failure for a test that it gave up because a hook or the parent failed.
const nodeCancelled = "cancelledByParent"

func isScript(name string) bool {
	switch path.Ext(name) {
	case ".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx":
		return true
	}
	return false
}

var testPath = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\S*[/\\._-])?(test|spec)s?[/\\._-]|\.(test|spec)\.\w+$`)
})

// namesTestFile reports whether a top-level result stands for a file. node:test lists a file like a test if it
// has no tests or exits with an error. Where the running file is unknown, any name that could be a path is one:
// better to lose a test called "index.js" than to count an empty file as a pass.
func namesTestFile(name, running string) bool {
	if !isScript(name) {
		return false
	}
	if isAbsolute(name) || testPath().MatchString(name) {
		return true
	}
	if running == "" {
		return !strings.Contains(name, " ") || strings.Contains(name, "/")
	}
	return strings.HasSuffix("/"+running, "/"+withSlashes(name))
}

var mochaHook = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^| )"(before|after) (all|each)" hook($|:| for "| in ")`)
})

// isMochaHook reports whether a failure is that of a hook, which Mocha lists like a test.
func isMochaHook(name string) bool {
	return strings.Contains(name, `" hook`) && mochaHook().MatchString(name)
}

// saysFileHasNoTests recognizes how Jest and Vitest fail a file that did load.
func saysFileHasNoTests(message string) bool {
	return strings.Contains(message, "Your test suite must contain at least one test") ||
		strings.Contains(message, "No test suite found in file")
}
