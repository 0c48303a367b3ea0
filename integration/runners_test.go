//go:build runners

package integration

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var python = flag.String("python", "python3", "a Python that has pytest, venv, setuptools and wheel")

// TestRunners takes each project in testdata/runners/ through story.txt, with its real test runner. A project's own
// script has a line `story`, which stands for that.
func TestRunners(t *testing.T) {
	dir := filepath.Join("testdata", "runners")
	story := document(t, filepath.Join("integration", dir, "story.txt"))
	projects, err := filepath.Glob(filepath.Join(dir, "*.txtar"))
	if err != nil {
		t.Fatal(err)
	}
	scripts := t.TempDir()
	for _, project := range projects {
		before, after, found := strings.Cut(document(t, filepath.Join("integration", project)), "\nstory\n")
		if !found {
			t.Fatalf("%s has no line `story`", project)
		}
		script := before + "\n" + story + after
		if err := os.WriteFile(filepath.Join(scripts, filepath.Base(project)), []byte(script), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	tools := runnerTools(t)
	npm := append(registrySettings(t), "npm_config_cache="+t.TempDir(), "npm_config_prefer_offline=true",
		"npm_config_audit=false", "npm_config_fund=false", "npm_config_update_notifier=false")
	commands := map[string]scriptCommand{"exits": exits, "repo": newRepo, "use-go": useGo, "lay": lay}
	testscript.Run(t, testscript.Params{
		Dir:  scripts,
		Cmds: withProof(withWorkflow(commands)),
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, ".home")
			env.Vars = append(env.Vars, isolated(t, home)...)
			env.Vars = append(env.Vars, npm...)
			for _, entry := range env.Vars {
				if path, ok := strings.CutPrefix(entry, "PATH="); ok {
					env.Setenv("PATH", path+string(os.PathListSeparator)+tools)
				}
			}
			return os.MkdirAll(home, 0o755)
		},
	})
}

// runnerTools returns a folder with links to Node's programs and to Python.
func runnerTools(t *testing.T) string {
	// A version manager's shim would not work in a scratch home.
	const findInterpreter = "import pytest, sys; print(sys.executable, end='')"
	interpreter, err := exec.Command(*python, "-c", findInterpreter).CombinedOutput()
	if err != nil {
		t.Fatalf("%s cannot import pytest: %v\n%s", *python, err, interpreter)
	}
	tools := t.TempDir()
	programs := map[string]string{"node": "node", "npm": "npm", "npx": "npx", "python3": string(interpreter)}
	for name, program := range programs {
		path, err := exec.LookPath(program)
		if err != nil {
			t.Fatal(err)
		}
		if err := os.Symlink(path, filepath.Join(tools, name)); err != nil {
			t.Fatal(err)
		}
	}
	return tools
}

// lay is `lay STAGE`: it copies the files of $WORK/STAGE over the current checkout, and commits the work there.
func lay(ts *testscript.TestScript, _ bool, args []string) {
	must(ts, "cp", "-R", filepath.Join(ts.Getenv("WORK"), args[0])+"/.", ".")
	must(ts, "git", "add", "--all", "--", ".", ":!.dotclaude")
	must(ts, "git", "commit", "-qm", args[0])
}
