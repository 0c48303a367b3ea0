//go:build host

package host

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
)

// Reply is one turn of the scripted model.
type Reply struct {
	Text  string
	Tools []Tool
	// Tokens is the size of the context that the reply reports. The default is 100.
	Tokens int
	Delay  time.Duration
	// Status, if set, makes the request fail with that HTTP status.
	Status int
	// From, if set, makes the reply when the request arrives. It runs on the server's goroutine, and may block.
	From func(*Request) Reply
}

// Tool is a tool call in a reply.
type Tool struct {
	Name  string
	Input Input
}

// Input is the arguments of a tool call.
type Input map[string]any

// Say ends the turn with text.
func Say(text string) Reply { return Reply{Text: text} }

// Call calls one tool.
func Call(name string, input Input) Reply { return Reply{Tools: []Tool{{name, input}}} }

// Bash runs a shell command.
func Bash(command string) Reply { return Call("Bash", Input{"command": command}) }

// Spawn is the call that starts an agent, in the background as in an interactive session.
func Spawn(agent, prompt string) Tool {
	return Tool{"Agent", Input{"description": "Scripted work", "subagent_type": agent, "prompt": prompt}}
}

// Request is what the host sent to the model.
type Request struct {
	// Script and Step say which reply it got.
	Script string
	Step   int
	// Agent is the id of the subagent that asked, or empty for the main conversation.
	Agent, Session string
	Body           gjson.Result
}

// Text returns all text in the request's system prompt and messages, tool results included.
func (r *Request) Text() string {
	return textOf(r.Body.Get("system")) + textOf(r.Body.Get("messages"))
}

// Latest returns the text that came after the model's last reply: tool results, hook context, a new prompt.
func (r *Request) Latest() string {
	latest := ""
	for _, message := range r.Body.Get("messages").Array() {
		latest += textOf(message)
		if message.Get("role").Str == "assistant" {
			latest = ""
		}
	}
	return latest
}

func textOf(value gjson.Result) string {
	switch {
	case value.IsArray():
		var all strings.Builder
		for _, item := range value.Array() {
			all.WriteString(textOf(item))
		}
		return all.String()
	case value.IsObject():
		return textOf(value.Get("text")) + textOf(value.Get("content"))
	case value.Exists():
		return value.Str + "\n"
	}
	return ""
}

// Model is a Messages API that plays scripts. The newest "@@name" in the user's text picks the
// script, and the number of replies since then picks the step. Past the end the reply is "done".
type Model struct {
	mu       sync.Mutex
	scripts  map[string][]Reply
	fallback func(*Request) Reply
	headers  map[string]string
	requests []*Request
}

// Script sets the replies to a prompt that contains "@@name".
func (m *Model) Script(name string, replies ...Reply) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.scripts[name] = replies
}

// Otherwise answers the requests for which no script has a step, such as a prompt that the plugin wrote.
func (m *Model) Otherwise(reply func(*Request) Reply) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.fallback = reply
}

// Headers sets extra headers for every later reply.
func (m *Model) Headers(headers map[string]string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.headers = headers
}

// Requests returns the requests that the named scripts answered, in order; with no name, all.
func (m *Model) Requests(scripts ...string) []*Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	var requests []*Request
	for _, request := range m.requests {
		if len(scripts) == 0 || slices.Contains(scripts, request.Script) {
			requests = append(requests, request)
		}
	}
	return requests
}

// Sent returns everything new that the model was told in the named scripts; with no name, in all.
func (m *Model) Sent(scripts ...string) string {
	var all strings.Builder
	for _, request := range m.Requests(scripts...) {
		all.WriteString(request.Latest())
	}
	return all.String()
}

func (m *Model) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body) // the host hangs up on an agent that it kills
	w.Header().Set("Content-Type", "application/json")
	if r.URL.Path == "/v1/messages/count_tokens" {
		fmt.Fprint(w, `{"input_tokens":100}`)
		return
	}
	if r.URL.Path != "/v1/messages" {
		http.NotFound(w, r)
		return
	}
	request := &Request{
		Agent:   r.Header.Get("X-Claude-Code-Agent-Id"),
		Session: r.Header.Get("X-Claude-Code-Session-Id"),
		Body:    gjson.ParseBytes(body),
	}
	reply, serial := m.pick(request, w.Header())
	for reply.From != nil {
		reply = reply.From(request)
	}
	select {
	case <-time.After(reply.Delay):
	case <-r.Context().Done():
		return
	}
	if reply.Status != 0 {
		w.WriteHeader(reply.Status)
		fmt.Fprint(w, `{"type":"error","error":{"type":"invalid_request_error","message":"scripted failure"}}`)
		return
	}
	stream(w, reply, request.Body.Get("model").Str, fmt.Sprint(time.Now().UnixNano(), "_", serial))
}

// sideRequest stands for the script of a request without tools, which the host makes for itself.
const sideRequest = "(side request)"

var scriptMark = regexp.MustCompile(`@@[\w-]+`)

// locate returns the script that a request belongs to, and the number of replies since its mark.
func locate(body gjson.Result) (script string, step int) {
	for _, message := range body.Get("messages").Array() {
		if message.Get("role").Str == "assistant" {
			step++
			continue
		}
		// A mark in a tool result is an echo, not a prompt.
		typed := message.Get("content").Str + textOf(message.Get(`content.#(type=="text")#`))
		marks := scriptMark.FindAllString(typed, -1)
		if len(marks) > 0 {
			script = strings.TrimPrefix(marks[len(marks)-1], "@@")
			step = 0
		}
	}
	if len(body.Get("tools").Array()) == 0 {
		script = sideRequest
	}
	return script, step
}

// pick records a request and sets the headers of its reply. It returns the reply, and the request's serial number.
func (m *Model) pick(request *Request, header http.Header) (Reply, int) {
	request.Script, request.Step = locate(request.Body)
	m.mu.Lock()
	defer m.mu.Unlock()
	for name, value := range m.headers {
		header.Set(name, value)
	}
	m.requests = append(m.requests, request)
	serial := len(m.requests)
	script := m.scripts[request.Script]
	switch {
	case request.Step < len(script):
		return script[request.Step], serial
	case request.Script == sideRequest:
		return Say("done"), serial
	}
	return Reply{Text: "done", From: m.fallback}, serial
}

// stream writes a reply as server-sent events.
func stream(w http.ResponseWriter, reply Reply, model, id string) {
	w.Header().Set("Content-Type", "text/event-stream")
	send := func(kind string, event Input) {
		event["type"] = kind
		data, _ := json.Marshal(event) // maps of strings and numbers
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", kind, data)
	}
	index := 0
	block := func(start, delta Input) {
		send("content_block_start", Input{"index": index, "content_block": start})
		send("content_block_delta", Input{"index": index, "delta": delta})
		send("content_block_stop", Input{"index": index})
		index++
	}
	if reply.Tokens == 0 {
		reply.Tokens = 100
	}
	send("message_start", Input{"message": Input{
		"id": "msg_" + id, "type": "message", "role": "assistant", "model": model, "content": []any{},
		"usage": Input{
			"input_tokens": reply.Tokens, "output_tokens": 10,
			"cache_creation_input_tokens": 0, "cache_read_input_tokens": 0,
		},
	}})
	if reply.Text != "" {
		block(Input{"type": "text", "text": ""}, Input{"type": "text_delta", "text": reply.Text})
	}
	stop := "end_turn"
	for _, tool := range reply.Tools {
		input, _ := json.Marshal(tool.Input) // maps of strings and numbers
		toolID := fmt.Sprint("toolu_", id, "_", index)
		block(Input{"type": "tool_use", "id": toolID, "name": tool.Name, "input": Input{}},
			Input{"type": "input_json_delta", "partial_json": string(input)})
		stop = "tool_use"
	}
	send("message_delta", Input{"delta": Input{"stop_reason": stop}, "usage": Input{"output_tokens": 10}})
	send("message_stop", Input{})
}
