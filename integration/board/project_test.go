// Package board tests the board and the report on projects that the real commands made.
package board

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/cli"
	"dotclaude/internal/cli/command"
	"dotclaude/internal/spec/workspace"
	"dotclaude/store"
)

func TestMain(m *testing.M) {
	for name, value := range map[string]string{
		"GIT_CONFIG_GLOBAL":   os.DevNull,
		"GIT_CONFIG_NOSYSTEM": "1",
		"GIT_AUTHOR_NAME":     "demo",
		"GIT_AUTHOR_EMAIL":    "demo@example.com",
		"GIT_COMMITTER_NAME":  "demo",
		"GIT_COMMITTER_EMAIL": "demo@example.com",
	} {
		if err := os.Setenv(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// project is a repository whose commands run in this process, on a clock that the test moves.
type project struct {
	testing.TB
	dir        string
	start, now time.Time
	agents     int
	// variables are added to the environment of its commands.
	variables map[string]string
}

// check is each package's verify command. It prints the file `result` in a folder, and fails if that says FAIL.
const check = "#!/bin/sh\ncat \"$1/result\"\n! grep -q FAIL \"$1/result\"\n"

func newProject(t testing.TB, start time.Time) *project {
	p := &project{TB: t, dir: filepath.Join(t.TempDir(), "gateway"), start: start, now: start}
	p.write("check", check)
	p.sh("chmod +x check && git init -q -b main && git add -A && git commit -qm Start")
	return p
}

// openSpecCorpus has imported OpenSpec's own specs and changes. Without those files, it skips the test.
func openSpecCorpus(t testing.TB) *project {
	shared := os.Getenv("DOTCLAUDE_SHARED")
	if shared == "" {
		t.Skip("DOTCLAUDE_SHARED is not set")
	}
	p := newProject(t, time.Now())
	p.exits(0, "import", "openspec", filepath.Join(shared, "corpus", "openspec"))
	return p
}

// at sets the clock to so many minutes after the start.
func (p *project) at(minutes int) *project {
	p.now = p.minute(minutes)
	return p
}

// minute returns the time so many minutes after the start.
func (p *project) minute(minutes int) time.Time {
	return p.start.Add(time.Duration(minutes) * time.Minute)
}

func (p *project) must(err error) {
	p.Helper()
	if err != nil {
		p.Fatal(err)
	}
}

func (p *project) write(name, text string) {
	p.Helper()
	p.must(os.MkdirAll(filepath.Dir(filepath.Join(p.dir, name)), 0o777))
	p.must(os.WriteFile(filepath.Join(p.dir, name), []byte(text), 0o666))
}

func (p *project) sh(line string) {
	p.Helper()
	cmd := exec.Command("sh", "-c", line)
	cmd.Dir = p.dir
	output, err := cmd.CombinedOutput()
	if err != nil {
		p.Fatalf("%s: %v\n%s", line, err, output)
	}
}

func (p *project) env() *command.Env {
	variables := map[string]string{"USER": "demo"}
	maps.Copy(variables, p.variables)
	return &command.Env{
		Dir:    p.dir,
		Getenv: func(name string) string { return variables[name] },
		Now:    func() time.Time { return p.now },
		Out:    new(bytes.Buffer),
		Err:    new(bytes.Buffer),
	}
}

// exits runs dotclaude, and returns its stdout and then its stderr.
func (p *project) exits(code int, args ...string) string {
	p.Helper()
	env := p.env()
	got := cli.Run(p.Context(), env, args)
	if got != code {
		p.Fatalf("dotclaude %q: exit %d, want %d\n%s%s", args, got, code, env.Out, env.Err)
	}
	return fmt.Sprint(env.Out) + fmt.Sprint(env.Err)
}

func (p *project) spec(args ...string) {
	p.Helper()
	p.exits(0, append([]string{"spec"}, args...)...)
}

func head(kind string, keys ...string) string {
	return "---\nschema: dotclaude-spec/2\nkind: " + kind + "\n" + strings.Join(keys, "\n") + "\n---\n\n"
}

// draft starts a large change. about is its change.md from the title on.
func (p *project) draft(id, capability, about, requirements string) {
	p.Helper()
	p.spec("specify", id, "--size", "large", "--capability", capability)
	dir := ".dotclaude/spec/changes/" + id
	p.write(dir+"/change.md", head("change", "id: "+id, "size: large", "verify: sh -n check")+about)
	p.write(dir+"/requirements/"+capability+".md", head("requirements", "capability: "+capability)+requirements)
}

// brief writes a package that owns src/<folder>.
func (p *project) brief(ref, folder, title string, wave int, deps, satisfies string) {
	change, id, _ := strings.Cut(ref, "/")
	frontMatter := head("package",
		"id: "+id,
		fmt.Sprintf("title: %q", title),
		fmt.Sprint("wave: ", wave),
		"deps: ["+deps+"]",
		"owns: [src/"+folder+"]",
		"satisfies: ["+satisfies+"]",
		"verify: ./check src/"+folder,
	)
	body := "## Goal\n\n" + title + ".\n\n" +
		"## Steps\n\n1. Write a test in `src/" + folder + "` that fails without it.\n2. Make it pass, and commit.\n\n" +
		"## Acceptance\n\nEach of its requirements is met, also for **two servers** that share one store.\n"
	p.write(".dotclaude/spec/changes/"+change+"/packages/"+id+".md", frontMatter+body)
}

func (p *project) plan(id string) {
	p.Helper()
	p.spec("specify", id)
	p.spec("plan", id)
}

// verify commits a result in the package's folder, and has dotclaude check it.
func (p *project) verify(ref, folder, result string) {
	p.Helper()
	p.write("src/"+folder+"/result", result+"\n")
	p.sh("git add src && git commit -qm 'Work on " + ref + "'")
	code := 0
	if strings.Contains(result, "FAIL") {
		code = 1
	}
	p.exits(code, "spec", "verify", ref)
}

// run is an agent's run, from one minute to another. With no outcome it goes on.
type run struct {
	ref, agent, model, id string
	from, to              int
	turns, tokens         int64
	outcome               string
}

func (p *project) record(all ...run) {
	p.Helper()
	p.must(p.env().WithWorkspace(p.Context(), command.Move, func(w *workspace.Workspace) error {
		for _, r := range all {
			p.agents++
			row := store.AgentRun{
				Agent: r.agent, AgentID: r.id, Model: r.model,
				Turns: r.turns, ContextTokens: r.tokens, Outcome: store.AgentOutcome(r.outcome),
				StartedAt: p.minute(r.from), SeenAt: p.minute(r.to), ExpiresAt: p.minute(r.to).Add(runs.Silence),
			}
			if r.id == "" {
				row.AgentID = fmt.Sprint("agent-", p.agents)
			}
			if r.agent != reviewer {
				row.Claims = true
			}
			if r.ref != "" {
				pkg, err := w.Package(p.Context(), r.ref)
				p.must(err)
				row.PackageKey = pkg.Key
			}
			save := func(tx *store.AgentTx) error { return tx.SaveRun(p.Context(), row) }
			p.must(w.Store.UpdateAgents(p.Context(), save))
		}
		return nil
	}))
}

const (
	implementer = "dotclaude:implementer"
	debugger    = "dotclaude:debugger"
	reviewer    = "dotclaude:reviewer"
)

// has checks that the text contains the parts, in that order.
func has(t testing.TB, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		_, after, found := strings.Cut(rest, part)
		if !found {
			t.Fatalf("%q is missing, or out of order, in:\n%s", part, text)
		}
		rest = after
	}
}

func lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		i := strings.Index(text, part)
		if i >= 0 {
			t.Errorf("%q is there: %s", part, text[max(0, i-80):min(len(text), i+160)])
		}
	}
}

// eventually reports whether the condition becomes true within a minute.
func eventually(condition func() bool) bool {
	deadline := time.Now().Add(time.Minute)
	for !condition() {
		if time.Now().After(deadline) {
			return false
		}
		time.Sleep(50 * time.Millisecond)
	}
	return true
}
