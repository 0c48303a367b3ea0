//go:build host

package host

import (
	"bytes"
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// patience bounds each wait. It is long because it is only ever reached by a test that fails.
const patience = 3 * time.Minute

// toolNames are the programs that a rig has, besides claude and our commands.
const toolNames = `git sh bash sqlite3 tmux cat cp mv rm ln ls mkdir chmod touch sed grep sort head tail cut
	tr wc diff cmp find xargs sleep env printf echo test true false kill date dirname basename uname awk seq ps
	bwrap socat`

// Rig is one user's machine: a scratch home, a git repository with one commit, and a scripted model.
type Rig struct {
	*Model
	t *testing.T
	// Config is CLAUDE_CONFIG_DIR. Commands start in Project.
	Home, Config, Project string
	// Env is the whole environment of every command. Tests may add to it.
	Env []string
}

// New returns a rig on which `dotclaude install` has run.
func New(t *testing.T) *Rig {
	rig := NewBare(t)
	rig.Sh("dotclaude install")
	return rig
}

// NewBare returns a rig without the plugin.
func NewBare(t *testing.T) *Rig {
	root, err := os.MkdirTemp("", "dotclaude-host")
	if err != nil {
		t.Fatal(err)
	}
	// Not t.TempDir: a hook of a host that was just killed may still write here, which is no failure of the test.
	t.Cleanup(func() { _ = os.RemoveAll(root) })
	rig := &Rig{
		Model:   &Model{scripts: map[string][]Reply{}},
		t:       t,
		Home:    filepath.Join(root, "home"),
		Config:  filepath.Join(root, "home", ".claude"),
		Project: filepath.Join(root, "project"),
	}
	tools := filepath.Join(root, "tools")
	tmp := filepath.Join(root, "tmp")
	for _, dir := range []string{rig.Config, rig.Project, tools, tmp} {
		rig.check(os.MkdirAll(dir, 0o755))
	}
	// Links to single tools keep any other claude, and Node, off the PATH.
	for _, name := range strings.Fields(toolNames) {
		if path, err := exec.LookPath(name); err == nil {
			rig.check(os.Symlink(path, filepath.Join(tools, name)))
		}
	}
	server := httptest.NewServer(rig.Model)
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
		if t.Failed() {
			rig.logRequests()
		}
	})
	rig.Env = []string{
		"PATH=" + os.Getenv(binVariable) + ":" + tools, "HOME=" + rig.Home, "CLAUDE_CONFIG_DIR=" + rig.Config,
		"TMPDIR=" + tmp, "CLAUDE_CODE_TMPDIR=" + tmp,
		"SHELL=/bin/bash", "LANG=C.UTF-8", "TZ=UTC", "TERM=xterm-256color", "GIT_CONFIG_NOSYSTEM=1",
		"ANTHROPIC_API_KEY=dummy-key", "ANTHROPIC_BASE_URL=" + server.URL,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1",
	}
	rig.Write(filepath.Join(rig.Home, ".gitconfig"), "[user]\nname = Test\nemail = test@example.com\n")
	rig.Sh("git init -q -b main && echo hello > README.md && git add -A && git commit -qm first")
	return rig
}

// Prompt types one prompt into a new session, waits for it and its agents, and returns the last answer.
// Only what settings, a skill or the flags allow is permitted.
func (r *Rig) Prompt(prompt string, flags ...string) string {
	r.t.Helper()
	return r.must(r.Try("claude", append([]string{"-p", prompt}, flags...)...))
}

// AllowAll is the flag that permits every tool that scripts use.
const AllowAll = "--allowedTools=Bash,Read,Edit,Write,Agent,Skill,SendMessage,TaskStop"

// Sh runs a script that must succeed, and returns its trimmed output.
func (r *Rig) Sh(script string) string {
	r.t.Helper()
	return r.must(r.Try("sh", "-ec", script))
}

// SQL asks the store through the sqlite3 shell. Columns are joined by "|" and rows by a line end.
func (r *Rig) SQL(query string) string {
	r.t.Helper()
	return r.must(r.Try("sqlite3", "-cmd", ".timeout 10000", ".dotclaude/store.db", query))
}

// Try runs a program and returns its trimmed stdout. The error contains its stderr.
func (r *Rig) Try(name string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(r.t.Context(), patience)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := r.command(ctx, name, args...)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	err := cmd.Run()
	if err != nil {
		err = fmt.Errorf("%s %q: %w\n%s%s", name, args, err, &stdout, &stderr)
	}
	return strings.TrimSpace(stdout.String()), err
}

// command goes through env(1), so that the name is looked up on the rig's PATH and not on ours.
func (r *Rig) command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "/usr/bin/env", append([]string{name}, args...)...)
	cmd.Dir = r.Project
	cmd.Env = r.Env
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	cmd.WaitDelay = 5 * time.Second
	return cmd
}

// Write writes a file, with its folders. A relative path starts at the project.
func (r *Rig) Write(path, text string) {
	r.t.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(r.Project, path)
	}
	r.check(os.MkdirAll(filepath.Dir(path), 0o755))
	r.check(os.WriteFile(path, []byte(text), 0o644))
}

// Trust gives the answers of a first run: onboarding done, the key accepted, the project trusted.
func (r *Rig) Trust() {
	const answers = `{"hasCompletedOnboarding":true,"theme":"dark",
		"customApiKeyResponses":{"approved":["dummy-key"],"rejected":[]},
		"projects":{%q:{"hasTrustDialogAccepted":true}}}`
	r.Write(filepath.Join(r.Config, ".claude.json"), fmt.Sprintf(answers, r.Project))
}

// Await waits until the condition is true.
func (r *Rig) Await(what string, condition func() bool) {
	r.t.Helper()
	deadline := time.Now().Add(patience)
	for !condition() {
		if time.Now().After(deadline) {
			r.t.Fatalf("gave up waiting for %s", what)
		}
		time.Sleep(100 * time.Millisecond)
	}
}

// AwaitRequests waits until a script has answered at least so many requests.
func (r *Rig) AwaitRequests(script string, count int) {
	r.t.Helper()
	r.Await(fmt.Sprintf("request %d of @@%s", count, script), func() bool { return len(r.Requests(script)) >= count })
}

// Contains fails the test unless the text contains every part.
func (r *Rig) Contains(text string, parts ...string) {
	r.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			r.t.Errorf("missing %q in:\n%s", part, tail(text, 3000))
		}
	}
}

// Equal fails the test unless the two are the same.
func (r *Rig) Equal(got, want string) {
	r.t.Helper()
	if got != want {
		r.t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func (r *Rig) logRequests() {
	for _, request := range r.Requests() {
		r.t.Logf("request @@%s step %d: %s", request.Script, request.Step, tail(request.Latest(), 700))
	}
}

func tail(text string, size int) string { return text[max(0, len(text)-size):] }

func (r *Rig) must(out string, err error) string {
	r.t.Helper()
	r.check(err)
	return out
}

func (r *Rig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}
