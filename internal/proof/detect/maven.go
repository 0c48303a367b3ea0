package detect

import (
	"slices"
	"strings"

	"dotclaude/internal/sys/lists"
)

func findMaven(tree folder) []Suite { return lists.Map(outermost(tree.with("pom.xml")), mavenSuite) }

// mavenSuite caches no target folder, in which Maven would leave the classes and resources of deleted files.
func mavenSuite(top folder) Suite {
	isTest := func(file string) bool { return strings.Contains("/"+file, "/src/test/") }
	suite := Suite{
		Runner: "Maven", Dir: top.dir, needs: "Maven and a JDK",
		hasTests: slices.ContainsFunc(top.files, isTest),
		reports:  top.paths("**/target/surefire-reports/TEST-*.xml"),
	}
	program := "mvn"
	if top.has("mvnw") {
		program = "./mvnw"
	}
	// A failed test would keep Maven from the modules that depend on its own.
	suite.command = program + " -B -q test-compile || { " + sayNothingBuilt(suite) + "; exit 1; }\n" +
		program + " -B -Dmaven.test.failure.ignore=true test"
	if !suite.hasTests {
		// Surefire writes no report of no tests, and a run that passes without one is an error.
		suite.command += " && echo '<testsuites/>' >" + reportFile(suite.Runner, top.dir, ".xml")
	}
	for _, module := range top.with("pom.xml") {
		suite.setup.manifests = append(suite.setup.manifests, module.path("pom.xml"))
	}
	suite.setup.share(top, "", suite.setup.manifests...)
	return suite
}
