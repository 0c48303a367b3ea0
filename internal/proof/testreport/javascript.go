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
// has no tests or exits with an error. The file that is known to be running may be empty.
func namesTestFile(name, running string) bool {
	return isScript(name) && (isAbsolute(name) || withSlashes(name) == running || testPath().MatchString(name))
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
