package detect

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/shell"
)

// flagsWithValue are those of Node, Mocha and tape whose value may be the next word, which is then no test file.
const flagsWithValue = `-r --require --import --loader --experimental-loader --env-file -C --conditions --tsconfig
	--test-name-pattern --test-skip-pattern --test-concurrency --test-timeout --test-isolation --test-global-setup
	--test-coverage-include --test-coverage-exclude -t --timeout -s --slow -u --ui -g --grep -f --fgrep --retries
	--global --globals -n --node-option -j --jobs --ignore --ignore-pattern`

// eachFile returns a command that runs one test file at a time, and names each before its report. Mocha and tape stop
// at a file that does not load, and node:test does not say which file a test is in.
func (p nodePackage) eachFile(c runnerCall, manager manager) string {
	var flags, patterns []string
	for i, arg := range c.args {
		if strings.HasPrefix(arg, "-") || i > 0 && slices.Contains(strings.Fields(flagsWithValue), c.args[i-1]) {
			flags = append(flags, arg)
		} else {
			patterns = append(patterns, expandBraces(strings.Trim(arg, `"'`))...)
		}
	}
	pathspecs := lists.Map(p.testPatterns(c.runner, patterns, slices.Contains(flags, "--recursive")),
		func(pattern string) string { return shell.QuoteAlways(":(glob)" + pattern) })
	if p.hasOwnPrograms(manager) {
		manager.exec = `PATH="$PWD/node_modules/.bin:$PATH"` // npx would add its own start-up to each file
	}
	run := call{env: c.start.env, words: slices.Concat(c.start.words, flags)}.text(manager)
	name := "$file"
	if p.dir != "." {
		name = "$PWD/$file"
	}
	// Ignored files count, since the tests may just have been compiled.
	return "git -c core.quotePath=false ls-files -co -x node_modules -- " + strings.Join(pathspecs, " ") + ` | {
  failed=0
  while IFS= read -r file; do
    echo "# file: ` + name + `"
    ` + run + ` "$file" </dev/null || failed=1
  done
  exit $failed
}`
}

// hasOwnPrograms reports whether the package's programs are sure to be in its own node_modules.
func (p nodePackage) hasOwnPrograms(manager manager) bool {
	return p.has(manager.lockfile) && manager.node == "node"
}

// testPatterns returns the globs of the test files, for the files and folders that a script names or by default.
func (p nodePackage) testPatterns(runner string, named []string, recursive bool) []string {
	if len(named) == 0 && runner == nodeTest {
		patterns := []string{"**/*[._-]test.*js", "**/test-*.*js", "**/test.*js", "**/test/**/*.*js"}
		if p.hasNamed("*.ts", "*.[cm]ts") && !p.hasNamed(`*[._\-]test.*js`) && !p.sub("test").hasNamed("*.*js") {
			return lists.Map(patterns, func(pattern string) string { return strings.TrimSuffix(pattern, "js") + "ts" })
		}
		return patterns
	}
	if len(named) == 0 {
		named = []string{"test"}
	}
	return lists.Map(named, func(pattern string) string {
		pattern = strings.TrimSuffix(strings.TrimPrefix(pattern, "./"), "/")
		switch {
		case strings.ContainsAny(pattern, "*?[") || isNamed(pattern, "*.*js", "*.*ts", "*.[jt]sx"):
			return pattern
		case p.has(pattern + ".js"):
			return pattern + ".js"
		case recursive || runner == nodeTest:
			return pattern + "/**/*.*js"
		}
		return pattern + "/*.*js"
	})
}

// expandBraces turns *.{js,ts} into two patterns, since git knows no braces.
func expandBraces(pattern string) []string {
	word := &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: pattern}}}
	syntax.SplitBraces(word)
	var patterns []string
	for expanded, err := range expand.BracesSeq(nil, word) {
		if err != nil {
			return []string{pattern}
		}
		patterns = append(patterns, expanded.Lit())
	}
	return patterns
}
