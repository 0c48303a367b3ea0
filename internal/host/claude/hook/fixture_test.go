package hook_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"dotclaude/internal/cli"
	"dotclaude/internal/cli/command"
)

// TestMain keeps the user's git settings out of the tests.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{
		"GIT_CONFIG_GLOBAL":   os.DevNull,
		"GIT_CONFIG_NOSYSTEM": "1",
		"GIT_AUTHOR_NAME":     "Test",
		"GIT_AUTHOR_EMAIL":    "test@example.com",
		"GIT_COMMITTER_NAME":  "Test",
		"GIT_COMMITTER_EMAIL": "test@example.com",
	} {
		os.Setenv(name, value)
	}
	os.Exit(m.Run())
}

type fields map[string]any

// repo is a real repository, in which the test plays the host.
type repo struct {
	t   testing.TB
	dir string
	env map[string]string
	// late is how far the commands' clock is from the real one.
	late time.Duration
}

func newRepo(t testing.TB) *repo {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	r := &repo{t: t, dir: dir, env: map[string]string{"HOME": t.TempDir()}}
	r.sh("git init -q -b main && git commit -q --allow-empty -m first")
	return r
}

// planned returns a repository with the change login. Its package Pn must write ok into n.txt.
func planned(t testing.TB, packages int) *repo {
	r := newRepo(t)
	const folder = ".dotclaude/spec/changes/login/"
	const head = "---\nschema: dotclaude-spec/2\n"
	r.run("spec", "specify", "login", "--size", "large", "--verify", "true")
	r.write(folder+"change.md", head+"kind: change\nid: login\nsize: large\nverify: true\n---\n\nUsers can log in.\n")
	r.write(folder+"design.md", head+"kind: design\nid: login\n---\n\nOne file each.\n")
	requirements := head + "kind: requirements\ncapability: login\n---\n"
	for n := 1; n <= packages; n++ {
		requirements += fmt.Sprintf("\n### REQ-%d: Part %[1]d\n\nPart %[1]d SHALL say ok.\n", n)
	}
	r.write(folder+"requirements/login.md", requirements)
	r.run("spec", "specify", "login")
	const brief = head + "kind: package\nid: P%[1]d\ntitle: Part %[1]d\nwave: 1\nowns: [%[1]d.txt]\n" +
		"satisfies: [REQ-%[1]d]\nverify: cat %[1]d.txt && grep -q ok %[1]d.txt\n---\n\n" +
		"## Goal\n\nBuild part %[1]d.\n\n## Acceptance\n\nIt says ok.\n"
	for n := 1; n <= packages; n++ {
		r.write(fmt.Sprintf("%spackages/P%d.md", folder, n), fmt.Sprintf(brief, n))
	}
	r.run("spec", "plan", "login")
	return r
}

func (r *repo) sh(script string) string {
	r.t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = r.dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		r.t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return strings.TrimSpace(string(out))
}

func (r *repo) write(path, text string) {
	path = filepath.Join(r.dir, path)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		r.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		r.t.Fatal(err)
	}
}

func (r *repo) try(stdin string, args ...string) (stdout, stderr string, exit int) {
	var out, errOut bytes.Buffer
	exit = cli.Run(r.t.Context(), &command.Env{
		In: strings.NewReader(stdin), Out: &out, Err: &errOut, Dir: r.dir,
		Getenv: func(name string) string { return r.env[name] },
		Now:    func() time.Time { return time.Now().Add(r.late) },
	}, args)
	return strings.TrimSpace(out.String()), errOut.String(), exit
}

func (r *repo) run(args ...string) string {
	r.t.Helper()
	out, errOut, exit := r.try("", args...)
	if exit != 0 {
		r.t.Fatalf("dotclaude %q: exit %d\n%s", args, exit, errOut)
	}
	return out
}

// sql returns the rows of a query, each as its cells joined by spaces.
func (r *repo) sql(query string) string {
	r.t.Helper()
	var rows []string
	for _, row := range gjson.Parse(r.run("sql", "--json", query)).Array() {
		var cells []string
		row.ForEach(func(_, cell gjson.Result) bool {
			cells = append(cells, cell.String())
			return true
		})
		rows = append(rows, strings.Join(cells, " "))
	}
	return strings.Join(rows, "\n")
}

func (r *repo) payload(event string, more fields) string {
	payload := fields{
		"hook_event_name": event,
		"session_id":      "session",
		"cwd":             r.dir,
		"transcript_path": filepath.Join(r.dir, ".git", "session.jsonl"),
	}
	maps.Copy(payload, more)
	text, err := json.Marshal(payload)
	if err != nil {
		r.t.Error(err)
	}
	return string(text)
}

// hook sends an event, which must be answered without an error.
func (r *repo) hook(event string, more fields) gjson.Result {
	r.t.Helper()
	out, errOut, exit := r.try(r.payload(event, more), "hook")
	if exit != 0 || errOut != "" {
		r.t.Errorf("%s: exit %d\n%s", event, exit, errOut)
	}
	return gjson.Parse(out)
}

func spawnOf(toolUse, agent, prompt string) fields {
	input := fields{"description": "Work", "subagent_type": agent, "prompt": prompt}
	return fields{"tool_name": "Agent", "tool_use_id": toolUse, "tool_input": input}
}

// spawnResult returns the fields of the event that follows a spawn.
func spawnResult(toolUse string, response fields) fields {
	return fields{"tool_name": "Agent", "tool_use_id": toolUse, "tool_response": response}
}

// toolCall returns the fields of a call of a tool with one argument.
func toolCall(tool, key, value string) fields {
	return fields{"tool_name": tool, "tool_input": fields{key: value}}
}

// batchOf returns the fields of the end of a batch that had one spawn.
func batchOf(toolUse string) fields {
	return fields{"tool_calls": []fields{{"tool_name": "Agent", "tool_use_id": toolUse}}}
}

// permission returns the decision on a tool call, or "" if the hook makes none.
func (r *repo) permission(call fields) string {
	r.t.Helper()
	return r.hook("PreToolUse", call).Get("hookSpecificOutput.permissionDecision").Str
}

const implementer = "dotclaude:implementer"

// spawn asks to start an agent. It returns the agent's prompt, if that was rewritten, or why it is denied.
func (r *repo) spawn(toolUse, agent, prompt string) (rewritten, denial string) {
	r.t.Helper()
	answer := r.hook("PreToolUse", spawnOf(toolUse, agent, prompt)).Get("hookSpecificOutput")
	return answer.Get("updatedInput.prompt").Str, answer.Get("permissionDecisionReason").Str
}

// launch starts a background implementer on P1, in a worktree as the host makes it, and returns its prompt.
func (r *repo) launch(id string) string {
	r.t.Helper()
	prompt, denial := r.spawn("spawn-"+id, implementer, "Package: login/P1")
	if denial != "" {
		r.t.Fatal(denial)
	}
	r.sh("git worktree add -q -b worktree-agent-" + id + " " + r.worktree(id))
	r.hook("SubagentStart", r.agent(id))
	r.launched("spawn-"+id, id)
	return prompt
}

func (r *repo) launched(toolUse, id string) {
	response := fields{"status": "async_launched", "agentId": id, "resolvedModel": "claude-sonnet-5-5"}
	r.hook("PostToolUse", spawnResult(toolUse, response))
}

func (r *repo) worktree(id string) string {
	return filepath.Join(r.dir, ".claude", "worktrees", "agent-"+id)
}

// agent returns the fields of an implementer's own events.
func (r *repo) agent(id string) fields {
	own := fields{"agent_id": id, "agent_type": implementer}
	if _, err := os.Stat(r.worktree(id)); err == nil {
		own["cwd"] = r.worktree(id)
	}
	return own
}

// commit has the agent commit the file of P1, and returns the commit.
func (r *repo) commit(id, text string) string {
	const script = "cd %s && echo '%s' > 1.txt && git add -A && git commit -qm work && git rev-parse HEAD"
	return r.sh(fmt.Sprintf(script, r.worktree(id), text))
}

// statusPayload is what the host gives a status line after a reply.
func (r *repo) statusPayload(fiveHourUsed float64, resets time.Time) string {
	return r.payload("", fields{
		"context_window": fields{"used_percentage": 47, "current_usage": fields{"input_tokens": 1000}},
		"rate_limits":    fields{"five_hour": fields{"used_percentage": fiveHourUsed, "resets_at": resets.Unix()}},
	})
}

func (r *repo) statusLine(payload string, args ...string) string {
	r.t.Helper()
	out, errOut, exit := r.try(payload, append([]string{"statusline"}, args...)...)
	if exit != 0 || errOut != "" {
		r.t.Errorf("statusline: exit %d\n%s", exit, errOut)
	}
	return out
}

func (r *repo) equal(got, want string) {
	r.t.Helper()
	if got != want {
		r.t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func (r *repo) contains(text string, parts ...string) {
	r.t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			r.t.Errorf("missing %q in:\n%s", part, text)
		}
	}
}

func (r *repo) lacks(text, part string) {
	r.t.Helper()
	if strings.Contains(text, part) {
		r.t.Errorf("found %q in:\n%s", part, text)
	}
}
