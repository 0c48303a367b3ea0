// Package integration tests the commands as users run them, on real repositories and stores.
package integration

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"dotclaude/internal/cli"
)

// TestMain puts the commands on the PATH as copies of the test binary, so the race detector covers them.
func TestMain(m *testing.M) {
	commands := map[string]func(){"dotclaude": func() { os.Exit(cli.Main()) }}
	// These are links to dotclaude, as in an archive.
	for _, subtree := range []string{"spec", "handoff", "setup"} {
		commands["dotclaude-"+subtree] = commands["dotclaude"]
	}
	// This is the program of cmd/dotclaude-spec, which works under any name.
	commands["renamed-spec"] = func() { os.Exit(cli.Main("spec")) }
	testscript.Main(m, commands)
}

// TestScripts runs the transcripts in testdata/script/<subject>/.
func TestScripts(t *testing.T) {
	subjects, err := os.ReadDir(filepath.Join("testdata", "script"))
	if err != nil {
		t.Fatal(err)
	}
	commands := map[string]scriptCommand{"exits": exits, "repo": newRepo, "use-go": useGo}
	commands = withAgents(withProof(withClones(withWorkflow(commands))))
	for _, subject := range subjects {
		t.Run(subject.Name(), func(t *testing.T) {
			testscript.Run(t, testscript.Params{
				Dir: filepath.Join("testdata", "script", subject.Name()),
				Setup: func(env *testscript.Env) error {
					home := filepath.Join(env.WorkDir, ".home")
					env.Vars = append(env.Vars, isolated(t, home)...)
					return os.MkdirAll(home, 0o755)
				},
				Condition: func(name string) (bool, error) {
					if probe, found := probes[name]; found {
						return probe(t.TempDir()).Run() == nil, nil
					}
					if name != "shared" {
						return false, fmt.Errorf("unknown condition %q", name)
					}
					return os.Getenv("DOTCLAUDE_SHARED") != "", nil
				},
				Cmds: commands,
			})
		})
	}
}

// toolNames are the programs that tests may call, besides our commands.
const toolNames = `git sh bash sqlite3 mkfifo mount unshare cat cp mv rm ln ls mkdir chmod touch sed grep sort head tail
	tr wc cut diff cmp find xargs sleep env printf echo test true false kill date dirname basename uname awk seq
	git-crypt git-lfs ssh-keygen`

// isolated returns an environment with a scratch home, in which the user's git settings and
// Claude Code cannot be reached: its PATH has only our commands, and links to the tools that tests use.
func isolated(t testing.TB, home string) []string {
	tools := t.TempDir()
	for _, name := range strings.Fields(toolNames) {
		path, err := exec.LookPath(name)
		if err != nil {
			continue // only the tests that call it need it
		}
		if err := os.Symlink(path, filepath.Join(tools, name)); err != nil {
			t.Fatal(err)
		}
	}
	commands := filepath.SplitList(os.Getenv("PATH"))[0]
	return []string{
		"PATH=" + commands + string(os.PathListSeparator) + tools,
		"HOME=" + home, "CLAUDE_CONFIG_DIR=" + filepath.Join(home, ".claude"), "TMPDIR=" + t.TempDir(),
		"DOTCLAUDE_SHARED=" + os.Getenv("DOTCLAUDE_SHARED"), "GORACE=atexit_sleep_ms=0",
		"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com",
	}
}

// exits is `exits CODE command args...`: the command must end with exactly that code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	want, err := strconv.Atoi(args[0])
	ts.Check(err)
	got := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		got = exit.ExitCode()
	}
	if got != want {
		ts.Fatalf("exit code %d, want %d", got, want)
	}
}

// newRepo is `repo`: it makes the current folder a repository on main, with its files as the first commit.
func newRepo(ts *testscript.TestScript, _ bool, _ []string) {
	ts.Check(ts.Exec("sh", "-c", "git init -q -b main && git add -A && git commit -q --allow-empty -m first"))
}
