package detect

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"dotclaude/internal/sys/lists"
)

// The runners, by the names of their programs.
const (
	vitest   = "vitest"
	jest     = "jest"
	mocha    = "mocha"
	tape     = "tape"
	nodeTest = "node:test"
)

func isRunner(program string) bool {
	return slices.Contains([]string{vitest, jest, mocha, tape}, program)
}

// runnerCall is a call of a runner, split after the word that names it.
type runnerCall struct {
	runner string
	start  call
	args   []string
}

// asRunner finds the runner in a call, also behind a launcher such as `dotenv --`.
func (p nodePackage) asRunner(c call) (runnerCall, bool) {
	split := func(runner string, at int) (runnerCall, bool) {
		start := call{env: c.env, words: slices.Clip(c.words[:at])}
		return runnerCall{runner: runner, start: start, args: c.words[at:]}, true
	}
	for i, word := range c.words {
		name := strings.TrimPrefix(strings.TrimSuffix(path.Base(word), ".js"), "_")
		isProgram := i == 0 || c.words[i-1] == "--" || strings.Contains(word, "node_modules/")
		switch {
		case isRunner(name) && isProgram:
			return split(name, i+1)
		case word == "--test" && (c.program() == "node" || c.program() == "tsx"):
			return split(nodeTest, 1)
		case word == "test" && i == 1 && (c.program() == "react-scripts" || c.program() == "craco"):
			return split(jest, 2)
		}
	}
	runsTests := func(word string) bool { return strings.HasPrefix(strings.TrimPrefix(word, "./"), "test") }
	if c.program() == "node" && p.dependsOn(tape) && slices.ContainsFunc(c.words, runsTests) {
		return split(tape, 1)
	}
	return runnerCall{}, false
}

// scriptSuite returns the suite that the package's test script runs, after the steps that come first in it.
//
// It does not call the script: any package may change that, and so could change how its own work is judged.
func (p nodePackage) scriptSuite(manager manager) (Suite, bool) {
	var steps []string
	calls := p.calls("test")
	for i, c := range calls {
		found, isRunner := p.asRunner(c)
		if !isRunner {
			if !c.onlyChecks() {
				steps = append(steps, c.text(manager))
			}
			continue
		}
		suite := p.suite(found, manager)
		suite.command = strings.Join(append(steps, suite.command), " && ")
		for _, later := range calls[i+1:] {
			if _, isRunner := p.asRunner(later); isRunner {
				suite.notes = append(suite.notes, fmt.Sprintf("left out `%s`, a further run in the test script of %s",
					strings.Join(later.words, " "), p.path("package.json")))
			}
		}
		return suite, true
	}
	return Suite{}, false
}

// guessedSuite goes by the dependencies, and for node:test by the imports.
func (p nodePackage) guessedSuite(manager manager) (Suite, bool) {
	if runner, found := lists.Find([]string{vitest, jest, mocha, tape}, p.dependsOn); found {
		return p.suite(runnerCall{runner: runner, start: call{words: []string{runner}}}, manager), true
	}
	usesNodeTest := func(file string) bool {
		return isScriptTest(file) && strings.Contains(p.text(file), nodeTest) && !p.isInOtherPackage(file)
	}
	if slices.ContainsFunc(p.files, usesNodeTest) {
		return p.suite(runnerCall{runner: nodeTest, start: call{words: []string{"node"}}}, manager), true
	}
	return Suite{}, false
}

func (p nodePackage) isInOtherPackage(file string) bool {
	for dir := path.Dir(file); dir != "."; dir = path.Dir(dir) {
		if p.has(dir + "/package.json") {
			return true
		}
	}
	return false
}

func isScriptTest(file string) bool {
	return isNamed(file, "*.[jt]s", "*.[cm][jt]s", "*.[jt]sx") &&
		(isNamed(file, `*[._\-]test.*`, `*[._\-]spec.*`, `test[.\-]*`) ||
			isBelow(file, []string{"test", "tests", "__tests__", "spec"}))
}

// Flags that are taken out of a script. They would watch, stop early, run only some tests, rewrite snapshots, spend
// time on coverage or report in another form. A trailing = marks one whose value may be the next word.
const (
	droppedOfVitest = `run watch dev --run --watch -w --ui --open --reporter= --outputFile= --coverage --bail=
		-u --update --changed --passWithNoTests`
	droppedOfJest = `--watch --watchAll --coverage --collectCoverage --coverageReporters= --reporters=
		--json --outputFile= --bail -b -u --updateSnapshot -o --onlyChanged --changedSince=
		--ci --passWithNoTests`
	droppedOfMocha    = `--watch -w --bail -b --reporter= -R= --reporter-option= --reporter-options= -O= --parallel -p`
	droppedOfNodeTest = `--test --watch --test-reporter= --test-reporter-destination= --experimental-test-coverage
		--test-update-snapshots`
)

func (p nodePackage) suite(c runnerCall, manager manager) Suite {
	suite := Suite{Runner: c.runner, Dir: p.dir, hasTests: slices.ContainsFunc(p.files, isScriptTest), prints: true}
	command := func(dropped, added string) string {
		words := slices.Concat(c.start.words, without(c.args, dropped), []string{added})
		return call{env: c.start.env, words: words}.text(manager)
	}
	switch c.runner {
	case vitest:
		// With CI set, a snapshot that is missing fails, where it would be written.
		c.start.env = appendNew(slices.Clip(c.start.env), "CI=true")
		c.start.words = append(c.start.words, "run")
		// The paths in its JUnit XML start at the package, and those in its JSON are whole.
		report := "--reporter=json"
		if p.dir == "." {
			report = "--reporter=junit --outputFile=" + reportFile(vitest, p.dir, ".xml")
			suite.prints = false
		}
		suite.Runner = "Vitest"
		suite.command = command(droppedOfVitest, "--passWithNoTests "+report)
	case jest:
		suite.Runner = "Jest"
		added := "--ci --json --passWithNoTests"
		if len(c.start.words) > 1 && c.start.words[1] == "test" {
			added += " --watchAll=false"
		}
		suite.command = command(droppedOfJest, added)
	case mocha:
		suite.Runner = "Mocha"
		if p.mochaChoosesFiles(c.args) {
			suite.command = command(droppedOfMocha, "--reporter xunit")
			suite.notes = []string{"Mocha's own settings choose the files, so one that does not load stops them all"}
			break
		}
		c.args = append(without(c.args, droppedOfMocha), "--reporter=xunit")
		suite.command = p.eachFile(c, manager)
	case nodeTest:
		c.args = append(without(c.args, droppedOfNodeTest), "--test", "--test-reporter=tap")
		suite.command = p.eachFile(c, manager)
	case tape:
		suite.command = p.eachFile(c, manager)
	}
	return suite
}

// without returns the arguments less the flags, each with its value and its dotted forms, such as --coverage.all.
func without(args []string, flags string) []string {
	dropped := strings.Fields(flags)
	var kept []string
	for i := 0; i < len(args); i++ {
		name, _, hasValue := strings.Cut(args[i], "=")
		if strings.HasPrefix(name, "--") {
			name, _, _ = strings.Cut(name, ".")
		}
		takesValue := slices.Contains(dropped, name+"=")
		if !takesValue && !slices.Contains(dropped, name) {
			kept = append(kept, args[i])
			continue
		}
		if hasValue || i+1 == len(args) {
			continue
		}
		next := args[i+1]
		isPlainValue := next == "true" || next == "false" || strings.Trim(next, "0123456789") == ""
		if isPlainValue || takesValue && !strings.HasPrefix(next, "-") {
			i++
		}
	}
	return kept
}

// mochaChoosesFiles reports whether settings add to the files that Mocha is given, or take from them.
func (p nodePackage) mochaChoosesFiles(args []string) bool {
	settings := p.manifest.Get("mocha").Raw
	for _, extension := range strings.Fields("js cjs mjs json jsonc yaml yml") {
		settings += p.text(".mocharc." + extension)
	}
	isSet := func(key string) bool { return strings.Contains(settings, key) }
	return slices.ContainsFunc(strings.Fields("spec extension recursive ignore exclude"), isSet) ||
		len(without(args, "--config --spec --extension --ignore --exclude --file")) < len(args)
}
