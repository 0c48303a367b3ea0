package permit

import (
	"slices"
	"strings"
)

// runner is a test runner, with the options that pick tests or change what it prints.
// Those that name code to load, a program to run or a file to write are left out.
type runner struct {
	// signs are the words in the project's commands that show that it uses the runner.
	signs string
	// starts are the ways to start it.
	starts  []string
	options options
}

// testRun reports whether the call runs the project's test runner on tests in the worktree.
func (s *script) testRun(dir string, args []string) bool {
	for _, runner := range runners() {
		for _, start := range runner.starts {
			words := strings.Fields(start)
			if len(args) < len(words) || !slices.Equal(args[:len(words)], words) {
				continue
			}
			rest := args[len(words):]
			// A package manager or cargo hands on what follows "--", so options there count too.
			rest = slices.DeleteFunc(slices.Clone(rest), func(arg string) bool { return arg == "--" })
			parsed, ok := runner.options.parse(rest)
			if ok && s.project().mentions(runner.signs) && s.read(dir, parsed.operands...) {
				return true
			}
		}
	}
	return false
}

func runners() []runner {
	script := options{
		flags: "--silent --verbose --run --runInBand --bail --no-color --test-only",
		texts: "-t -g --grep --testNamePattern --test-name-pattern",
		// Any other reporter is a module to load, and any other destination a file.
		choices: "--test-reporter=spec --test-reporter=tap --test-reporter=dot --test-reporter=junit " +
			"--test-reporter=lcov --test-reporter-destination=stdout --test-reporter-destination=stderr",
	}
	all := []runner{
		{
			signs:  "go",
			starts: []string{"go test"},
			options: options{
				flags: "-v -json -race -short -failfast -cover",
				texts: "-run -skip -count -timeout -tags",
			},
		},
		{signs: "npm npx node", starts: []string{"npm test", "npm run test", "node --test"}, options: script},
		{signs: "pnpm", starts: []string{"pnpm test", "pnpm run test", "node --test"}, options: script},
		{signs: "yarn", starts: []string{"yarn test", "yarn run test", "node --test"}, options: script},
		{
			signs: "pytest",
			starts: []string{
				"pytest", "python -m pytest", "python3 -m pytest", "uv run pytest", "poetry run pytest",
				".venv/bin/pytest", ".venv/bin/python -m pytest",
			},
			options: options{flags: "-q -v -x -s --lf --no-header", texts: "-k -m -r --tb --maxfail"},
		},
		{
			signs:  "cargo",
			starts: []string{"cargo test", "cargo nextest run"},
			options: options{
				flags: "-q --quiet --lib --workspace --no-fail-fast --nocapture --exact",
				texts: "-p --package --test",
			},
		},
	}
	for _, name := range []string{"vitest", "jest", "mocha", "tape"} {
		var starts []string
		for _, launcher := range []string{"npx ", "npx --no-install ", "pnpm exec ", "yarn ", "node_modules/.bin/"} {
			starts = append(starts, launcher+name)
		}
		all = append(all, runner{signs: name, starts: starts, options: script})
	}
	return all
}
