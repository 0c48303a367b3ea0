//go:build host

package host

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
)

// codexRig is a rig with Codex, after `dotclaude install --host codex`, in a project that the user trusts.
type codexRig struct {
	*Rig
	mu sync.Mutex
	// scripts is by a mark in the prompt, and sent has the last request of each.
	scripts map[string][]turn
	sent    map[string]gjson.Result
}

func newCodexRig(t *testing.T, settings string) *codexRig {
	rig := &codexRig{Rig: NewBare(t), scripts: map[string][]turn{}, sent: map[string]gjson.Result{}}
	server := httptest.NewServer(rig)
	t.Cleanup(server.Close)
	// A login shell would replace the rig's PATH.
	const trust = "%s\nallow_login_shell = false\n[projects.%q]\ntrust_level = \"trusted\""
	rig.addCodex(server.URL, fmt.Sprintf(trust, settings, rig.Project))
	rig.Sh("dotclaude install --host codex")
	return rig
}

func (r *codexRig) ServeHTTP(w http.ResponseWriter, request *http.Request) {
	data, _ := io.ReadAll(request.Body) // Codex may end at any time
	body := gjson.ParseBytes(data)
	c := readCodex(body)
	next := turn{text: "done"}
	r.mu.Lock()
	for mark, turns := range r.scripts {
		if !strings.Contains(c.prompt, mark) {
			continue
		}
		r.sent[mark] = body
		if len(c.results) < len(turns) {
			next = turns[len(c.results)]
		}
	}
	r.mu.Unlock()
	if next.from != nil {
		next = next.from()
	}
	answerCodex(w, next, fmt.Sprint(len(c.results)))
}

func (r *codexRig) script(mark string, turns ...turn) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.scripts[mark] = turns
}

// last returns the last request of a script, and the results of its calls.
func (r *codexRig) last(mark string) (string, []string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.sent[mark].Raw, readCodex(r.sent[mark]).results
}

// trustHooks records what /hooks does when the user trusts each hook. Codex itself gives the keys and the hashes.
func (r *codexRig) trustHooks() {
	server := r.command(r.t.Context(), "codex", "app-server")
	in, err := server.StdinPipe()
	r.check(err)
	out, err := server.StdoutPipe()
	r.check(err)
	r.check(server.Start())
	fmt.Fprintln(in, `{"id":1,"method":"initialize","params":{"clientInfo":{"name":"test","version":"1"}}}`)
	trust := ""
	for lines := bufio.NewScanner(out); lines.Scan(); {
		switch message := gjson.Parse(lines.Text()); message.Get("id").Int() {
		case 1:
			fmt.Fprintln(in, `{"method":"initialized"}`+"\n"+`{"id":2,"method":"hooks/list","params":{}}`)
		case 2:
			for _, hook := range message.Get("result.data.0.hooks").Array() {
				const state = "\n[hooks.state.%s]\ntrusted_hash = %s\n"
				trust += fmt.Sprintf(state, hook.Get("key").Raw, hook.Get("currentHash").Raw)
			}
			in.Close()
		}
	}
	r.check(server.Wait())
	r.Write(r.configFile(), r.Sh("cat "+r.configFile())+"\n"+trust)
}

func (r *codexRig) configFile() string { return filepath.Join(r.Home, ".codex/config.toml") }

// callsFunction is a call of a model that Codex does not know, and so gives plain functions.
func callsFunction(namespace, name string, arguments Input) turn {
	return turn{item: Input{
		"type": "function_call", "namespace": namespace, "name": name, "arguments": asJSON(arguments),
	}}
}

func TestCodexStartsTheReviewerAndGuardsIt(t *testing.T) {
	rig := newCodexRig(t, `model = "scripted"`)
	rig.Sh("dotclaude spec specify greet --size trivial --verify true")
	rig.Contains(rig.Sh("dotclaude doctor"), "! codex: Codex skips the guards")
	rig.trustHooks()
	rig.Equal(rig.Sh("dotclaude doctor | grep codex:"), "✓ codex: installed in "+filepath.Dir(rig.configFile()))

	reported := make(chan struct{})
	report := sync.OnceFunc(func() { close(reported) })
	rig.script("@@main",
		callsFunction("multi_agent_v1", "spawn_agent",
			Input{"agent_type": "dotclaude-reviewer", "message": "@@review"}),
		turn{from: func() turn {
			select {
			case <-reported:
			case <-t.Context().Done():
			}
			return turn{text: "done"}
		}})
	rig.script("@@review",
		callsFunction("functions", "exec_command", Input{"cmd": "git stash"}),
		callsFunction("mcp__dotclaude", "accept", Input{"change": "greet"}),
		callsFunction("mcp__dotclaude", "status", Input{"change": "greet"}),
		callsFunction("functions", "exec_command",
			Input{"cmd": "dotclaude spec show greet && dotclaude spec steps greet"}),
		callsFunction("functions", "exec_command", Input{"cmd": "env"}),
		turn{from: func() turn {
			report()
			return turn{text: "approve"}
		}})
	rig.must(rig.Try("codex", "--no-daemon", "exec", "@@main"))

	request, _ := rig.last("@@main")
	rig.Contains(request, "The open dotclaude change is greet", "$dotclaude-specify greet")
	if strings.Contains(request, "dotclaude-adopt") {
		t.Error("the model is offered a skill that the user did not type")
	}
	request, results := rig.last("@@review")
	rig.Contains(request, "You look for defects that matter")
	rig.Contains(results[0], "dotclaude guard: `git stash`")
	rig.Contains(results[1], "dotclaude guard: The tool `accept` records a move")
	rig.Contains(results[2], "draft")
	rig.Contains(results[3], "greet is draft")
	// By this, an approval from an agent's shell is told from a person's.
	rig.Contains(results[4], "CODEX_THREAD_ID=")
}

// callsServer is a call of dotclaude's MCP server by Codex's default model.
func callsServer(tool string, arguments Input) turn {
	const script = `// @exec: {"yield_time_ms": 60000}` + "\ntext(JSON.stringify(await tools.mcp__dotclaude__%s(%s)))"
	return turn{item: Input{"input": fmt.Sprintf(script, tool, asJSON(arguments))}}
}

func TestCodexTakesATrivialChangeToTheArchiveInsideItsSandbox(t *testing.T) {
	rig := newCodexRig(t, "")
	rig.trustHooks()
	change, pkg := Input{"change": "greet"}, Input{"package": "greet/P1"}
	commit := callsServer("commit", Input{"paths": []string{"greeting.txt"}, "message": "Greet"})

	// Unasked, it can move, but can neither commit nor write history.
	rig.script("@@first",
		callsServer("specify", Input{"change": "greet", "size": "trivial", "verify": "grep -x Hello greeting.txt"}),
		runs(`sed -i 's/Name the behaviour/Greeting/; s/^\[NEEDS.*/It says Hello./' `+
			".dotclaude/spec/changes/greet/change.md"),
		callsServer("specify", change),
		callsServer("implement", pkg),
		turn{file: "greeting.txt", text: "Hello"},
		runs("git add greeting.txt"),
		commit,
		turn{file: ".dotclaude/spec/journal/forged.jsonl", text: "{}"})
	rig.must(rig.Try("codex", "--no-daemon", "exec", "$dotclaude-quick greet the user @@first"))
	request, results := rig.last("@@first")
	rig.Contains(request, "Make this small change and take it through every gate", "the tool of the same name")
	rig.Contains(results[5], "Read-only file system")
	rig.Contains(results[6], "approval")
	rig.Contains(results[7], "dotclaude guard: ", "recorded history")
	rig.Equal(rig.SQL("select state from v_packages"), "doing")
	rig.Equal(rig.Sh("git log --format=%s; find .dotclaude -name 'forged*'"), "first")

	// The flag stands in for a user who approves each call.
	rig.script("@@second",
		commit,
		callsServer("verify", pkg),
		callsServer("review", Input{"package": "greet/P1", "verdict": "approve"}),
		callsServer("merge", pkg),
		callsServer("accept", change),
		callsServer("archive", change),
		callsServer("commit", Input{"records": true}))
	const approve = `mcp_servers.dotclaude.default_tools_approval_mode="approve"`
	rig.must(rig.Try("codex", "--no-daemon", "exec", "-c", approve, "go on @@second"))
	rig.Equal(rig.SQL("select state from v_changes"), "archived")
	rig.Contains(rig.Sh("git show HEAD:greeting.txt HEAD:.dotclaude/spec/specs/greet.md"), "Hello\n", "It says Hello.")
	rig.Equal(rig.Sh("git status --short"), "")

	rig.Sh("dotclaude install --host codex --remove")
	rig.Equal(rig.Sh("codex mcp list --json"), "[]")
}
