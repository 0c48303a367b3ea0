// Package mcp tests the built MCP server through real clients, on real repositories.
package mcp

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// bin is the folder of the built executables.
var bin string

func TestMain(m *testing.M) { os.Exit(buildAndRun(m)) }

func buildAndRun(m *testing.M) int {
	var err error
	bin, err = os.MkdirTemp("", "dotclaude-mcp-test-")
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer os.RemoveAll(bin)
	build := exec.Command("go", "build", "-o", bin, "dotclaude/cmd/dotclaude", "dotclaude/cmd/dotclaude-mcp")
	if output, err := build.CombinedOutput(); err != nil {
		fmt.Fprintf(os.Stderr, "%v\n%s", err, output)
		return 1
	}
	return m.Run()
}

// place is a folder, and the few variables that Codex passes to a server.
type place struct {
	*testing.T
	dir string
	env []string
}

func newFolder(t *testing.T) place {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return place{t, dir, []string{
		"HOME=" + t.TempDir(), "TMPDIR=" + t.TempDir(), "GIT_CONFIG_NOSYSTEM=1",
		"PATH=" + bin + string(os.PathListSeparator) + os.Getenv("PATH"),
	}}
}

func newRepository(t *testing.T) place {
	p := newFolder(t)
	p.sh("git config --global user.name Ann && git config --global user.email ann@example.com && " +
		"git init -q -b main && git commit -q --allow-empty -m first")
	return p
}

// newClaim returns a repository in which greet/P1 is claimed, with its work committed.
func newClaim(t *testing.T, verify string) place {
	p := newRepository(t)
	p.output(p.command("dotclaude", "spec", "specify", "greet", "--size", "trivial", "--verify", verify))
	p.fillTemplate()
	p.sh("dotclaude spec specify greet && dotclaude spec implement P1 && " +
		"echo Hello >greeting.txt && git add greeting.txt && git commit -qm Greet")
	return p
}

func (p place) fillTemplate() {
	const file = ".dotclaude/spec/changes/greet/change.md"
	text := strings.ReplaceAll(p.read(file), "Name the behaviour", "Greeting")
	p.write(file, regexp.MustCompile(`(?m)^\[NEEDS.*`).ReplaceAllString(text, "greeting.txt says Hello."))
}

func (p place) with(variables ...string) place {
	p.env = append(append([]string{}, p.env...), variables...)
	return p
}

func (p place) command(name string, args ...string) *exec.Cmd {
	if name == "dotclaude" {
		name = filepath.Join(bin, name)
	}
	cmd := exec.Command(name, args...)
	cmd.Dir = p.dir
	cmd.Env = p.env
	return cmd
}

func (p place) output(cmd *exec.Cmd) string {
	p.Helper()
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	p.must(err == nil, "%v: %v\n%s%s", cmd.Args, err, output, &stderr)
	return strings.TrimSpace(string(output))
}

func (p place) sh(script string) string {
	p.Helper()
	return p.output(p.command("sh", "-c", script))
}

// cli returns what a command prints under --json, whatever its exit code.
func (p place) cli(args ...string) object {
	p.Helper()
	output, _ := p.command("dotclaude", append(args, "--json")...).Output()
	return p.decode(output)
}

type object = map[string]any

func (p place) decode(text []byte) object {
	p.Helper()
	var value object
	err := json.Unmarshal(text, &value)
	p.must(err == nil, "%v in %q", err, text)
	return value
}

func (p place) read(name string) string {
	p.Helper()
	text, err := os.ReadFile(filepath.Join(p.dir, name))
	p.ok(err)
	return string(text)
}

func (p place) write(name, text string) {
	p.Helper()
	file := filepath.Join(p.dir, name)
	p.ok(os.MkdirAll(filepath.Dir(file), 0o755))
	p.ok(os.WriteFile(file, []byte(text), 0o755))
}

func (p place) ok(err error) {
	p.Helper()
	p.must(err == nil, "%v", err)
}

func (p place) must(holds bool, format string, args ...any) {
	p.Helper()
	if !holds {
		p.Fatalf(format, args...)
	}
}

// same compares two values by their JSON.
func (p place) same(got, want any) {
	p.Helper()
	gotText, _ := json.Marshal(got)
	wantText, _ := json.Marshal(want)
	p.must(bytes.Equal(gotText, wantText), "got  %s\nwant %s", gotText, wantText)
}

func (p place) contains(value any, part string) {
	p.Helper()
	p.must(strings.Contains(fmt.Sprint(value), part), "no %q in %v", part, value)
}

func (p place) eventually(what string, holds func() bool) {
	p.Helper()
	for began := time.Now(); !holds(); time.Sleep(20 * time.Millisecond) {
		p.must(time.Since(began) < 30*time.Second, "waited in vain until %s", what)
	}
}
