// Package stress tests the built program under kills, crowds, a full disk and oversized input, and against
// a model of the gates. By default each test runs a short, seeded slice. `make stress` runs them in full.
package stress

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"dotclaude/store"
)

var (
	full = flag.Bool("full", false, "run each test in full")
	seed = flag.Uint64("seed", 1, "the seed of the random choices")
)

// size picks a test's size.
func size[T any](slice, whole T) T {
	if *full {
		return whole
	}
	return slice
}

// binaryVariable hands the built program to a test that runs itself again in a namespace.
const binaryVariable = "DOTCLAUDE_STRESS_BINARY"

func TestMain(m *testing.M) { os.Exit(run(m)) }

func run(m *testing.M) int {
	if os.Getenv(binaryVariable) == "" {
		dir, err := os.MkdirTemp("", "stress")
		if err != nil {
			fmt.Println(err)
			return 1
		}
		defer os.RemoveAll(dir)
		if output, err := exec.Command("go", "build", "-o", dir, "dotclaude/cmd/dotclaude").CombinedOutput(); err != nil {
			fmt.Printf("%v\n%s", err, output)
			return 1
		}
		os.Setenv(binaryVariable, filepath.Join(dir, "dotclaude"))
	}
	return m.Run()
}

func random(stream uint64) *rand.Rand { return rand.New(rand.NewPCG(*seed, stream)) }

// failer is what both testing and rapid give a test.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// site is a folder with a repository in repo/, its worktrees beside it, and a tmp/ for scratch worktrees.
type site struct {
	t   failer
	top string
	env []string
}

func newSite(t failer, top string) *site {
	s := &site{t: t, top: top, env: []string{
		"PATH=" + filepath.Dir(os.Getenv(binaryVariable)) + ":" + os.Getenv("PATH"), "HOME=" + top, "TMPDIR=" + top + "/tmp", "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com", "GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com",
	}}
	s.check(os.MkdirAll(s.path(""), 0o777))
	s.sh("mkdir ../tmp && git init -q -b main --template= && git commit -q --allow-empty -m first")
	return s
}

func (s *site) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatalf("%v", err)
	}
}

func (s *site) path(name string) string { return filepath.Join(s.top, "repo", name) }

func (s *site) write(name, text string) {
	s.check(os.MkdirAll(filepath.Dir(s.path(name)), 0o777))
	s.check(os.WriteFile(s.path(name), []byte(text), 0o666))
}

func (s *site) sh(script string) string {
	s.t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir, cmd.Env = s.path(""), s.env
	output, err := cmd.CombinedOutput()
	if err != nil {
		s.t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}

// command returns dotclaude with the words as its arguments, and the buffer that gets its output.
func (s *site) command(words string) (*exec.Cmd, *bytes.Buffer) {
	cmd, output := exec.Command(os.Getenv(binaryVariable), strings.Fields(words)...), &bytes.Buffer{}
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr = s.path(""), s.env, output, output
	return cmd, output
}

func (s *site) try(words, input string) (string, int) {
	cmd, output := s.command(words)
	cmd.Stdin = strings.NewReader(input)
	_ = cmd.Run() // the exit code says it
	return output.String(), cmd.ProcessState.ExitCode()
}

// query returns the rows of each query, one on a line. It reads the store as it is, and builds none.
func (s *site) query(queries ...string) string {
	s.t.Helper()
	opened, err := store.Open(context.Background(), s.path(".dotclaude/store.db"), store.Options{})
	s.check(err)
	defer opened.Close()
	var rows strings.Builder
	for _, query := range queries {
		table, err := opened.Query(context.Background(), query)
		s.check(err)
		for _, row := range table.Rows {
			fmt.Fprintln(&rows, row...)
		}
	}
	return rows.String()
}

// checkRebuild deletes the store, and wants the same from the files.
func (s *site) checkRebuild() {
	s.t.Helper()
	views := []string{"SELECT * FROM v_changes", "SELECT * FROM v_packages", "SELECT * FROM v_events"}
	live := s.query(views...)
	s.sh("rm .dotclaude/store.db && dotclaude spec runs")
	if rebuilt := s.query(views...); rebuilt != live {
		s.t.Fatalf("the rebuilt store has\n%s\nand the live one had\n%s", rebuilt, live)
	}
}

const changes = ".dotclaude/spec/changes/"

func head(kind string, keys ...string) string {
	return "---\nschema: dotclaude-spec/2\nkind: " + kind + "\n" + strings.Join(keys, "\n") + "\n---\n"
}

func (s *site) writeBrief(change, id string, keys ...string) {
	s.write(changes+change+"/packages/"+id+".md", head("package", append(keys, "id: "+id)...)+"## Goal\n\nWork.\n\n## Acceptance\n\nIt works.\n")
}
