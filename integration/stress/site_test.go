package stress

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"dotclaude/store"
)

// failer is what both testing and rapid give a test.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// site is a folder with a repository in repo/, its worktrees beside it, and a tmp/ for the scratch checkout.
type site struct {
	t   failer
	top string
	env []string
	// remote is the team's repository, if that lies outside the folder.
	remote string
	// reverted has the changes whose journals git has taken back, which only the live store knows.
	reverted []string
}

func newSite(t failer, top string) *site {
	s := &site{t: t, top: top, env: []string{
		"PATH=" + filepath.Dir(os.Getenv(binaryVariable)) + ":" + os.Getenv("PATH"),
		"HOME=" + top, "TMPDIR=" + top + "/tmp", "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com",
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
	cmd.Dir = s.path("")
	cmd.Env = s.env
	output, err := cmd.CombinedOutput()
	if err != nil {
		s.t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}

// command returns dotclaude with the words as its arguments, and the buffer that gets its output.
func (s *site) command(words string) (*exec.Cmd, *bytes.Buffer) {
	output := &bytes.Buffer{}
	cmd := exec.Command(os.Getenv(binaryVariable), strings.Fields(words)...)
	cmd.Dir = s.path("")
	cmd.Env = s.env
	cmd.Stdout = output
	cmd.Stderr = output
	return cmd, output
}

// try runs dotclaude with the input on stdin, and returns its output and its exit code.
func (s *site) try(words, input string) (string, int) {
	cmd, output := s.command(words)
	cmd.Stdin = strings.NewReader(input)
	_ = cmd.Run() // the caller gets the exit code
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
	kept := " NOT IN ('" + strings.Join(s.reverted, "', '") + "')"
	views := []string{"SELECT * FROM v_changes WHERE id" + kept}
	for _, view := range []string{"v_packages", "v_events", "v_proofs"} {
		views = append(views, "SELECT * FROM "+view+" WHERE change_id"+kept)
	}
	live := s.query(views...)
	s.sh("rm .dotclaude/store.db && dotclaude spec runs")
	rebuilt := s.query(views...)
	if rebuilt != live {
		s.t.Fatalf("%s", diff.Diff("the live store", []byte(live), "the rebuilt one", []byte(rebuilt)))
	}
}

const changes = ".dotclaude/spec/changes/"

func frontMatter(kind string, keys ...string) string {
	return "---\nschema: dotclaude-spec/2\nkind: " + kind + "\n" + strings.Join(keys, "\n") + "\n---\n"
}

func (s *site) writeBrief(change, id string, keys ...string) {
	text := frontMatter("package", append(keys, "id: "+id)...) + "## Goal\n\nWork.\n\n## Acceptance\n\nIt works.\n"
	s.write(changes+change+"/packages/"+id+".md", text)
}

func (s *site) writeRequirements(change, capability, body string) {
	text := frontMatter("requirements", "capability: "+capability) + body
	s.write(changes+change+"/requirements/"+capability+".md", text)
}
