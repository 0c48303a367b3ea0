//go:build host

package host

import (
	"fmt"
	"net/http"
	"time"

	"github.com/tidwall/gjson"
)

// readChat reads a request to the Chat Completions API, which OpenCode and Copilot CLI speak.
// One without tools is the host's own, and no agent's.
func readChat(r *http.Request, body gjson.Result) conversation {
	var c conversation
	for _, tool := range body.Get("tools").Array() {
		c.tools = append(c.tools, tool.Get("function.name").Str+tool.Get("custom.name").Str)
	}
	if len(c.tools) == 0 {
		return c
	}
	for _, message := range body.Get("messages").Array() {
		switch message.Get("role").Str {
		case "system", "developer":
			c.system += textOf(message)
		case "user":
			c.prompt += textOf(message)
		case "tool":
			c.results = append(c.results, textOf(message))
		}
	}
	// Copilot CLI sends no id, but puts the time into the first prompt. A briefing may come before that.
	c.session = r.Header.Get("X-Session-Id") + textOf(body.Get(`messages.#(role=="user")`))
	c.session += textOf(body.Get(`messages.#(role=="user")#|#(content%"*<current_datetime>*")`))
	return c
}

// answerChat writes a turn as the Chat Completions API does.
func answerChat(w http.ResponseWriter, t turn, host string, request gjson.Result, id string) {
	if t.status != 0 {
		if !t.resets.IsZero() {
			w.Header().Set("Retry-After", fmt.Sprint(int(time.Until(t.resets).Seconds())))
		}
		w.WriteHeader(t.status)
		fmt.Fprint(w, `{"error":{"message":"scripted failure"}}`)
		return
	}
	message, finish := Input{"role": "assistant", "content": t.lastWords()}, "stop"
	if call := t.callOn(host); call.Name != "" {
		function := Input{"name": call.Name, "arguments": asJSON(call.Input)}
		calls := []Input{{"index": 0, "id": "call_" + id, "type": "function", "function": function}}
		message, finish = Input{"role": "assistant", "tool_calls": calls}, "tool_calls"
	}
	reply := Input{
		"id": "chat_" + id, "created": 1, "model": request.Get("model").Str, "object": "chat.completion",
		"choices": []Input{{"index": 0, "message": message, "finish_reason": finish}},
		"usage":   Input{"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110},
	}
	if !request.Get("stream").Bool() {
		fmt.Fprint(w, asJSON(reply))
		return
	}
	reply["object"] = "chat.completion.chunk"
	reply["choices"] = []Input{{"index": 0, "delta": message, "finish_reason": finish}}
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprintf(w, "data: %s\n\ndata: [DONE]\n\n", asJSON(reply))
}
