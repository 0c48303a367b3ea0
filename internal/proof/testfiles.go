package proof

import (
	"strings"

	"github.com/git-pkgs/gitignore"
)

// usualTestFiles are the conventions of the common runners, as patterns of .gitignore.
const usualTestFiles = `test/ tests/ testdata/ __tests__/ __mocks__/ __snapshots__/ __fixtures__/ /spec/ /e2e/
	*_test.* *.test.* *.spec.* *-test.* test_*.py test-*.js test-*.mjs test-*.cjs test.js test.mjs test.cjs
	tests.py conftest.py *_spec.rb *.snap *.snapshot`

// TestFiles returns the test of whether a path is a test's, by the patterns of `proof.files`.
func TestFiles(patterns []string) func(path string) bool {
	if len(patterns) == 0 {
		patterns = strings.Fields(usualTestFiles)
	}
	matcher := gitignore.New("")
	matcher.AddPatterns([]byte(strings.Join(patterns, "\n")), "")
	return matcher.Match
}
