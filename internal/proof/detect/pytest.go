package detect

import (
	"path"
	"slices"
	"strings"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/shell"
)

// pythonPackages are the manifests of what pip can install.
var pythonPackages = []string{"pyproject.toml", "setup.py", "setup.cfg"}

var pytestFiles = []string{"test_*.py", "*_test.py"}

// pytestLauncher starts pytest without the editable installs of the main checkout. PYTHONPATH comes before them, but
// they would still supply each module that the scratch checkout lacks, such as one that the work adds or deletes.
const pytestLauncher = `-c '
import os, sys, pytest
# Leave out what "pip install -e" would import from the main checkout.
main = os.environ["DOTCLAUDE_MAIN"] + "/"
sys.path = [p for p in sys.path if p.startswith(sys.prefix) or not (p + "/").startswith(main)]
mapping = lambda finder: str(getattr(sys.modules.get(finder.__module__), "MAPPING", ""))
sys.meta_path = [finder for finder in sys.meta_path if main not in mapping(finder)]
sys.exit(pytest.main())'`

func findPytest(tree folder) []Suite {
	manifests := slices.Concat(pythonPackages, []string{"pytest.ini", "tox.ini", "requirements.txt"})
	// Projects in other languages have such files for their linters and manuals.
	isPython := func(f folder) bool {
		return f.hasNamed("*.py") || f.has("pytest.ini") || strings.Contains(f.text("pyproject.toml"), "[project]")
	}
	tops := outermost(lists.Filter(tree.with(manifests...), isPython))
	isOwnTest := func(file string) bool {
		return isNamed(file, pytestFiles...) &&
			!isBelow(file, []string{"testdata", "fixtures", "vendor", "third_party"})
	}
	if len(tops) == 0 && slices.ContainsFunc(tree.files, isOwnTest) {
		tops = []folder{tree}
	}
	return lists.Map(tops, func(top folder) Suite { return pytestSuite(tree, top) })
}

func pytestSuite(tree, top folder) Suite {
	suite := Suite{
		Runner: "pytest", Dir: top.dir, hasTests: top.hasNamed(pytestFiles...) || top.has("pytest.ini"),
		needs: "pytest and the project's dependencies, in .venv or for the python3 on the PATH",
	}
	install := &suite.setup
	manifests := top.existing(pythonPackages...)
	for _, file := range top.files {
		if path.Dir(file) == "." && isNamed(file, "requirements*.txt") {
			manifests = append(manifests, top.path(file))
		}
	}
	install.share(top, "", manifests...)
	install.manifests = append(manifests, top.existing("pytest.ini", "uv.lock", "poetry.lock")...)

	python := interpreter(tree, top)
	start := "-m pytest"
	switch {
	case top.has("uv.lock"):
		// Each checkout gets an environment of its own, in which the editable install is that checkout's.
		python = ".venv/bin/python"
		suite.needs = "uv, and pytest among the project's dependencies"
		install.prepare = inDir(top.dir, "uv sync --locked"+uvExtras(top))
		install.cache.Keys = top.paths("pyproject.toml", "uv.lock", ".python-version")
		install.cache.Paths = top.paths(".venv")
		install.share(top, "uv lock", top.path("uv.lock"))
	case len(top.with(pythonPackages...)) > 0:
		start = pytestLauncher
	}
	if top.has("poetry.lock") {
		install.share(top, "poetry lock", top.path("poetry.lock"))
	}
	if install.prepare == "" {
		suite.notes = []string{"pytest runs in the Python environment that you have; install each new dependency there"}
	}
	// Bytecode is matched to its source by size and whole seconds, so -B writes none. --maxfail=0 undoes -x in addopts.
	suite.command = "PYTHONPATH=" + importPath(top) + " " + python + " -B " + start +
		" --continue-on-collection-errors --maxfail=0 --rootdir=. -o junit_family=xunit1 --junitxml=" +
		reportFile(suite.Runner, top.dir, ".xml")
	return suite
}

// interpreter returns a shell word for the Python that has the project's dependencies.
func interpreter(tree, top folder) string {
	for _, f := range []folder{top, tree} {
		for _, name := range []string{".venv", "venv", "env"} {
			if f.onDisk(name + "/pyvenv.cfg") {
				return inFolderOf("DOTCLAUDE_MAIN", f.path(name+"/bin/python"))
			}
		}
	}
	if top.has("poetry.lock") {
		return `"$(cd ` + inFolderOf("DOTCLAUDE_MAIN", top.dir) + ` && poetry env info --executable)"`
	}
	return "python3"
}

// uvExtras returns the flags for a workspace, and for a pytest that may be an optional dependency.
func uvExtras(top folder) string {
	manifest := top.text("pyproject.toml")
	flags := ""
	if strings.Contains(manifest, "[tool.uv.workspace]") {
		flags += " --all-packages"
	}
	if strings.Contains(manifest, "[project.optional-dependencies]") {
		flags += " --all-extras"
	}
	if strings.Contains(manifest, "[dependency-groups]") {
		flags += " --all-groups"
	}
	return flags
}

// importPath returns a shell word with the folders from which the project's packages are imported.
func importPath(top folder) string {
	var dirs []string
	for _, project := range append(top.with(pythonPackages...), top) {
		for _, name := range []string{"src", "lib", "python"} {
			code := project.sub(name)
			// A new project may get its src later.
			if !code.has("__init__.py") && (code.hasNamed("*.py") || name == "src" && !project.hasNamed("*.py")) {
				dirs = appendNew(dirs, top.relative(code))
			}
		}
		dirs = appendNew(dirs, top.relative(project))
	}
	return strings.Join(lists.Map(dirs, func(dir string) string { return inFolderOf("PWD", dir) }), ":")
}

// inFolderOf returns a shell word for a path in the folder that a variable names.
func inFolderOf(variable, name string) string {
	switch {
	case name == ".":
		return `"$` + variable + `"`
	case shell.Quote(name) == name:
		return `"$` + variable + "/" + name + `"`
	}
	return `"$` + variable + `"/` + shell.Quote(name)
}
