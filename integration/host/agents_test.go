//go:build host

package host

import (
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

// turn is a reply of the model behind an agent of `dotclaude run`, in a form that suits each host.
type turn struct {
	// command goes to the host's shell tool.
	command string
	// file gets text through the host's edit tool. With neither that nor a command, text ends the agent's work.
	file, text string
	// reads is a file for the tool that reads one, which Codex lacks.
	reads string
	// tool is any other call, by the host's own name. Claude Code's and Codex's models do not play it.
	tool    Tool
	verdict Input
	// item is any other call of Codex, as the Responses API has it.
	item Input
	// status fails the request. resets makes that a usage limit.
	status int
	resets time.Time
	// from makes the turn when it is first asked for. It runs on the server's goroutine, and may block.
	from func() turn
}

func runs(command string) turn { return turn{command: command} }

func verdict(word string, findings ...string) turn {
	return turn{verdict: Input{
		"verdict": word, "findings": append([]string{}, findings...), "reason": "Read it.", "decision": "fix-code",
	}}
}

// conversation is what a request says of its agent.
type conversation struct {
	session, prompt string
	// results has what each of its tool calls returned.
	results []string
	// tools are the names of those on offer, and system is the system prompt. Neither is read for Claude Code or Codex.
	tools  []string
	system string
}

// scriptedAgent is the part that one agent plays, and what it was last sent.
type scriptedAgent struct {
	turns []turn
	conversation
}

// Agents is the model of every host. The runner writes the prompts, so they carry no mark: a script is picked by the
// job, such as "build P1" or "review P1", and by how many agents have had that job before.
// A prompt that a test writes has the job "@@name" if it contains that mark.
type Agents struct {
	mu      sync.Mutex
	waiting map[string][]*scriptedAgent
	// started is by session.
	started map[string]*scriptedAgent
	replies int
	// headers go with each reply to Claude Code.
	headers map[string]string
}

// next scripts the next agent that has the job. Past its last turn, or without a script, an agent says "done".
func (a *Agents) next(job string, turns ...turn) *scriptedAgent {
	a.mu.Lock()
	defer a.mu.Unlock()
	agent := &scriptedAgent{turns: turns}
	a.waiting[job] = append(a.waiting[job], agent)
	return agent
}

// heard returns what an agent was last sent.
func (a *Agents) heard(agent *scriptedAgent) conversation {
	a.mu.Lock()
	defer a.mu.Unlock()
	return agent.conversation
}

var packageLine = regexp.MustCompile(`(?m)^Package: login/(P\d+)$`)

func jobOf(prompt string) string {
	match := packageLine.FindStringSubmatch(prompt)
	switch {
	case match == nil:
		return scriptMark.FindString(prompt)
	case strings.Contains(prompt, "Your verdict"):
		return "review " + match[1]
	}
	return "build " + match[1]
}

// pick returns the turn that is due, and an id for it. A host that tries a request again gets the same turn.
func (a *Agents) pick(c conversation) (turn, string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.replies++
	id := fmt.Sprint(a.replies)
	if job := jobOf(c.prompt); a.started[c.session] == nil && len(a.waiting[job]) > 0 {
		a.started[c.session] = a.waiting[job][0]
		a.waiting[job] = a.waiting[job][1:]
	}
	agent := a.started[c.session]
	if agent != nil {
		agent.conversation = c
	}
	if agent == nil || len(c.results) >= len(agent.turns) {
		return turn{text: "done"}, id
	}
	return agent.turns[len(c.results)], id
}

func (a *Agents) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	data, _ := io.ReadAll(r.Body) // the runner may end a host at any time
	body := gjson.ParseBytes(data)
	play := func(c conversation) (turn, string) {
		t, id := a.pick(c)
		if t.from != nil {
			t = t.from()
		}
		return t, id
	}
	w.Header().Set("Content-Type", "application/json")
	switch r.URL.Path {
	case "/v1/responses":
		t, id := play(readCodex(body))
		answerCodex(w, t, id)
	case "/v1/messages":
		t, id := play(readClaude(r, body))
		for name, value := range a.headers {
			w.Header().Set(name, value)
		}
		answerClaude(w, t, body.Get("model").Str, id)
	case "/opencode/chat/completions", "/copilot/chat/completions":
		t, id := play(readChat(r, body))
		answerChat(w, t, strings.Split(r.URL.Path, "/")[1], body, id)
	default:
		if !strings.HasPrefix(r.URL.Path, "/v1beta/models/") {
			http.NotFound(w, r)
			return
		}
		t, _ := play(readGemini(r, body))
		answerGemini(w, r, t)
	}
}

// readClaude reads a request to the Messages API. One without tools is the host's own, and no agent's.
func readClaude(r *http.Request, body gjson.Result) conversation {
	if len(body.Get("tools").Array()) == 0 {
		return conversation{}
	}
	c := conversation{session: r.Header.Get("X-Claude-Code-Session-Id"), prompt: textOf(body.Get("messages.0"))}
	for _, message := range body.Get("messages").Array() {
		for _, result := range message.Get(`content.#(type=="tool_result")#`).Array() {
			c.results = append(c.results, textOf(result))
		}
	}
	return c
}

func answerClaude(w http.ResponseWriter, t turn, model, id string) {
	switch {
	case t.status != 0:
		failClaude(w, t)
	case t.command != "":
		stream(w, Bash(t.command), model, id)
	case t.file != "":
		stream(w, Call("Write", Input{"file_path": t.file, "content": t.text + "\n"}), model, id)
	case t.reads != "":
		stream(w, Call("Read", Input{"file_path": t.reads}), model, id)
	case t.verdict != nil:
		stream(w, Call("StructuredOutput", t.verdict), model, id)
	default:
		stream(w, Say(t.text), model, id)
	}
}

// statusOverloaded is the Messages API's own.
const statusOverloaded = 529

func failClaude(w http.ResponseWriter, t turn) {
	if !t.resets.IsZero() {
		reset := fmt.Sprint(t.resets.Unix())
		for name, value := range map[string]string{
			"status": "rejected", "reset": reset, "representative-claim": "five_hour",
			"5h-status": "rejected", "5h-reset": reset, "5h-utilization": "1",
		} {
			w.Header().Set("Anthropic-Ratelimit-Unified-"+name, value)
		}
	}
	kinds := map[int]string{
		http.StatusUnauthorized: "authentication_error", http.StatusTooManyRequests: "rate_limit_error",
		statusOverloaded: "overloaded_error",
	}
	w.WriteHeader(t.status)
	fault := Input{"type": kinds[t.status], "message": "scripted failure"}
	fmt.Fprint(w, asJSON(Input{"type": "error", "error": fault}))
}
