package detect

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
)

type files = map[string]string

// detected returns the suites of a project with the files, and their settings as config.yaml reads them back.
func detected(t *testing.T, tree files) (suites []Suite, notes []string, config project.Config) {
	t.Helper()
	dir := t.TempDir()
	if err := exec.Command("git", "init", "-q", dir).Run(); err != nil {
		t.Fatal(err)
	}
	for name, text := range tree {
		if err := os.MkdirAll(filepath.Join(dir, filepath.Dir(name)), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	top, err := readTree(t.Context(), git.In(dir))
	if err != nil {
		t.Fatal(err)
	}
	suites, notes = findSuites(top)
	want := combine(suites)
	config, faults := project.ParseConfig(textOf(settingsOf(want)))
	want.Text, want.VerifyTimeout, want.Run = config.Text, config.VerifyTimeout, config.Run
	if len(faults) > 0 || !reflect.DeepEqual(config, want) {
		t.Fatalf("%s\nis read as\n%+v, with %v; want\n%+v", config.Text, config, faults, want)
	}
	for _, command := range []string{config.Prepare, config.Proof.Tests} {
		if output, err := exec.Command("sh", "-n", "-c", command).CombinedOutput(); err != nil {
			t.Fatalf("%s\n%s", command, output)
		}
	}
	return suites, notes, config
}

func TestSettingsFollowTheProject(t *testing.T) {
	const vitestPackage = `{"scripts": {"test": "vitest"}}`
	for name, test := range map[string]struct {
		files  files
		suites string
		// has and lacks are parts of the settings or the notes.
		has, lacks []string
	}{
		"nothing known": {files: files{"Makefile": "", "package.json": `{"scripts": {"test": "ava"}}`},
			has: []string{"package.json runs none of"}},
		"broken manifest": {files: files{"package.json": `{"scripts": `}, has: []string{"is not valid JSON"}},
		"Go modules": {
			files: files{"go.mod": "", "a_test.go": "", "tools/go.mod": "", "api/go.mod": "", "api/a_test.go": "",
				"testdata/x/go.mod": "", "testdata/x/a_test.go": ""},
			suites: "Go, Go in api",
			has:    []string{"api/go.sum: \"(cd api && go mod tidy)\"", "left out Go in tools", "go-api.stdout"},
		},
		"Go workspace": {files: files{"go.work": "", "a/go.mod": "", "b/go.mod": ""}, suites: "Go",
			has: []string{"$(go list -m", "b/go.mod:"}},
		"vendored Go": {files: files{"go.mod": "", "vendor/modules.txt": ""}, suites: "Go",
			has: []string{"vendor: go mod vendor"}, lacks: []string{"prepare"}},
		"npm": {files: files{"package.json": vitestPackage, "package-lock.json": ""}, suites: "Vitest",
			has: []string{"prepare: npm ci\n", "keys: [package-lock.json, package.json]", "paths: [node_modules]",
				"package-lock.json: npm install --package-lock-only --ignore-scripts"}},
		"ignored lockfile": {
			files:  files{"package.json": vitestPackage, "package-lock.json": "", ".gitignore": "*-lock.json"},
			suites: "Vitest", has: []string{"npm install --no-package-lock", "git has no package-lock.json"},
		},
		"unignored node_modules": {files: files{"node_modules/a/package.json": vitestPackage}},
		"yarn 1": {files: files{"package.json": vitestPackage, "yarn.lock": ""}, suites: "Vitest",
			has: []string{"yarn install --frozen-lockfile"}},
		"later yarn": {files: files{"package.json": vitestPackage, "yarn.lock": "\n__metadata:"}, suites: "Vitest",
			has: []string{"yarn install --immutable", ".pnp.cjs", "yarn run --binaries-only vitest"}},
		"npm workspace": {
			files: files{
				"package.json": `{"workspaces": ["p/*"], "scripts": {"test": "npm test -ws"},
					"devDependencies": {"vitest": "4"}}`,
				"package-lock.json": "", "p/a/package.json": vitestPackage,
				"p/b/package.json": `{"scripts": {"test": "jest"}}`,
			},
			suites: "Vitest in p/a, Jest in p/b",
			has:    []string{"prepare: npm ci\n", "p/b/node_modules", "--reporter=json"},
		},
		"pnpm workspace": {
			files: files{"package.json": vitestPackage, "pnpm-lock.yaml": "", "pnpm-workspace.yaml": "packages: [a]",
				"a/package.json": vitestPackage},
			suites: "Vitest", has: []string{"pnpm install --frozen-lockfile", "a/package.json:"},
			lacks: []string{"keys"},
		},
		"install that builds": {files: files{"package.json": `{"scripts": {"test": "jest", "prepare": "tsc"}}`},
			suites: "Jest", lacks: []string{"keys"}},
		"install of hooks": {files: files{"package.json": `{"scripts": {"test": "jest", "prepare": "husky"}}`},
			suites: "Jest", has: []string{"keys"}},
		"no test script": {files: files{"package.json": "{}", "a.test.js": "require('node:test')"},
			suites: "node:test"},
		"Mocha with a spec": {
			files:  files{"package.json": `{"scripts": {"test": "mocha"}, "mocha": {"spec": "t/*.js"}}`},
			suites: "Mocha", has: []string{"tests: npx --no-install mocha --reporter xunit", "stops them all"},
		},
		"Python tools alone": {files: files{"requirements.txt": "", "pyproject.toml": "[tool.codespell]"}},
		"loose Python tests": {files: files{"test_a.py": ""}, suites: "pytest",
			has: []string{`PYTHONPATH="$PWD" python3 -B -m pytest`}},
		"Python in a folder": {
			files:  files{"api/setup.py": "", "api/lib/a/b.py": "", ".venv/pyvenv.cfg": ""},
			suites: "pytest in api", has: []string{`"$PWD/lib":"$PWD" "$DOTCLAUDE_MAIN/.venv/bin/python"`, "meta_path"},
		},
		"uv": {files: files{"pyproject.toml": "[project]", "uv.lock": ""}, suites: "pytest",
			has: []string{"uv sync --locked", "paths: [.venv]", "uv.lock: uv lock"}, lacks: []string{"DOTCLAUDE_MAIN"}},
		"Cargo workspace": {files: files{"Cargo.toml": "", "Cargo.lock": "", "a/Cargo.toml": ""}, suites: "nextest",
			has: []string{"cargo fetch --locked", "paths: [target]", "a/Cargo.toml:"}},
		"Maven modules": {files: files{"pom.xml": "", "mvnw": "", "a/pom.xml": "", "a/src/test/A.java": ""},
			suites: "Maven", has: []string{"./mvnw -B", "surefire-reports", "a/pom.xml:"}, lacks: []string{"cache"}},
		"odd folder": {
			files:  files{"it's $a/go.mod": "", "it's $a/a_test.go": "", "-b/go.mod": "", "-b/a_test.go": ""},
			suites: "Go in -b, Go in it's $a", has: []string{"cd ./-b"}, lacks: []string{"cd it's"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			suites, notes, config := detected(t, test.files)
			if got := strings.Join(lists.Map(suites, Suite.String), ", "); got != test.suites {
				t.Errorf("found %q, want %q", got, test.suites)
			}
			text := config.Text + strings.Join(notes, "\n")
			for _, part := range test.has {
				if !strings.Contains(text, part) {
					t.Errorf("%s\nlacks %s", text, part)
				}
			}
			for _, part := range test.lacks {
				if strings.Contains(text, part) {
					t.Errorf("%s\nhas %s", text, part)
				}
			}
		})
	}
}

func TestTheTestScriptKeepsWhatTestsNeed(t *testing.T) {
	const jestFlags = " --ci --json --passWithNoTests"
	for scripts, parts := range map[string][]string{
		`"test": "jest --coverage --bail 1 -c cfg.js -u"`: {"npx --no-install jest -c cfg.js" + jestFlags},
		`"test": "cross-env TZ=UTC npm run unit -- -i", "unit": "nyc --all jest"`: {
			"TZ=UTC npx --no-install jest -i" + jestFlags},
		`"pretest": "eslint . && tsc -p .", "test": "tsc --noEmit && jest"`: {
			"npx --no-install tsc -p . && npx --no-install jest" + jestFlags},
		`"test": "run-s lint 'test:*'", "lint": "xo", "test:a": "jest a", "test:b": "jest b"`: {
			"npx --no-install jest a" + jestFlags},
		`"test": "npm run again && jest", "again": "npm test"`: {"npx --no-install jest" + jestFlags},
		`"test": "node --experimental-vm-modules node_modules/jest/bin/jest.js"`: {
			"node --experimental-vm-modules node_modules/jest/bin/jest.js" + jestFlags},
		`"test": "react-scripts test"`: {"npx --no-install react-scripts test" + jestFlags + " --watchAll=false"},
		`"test": "dotenv -e .env -- vitest run --reporter dot --coverage.all --dir src"`: {
			"CI=true npx --no-install dotenv -e .env -- vitest run --dir src --passWithNoTests --reporter=junit"},
		`"test": "node --import tsx --test --test-reporter spec 'src/**/*.test.{ts,tsx}'"`: {
			"git ", `-- ':(glob)src/**/*.test.ts' ':(glob)src/**/*.test.tsx' |`,
			` node --import tsx --test --test-reporter=tap "$file"`},
		`"test": "mocha -r ./setup.js -R spec --recursive spec/"`: {
			"git ", `-- ':(glob)spec/**/*.*js' |`, `mocha -r ./setup.js --recursive --reporter=xunit "$file"`},
		`"test": "tape test/*.js | faucet"`: {"git ", `-- ':(glob)test/*.js' |`, ` tape "$file"`},
	} {
		_, _, config := detected(t, files{"package.json": `{"scripts": {` + scripts + `}}`})
		got := config.Proof.Tests
		if !strings.HasPrefix(got, parts[0]) {
			t.Errorf("%s\ngives %s\nwant it to start with %s", scripts, got, parts[0])
		}
		for _, part := range parts[1:] {
			if !strings.Contains(got, part) {
				t.Errorf("%s\ngives %s\nwithout %s", scripts, got, part)
			}
		}
	}
}
