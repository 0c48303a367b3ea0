package detect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v3"

	"dotclaude/internal/sys/lists"
)

// nodePackage is a folder with a package.json.
type nodePackage struct {
	folder
	manifest gjson.Result
}

func readNodePackage(f folder) nodePackage {
	return nodePackage{folder: f, manifest: gjson.Parse(f.text("package.json"))}
}

func (p nodePackage) script(name string) string {
	return p.manifest.Get("scripts").Map()[name].String()
}

func (p nodePackage) dependsOn(name string) bool {
	return slices.ContainsFunc([]string{"dependencies", "devDependencies"}, func(key string) bool {
		return p.manifest.Get(key).Map()[name].Exists()
	})
}

// findNode returns the suites of each project, which may be a workspace, and says which project has none.
func findNode(tree folder) (suites []Suite, notes []string) {
	packages := lists.Map(tree.with("package.json"), readNodePackage)
	taken := map[string]bool{}
	for _, top := range packages {
		if taken[top.dir] {
			continue
		}
		members := lists.Filter(packages, top.memberFilter())
		for _, member := range members {
			taken[member.dir] = true
		}
		found, unknown := nodeSuites(top, members)
		suites = append(suites, found...)
		notes = append(notes, unknown...)
	}
	return suites, notes
}

// nodeSuites returns the one suite at the top of a project, or else those of its members.
func nodeSuites(top nodePackage, members []nodePackage) (suites []Suite, notes []string) {
	manager := managerOf(top)
	hasScript := func(p nodePackage) bool { return p.script("test") != "" }
	suite, found := top.scriptSuite(manager)
	// A root may depend on the runner only for its members' sake.
	if !found && !slices.ContainsFunc(members, hasScript) {
		suite, found = top.guessedSuite(manager)
	}
	if found {
		suites = []Suite{suite}
	} else {
		suites, notes = memberSuites(members, manager)
	}
	if len(suites) == 0 {
		return nil, append(notes, top.whyUnknown())
	}
	install := nodeSetup(top, members, manager)
	for i := range suites {
		suites[i].setup = install
		suites[i].needs = "Node and " + manager.name
		if !top.has(manager.lockfile) {
			suites[i].notes = append(suites[i].notes, fmt.Sprintf(
				"git has no %s, so each install may get other versions", top.path(manager.lockfile)))
		}
	}
	return suites, notes
}

func memberSuites(members []nodePackage, manager manager) (suites []Suite, notes []string) {
	for _, member := range members {
		suite, found := member.scriptSuite(manager)
		if !found {
			suite, found = member.guessedSuite(manager)
		}
		if found {
			suites = append(suites, suite)
		} else if member.script("test") != "" {
			notes = append(notes, member.whyUnknown())
		}
	}
	return suites, notes
}

func (p nodePackage) whyUnknown() string {
	if !gjson.Valid(p.text("package.json")) {
		return p.path("package.json") + " is not valid JSON"
	}
	return p.path("package.json") + " runs none of node:test, Vitest, Jest, Mocha and tape"
}

// memberFilter returns the test for whether a package is a member of this one's workspace.
func (p nodePackage) memberFilter() func(nodePackage) bool {
	var pnpm struct{ Packages []string }
	_ = yaml.Unmarshal([]byte(p.text("pnpm-workspace.yaml")), &pnpm) // pnpm says what is wrong with it
	patterns := pnpm.Packages
	listed := p.manifest.Get("workspaces")
	if listed.IsObject() {
		listed = listed.Get("packages")
	}
	patterns = append(patterns, lists.Map(listed.Array(), gjson.Result.String)...)
	return func(other nodePackage) bool {
		if other.dir == p.dir || !p.contains(other.folder) {
			return false
		}
		isMember := false
		for _, pattern := range patterns {
			pattern, excludes := strings.CutPrefix(pattern, "!")
			pattern = strings.TrimSuffix(strings.TrimPrefix(pattern, "./"), "/")
			if doublestar.MatchUnvalidated(pattern, p.relative(other.folder)) {
				isMember = !excludes
			}
		}
		return isMember
	}
}

// manager is a package manager.
type manager struct {
	name, lockfile string
	// install follows the lockfile, and installUnlocked does without one.
	install, installUnlocked string
	// relock rebuilds the lockfile. It runs before anything is installed, so it must run none of the project's scripts.
	relock string
	// exec starts an installed program, and never downloads one. node starts Node so that it finds the dependencies.
	exec, node string
	// settings are the files that change what is installed, and installs what that makes besides node_modules.
	settings, installs []string
}

func managerOf(top nodePackage) manager {
	name, version, _ := strings.Cut(top.manifest.Get("packageManager").String(), "@")
	uses := func(manager string, files ...string) bool {
		return name == manager || name == "" && slices.ContainsFunc(files, top.has)
	}
	isClassic := strings.HasPrefix(version, "1.") ||
		version == "" && !top.has(".yarnrc.yml") && !strings.Contains(top.text("yarn.lock"), "\n__metadata:")
	switch {
	case uses("pnpm", "pnpm-lock.yaml", "pnpm-workspace.yaml"):
		return manager{
			name: "pnpm", lockfile: "pnpm-lock.yaml", exec: "pnpm exec", node: "node",
			install: "pnpm install --frozen-lockfile", installUnlocked: "pnpm install --no-lockfile",
			relock:   "pnpm install --lockfile-only --no-frozen-lockfile --ignore-scripts",
			settings: []string{".npmrc", "pnpm-workspace.yaml"},
		}
	case uses("yarn", "yarn.lock") && isClassic:
		return manager{
			name: "yarn", lockfile: "yarn.lock", exec: "npx --no-install", node: "node",
			install: "yarn install --frozen-lockfile", installUnlocked: "yarn install --no-lockfile",
			relock: "yarn install --ignore-scripts", settings: []string{".npmrc", ".yarnrc"},
		}
	case uses("yarn", "yarn.lock"):
		return manager{
			name: "yarn", lockfile: "yarn.lock", exec: "yarn run --binaries-only", node: "yarn node",
			install: "yarn install --immutable", installUnlocked: "yarn install --no-immutable",
			relock: "yarn install --mode=update-lockfile", settings: []string{".yarnrc.yml"},
			installs: []string{".yarn", ".pnp.cjs", ".pnp.loader.mjs"},
		}
	}
	npm := manager{
		name: "npm", lockfile: "package-lock.json", exec: "npx --no-install", node: "node",
		install: "npm ci", installUnlocked: "npm install --no-package-lock",
		relock: "npm install --package-lock-only --ignore-scripts", settings: []string{".npmrc"},
	}
	if top.has("npm-shrinkwrap.json") {
		npm.lockfile = "npm-shrinkwrap.json"
	}
	return npm
}

func nodeSetup(top nodePackage, members []nodePackage, manager manager) setup {
	install := setup{prepare: inDir(top.dir, manager.installUnlocked)}
	for _, p := range append([]nodePackage{top}, members...) {
		install.manifests = append(install.manifests, p.path("package.json"))
		install.cache.Paths = append(install.cache.Paths, p.path("node_modules"))
	}
	install.cache.Paths = append(install.cache.Paths, top.paths(manager.installs...)...)
	if top.has(manager.lockfile) {
		install.prepare = inDir(top.dir, manager.install)
	}
	// A project without a lockfile may get one with its first dependency.
	install.share(top.folder, manager.relock, top.path(manager.lockfile))
	install.share(top.folder, "", install.manifests...)
	install.manifests = append(top.existing(manager.lockfile), install.manifests...)
	install.cache.Keys = slices.Concat(install.manifests, top.existing(manager.settings...))
	if top.sub("patches").hasNamed("*.patch") {
		install.cache.Keys = append(install.cache.Keys, top.path("patches"))
	}
	// pnpm gives each member a node_modules of its own, and that of a later member would not be among the paths.
	// An install that builds the project's code has to follow that code.
	install.always = manager.name == "pnpm" && len(members) > 0 ||
		top.buildsOnInstall() || slices.ContainsFunc(members, nodePackage.buildsOnInstall)
	return install
}

// buildsOnInstall reports whether an install runs a script that does more than set up git hooks or patch dependencies.
func (p nodePackage) buildsOnInstall() bool {
	harmless := []string{
		"husky", "lefthook", "simple-git-hooks", "patch-package", "only-allow", "is-ci", "true", "exit", "git",
	}
	isHarmless := func(c call) bool {
		return slices.ContainsFunc(c.words, func(word string) bool { return slices.Contains(harmless, word) })
	}
	for _, name := range []string{"preinstall", "install", "postinstall", "prepare"} {
		if slices.ContainsFunc(p.calls(name), func(c call) bool { return !isHarmless(c) }) {
			return true
		}
	}
	return false
}
