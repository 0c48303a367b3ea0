package detect

import "slices"

// findGo returns a suite for each workspace, and for each module outside one: `./...` stops at another module.
func findGo(tree folder) []Suite {
	var suites []Suite
	workspaces := outermost(tree.with("go.work"))
	for _, workspace := range workspaces {
		suite := goSuite(workspace, `$(go list -m -f '{{.Path}}/...')`, workspace.with("go.mod"))
		suite.setup.manifests = append(suite.setup.manifests, workspace.path("go.work"))
		suite.setup.share(workspace, "", workspace.existing("go.work", "go.work.sum")...)
		suites = append(suites, suite)
	}
	for _, module := range tree.with("go.mod") {
		if !slices.ContainsFunc(workspaces, func(workspace folder) bool { return workspace.contains(module) }) {
			suites = append(suites, goSuite(module, "./...", []folder{module}))
		}
	}
	return suites
}

func goSuite(top folder, packages string, modules []folder) Suite {
	suite := Suite{
		Runner: "Go", Dir: top.dir, needs: "Go", hasTests: top.hasNamed("*_test.go"),
		// Go's test cache goes by the time and size of the files that a test reads.
		command: "go test -json -count=1 " + packages, prints: true,
	}
	for _, module := range modules {
		suite.setup.manifests = append(suite.setup.manifests, module.existing("go.mod", "go.sum")...)
		suite.setup.share(module, "", module.path("go.mod"))
		suite.setup.share(module, "go mod tidy", module.path("go.sum"))
	}
	if top.has("vendor/modules.txt") {
		rebuild := "go mod vendor"
		if top.has("go.work") {
			rebuild = "go work vendor"
		}
		suite.setup.share(top, rebuild, top.path("vendor"))
		return suite
	}
	// `go test` would download too, but its failure to would pass for tests that do not build.
	suite.setup.prepare = inDir(top.dir, "go mod download")
	for _, module := range modules {
		suite.setup.cache.Keys = append(suite.setup.cache.Keys, module.paths("go.mod", "go.sum")...)
	}
	return suite
}
