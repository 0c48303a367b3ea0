package detect

import (
	"fmt"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/proof/testreport"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/shell"
)

// Suite is the tests that one runner runs in one folder.
type Suite struct {
	Runner string `json:"runner"`
	// Dir is the path from the root, or ".".
	Dir string `json:"dir"`

	// command runs in Dir.
	command string
	// prints says that the command gives its report on stdout.
	prints bool
	// reports are the patterns of `proof.reports`.
	reports []string
	// hasTests says that some file looks like a test. Some runners fail without one.
	hasTests bool
	// needs names what must be installed beforehand.
	needs string
	setup setup
	notes []string
}

func (s Suite) String() string {
	if s.Dir == "." {
		return s.Runner
	}
	return s.Runner + " in " + s.Dir
}

// setup is how a suite's dependencies get installed. Its commands run at the root.
type setup struct {
	prepare string
	cache   project.Cache
	// always says that prepare must not be skipped, since it makes more than the cache keeps.
	always bool
	shared project.Shared
	// manifests are the files that all this was read from.
	manifests []string
}

// share adds shared paths, with the command that rebuilds them in the folder, if there is one.
func (s *setup) share(f folder, rebuild string, paths ...string) {
	for _, path := range paths {
		s.shared = append(s.shared, project.SharedPath{Path: path, Rebuild: inDir(f.dir, rebuild)})
	}
}

// inDir returns a command for the root that runs another in a folder.
func inDir(dir, command string) string {
	if dir == "." || command == "" {
		return command
	}
	if strings.HasPrefix(dir, "-") {
		dir = "./" + dir
	}
	return "(cd " + shell.Quote(dir) + " && " + command + ")"
}

// reportFile returns a shell word for the file to which the suite of a runner in a folder reports.
func reportFile(runner, dir, extension string) string {
	name := strings.ToLower(strings.ReplaceAll(runner, ":", "-"))
	if dir != "." {
		name += "-" + strings.NewReplacer("-", "--", "/", "-").Replace(dir)
	}
	name += extension
	if shell.Quote(name) != name {
		return `"$DOTCLAUDE_REPORTS"/` + shell.Quote(name)
	}
	return `"$DOTCLAUDE_REPORTS/` + name + `"`
}

// sayNothingBuilt returns a command that reports just that, for a runner that gives no report after a compile error.
func sayNothingBuilt(suite Suite) string {
	return "echo '# file: .' >" + reportFile(suite.Runner, suite.Dir, testreport.StdoutExtension)
}

// findSuites returns the project's suites, and says which manifests gave none.
func findSuites(tree folder) (suites []Suite, notes []string) {
	nodeSuites, notes := findNode(tree)
	suites = slices.Concat(findGo(tree), nodeSuites, findPytest(tree), findCargo(tree), findMaven(tree))
	// Beside real tests, a manifest without any is mostly that of some tooling, and not worth an install.
	hasTests := func(s Suite) bool { return s.hasTests }
	if slices.ContainsFunc(suites, hasTests) {
		for _, suite := range suites {
			if !suite.hasTests {
				notes = append(notes, fmt.Sprintf("left out %s, for which there are no tests yet", suite))
			}
		}
		suites = lists.Filter(suites, hasTests)
	}
	for _, suite := range suites {
		notes = appendNew(notes, suite.notes...)
	}
	return suites, notes
}

// combine returns the settings that run all the suites.
func combine(suites []Suite) project.Config {
	var config project.Config
	var prepares []string
	for _, suite := range suites {
		if suite.setup.prepare != "" {
			prepares = appendNew(prepares, suite.setup.prepare)
		}
		config.Cache.Keys = appendNew(config.Cache.Keys, suite.setup.cache.Keys...)
		config.Cache.Paths = appendNew(config.Cache.Paths, suite.setup.cache.Paths...)
		config.Shared = appendNew(config.Shared, suite.setup.shared...)
	}
	if slices.ContainsFunc(suites, func(s Suite) bool { return s.setup.always }) {
		config.Cache.Keys = nil
	}
	config.Prepare = strings.Join(prepares, " && ")
	config.Proof = proofOf(suites)
	return config
}

// proofOf returns the setting that runs each suite, also after one has failed.
func proofOf(suites []Suite) project.Proof {
	if len(suites) == 0 {
		return project.Proof{}
	}
	if only := suites[0]; len(suites) == 1 {
		return project.Proof{Set: true, Tests: inDir(only.Dir, only.command), Reports: only.reports}
	}
	proof := project.Proof{Set: true, Tests: "failed=0\n"}
	for _, suite := range suites {
		command := suite.command
		if suite.prints {
			command += " >" + reportFile(suite.Runner, suite.Dir, testreport.StdoutExtension)
		}
		if suite.Dir == "." {
			command = "(" + command + ")" // it may export or exit
		}
		proof.Tests += inDir(suite.Dir, command) + " || failed=1\n"
		proof.Reports = append(proof.Reports, suite.reports...)
	}
	proof.Tests += "exit $failed"
	return proof
}

// appendNew appends the items that the list lacks.
func appendNew[T comparable](list []T, items ...T) []T {
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}
