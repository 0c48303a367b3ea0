//go:build host

package host

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

// readGemini reads a request to the Gemini API. One without tools is the host's own, and no agent's.
func readGemini(r *http.Request, body gjson.Result) conversation {
	var c conversation
	for _, name := range body.Get("tools.#.functionDeclarations.#.name|@flatten").Array() {
		c.tools = append(c.tools, name.Str)
	}
	if len(c.tools) == 0 {
		return c
	}
	c.system = textOf(body.Get("systemInstruction.parts"))
	for _, part := range body.Get(`contents.#(role=="user")#.parts|@flatten`).Array() {
		c.prompt += textOf(part)
		if response := part.Get("functionResponse.response"); response.Exists() {
			c.results = append(c.results, response.Get("output").Str+response.Get("error").Str)
		}
	}
	c.session = r.Header.Get("X-Session-Id")
	// A subagent runs in its session's process. Only it has this tool.
	if slices.Contains(c.tools, "complete_task") {
		c.session += scriptMark.FindString(c.prompt)
	}
	return c
}

// answerGemini writes a turn as the Gemini API does.
func answerGemini(w http.ResponseWriter, r *http.Request, t turn) {
	if strings.HasSuffix(r.URL.Path, ":countTokens") {
		fmt.Fprint(w, `{"totalTokens":100}`)
		return
	}
	if t.status != 0 {
		failGemini(w, t)
		return
	}
	part := Input{"text": t.lastWords()}
	if call := t.callOn("gemini"); call.Name != "" {
		part = Input{"functionCall": Input{"name": call.Name, "args": call.Input}}
	}
	reply := asJSON(Input{
		"candidates":    []Input{{"content": Input{"role": "model", "parts": []Input{part}}, "finishReason": "STOP"}},
		"usageMetadata": Input{"promptTokenCount": 100, "candidatesTokenCount": 10, "totalTokenCount": 110},
	})
	if strings.HasSuffix(r.URL.Path, ":streamGenerateContent") {
		w.Header().Set("Content-Type", "text/event-stream")
		reply = "data: " + reply + "\n\n"
	}
	fmt.Fprint(w, reply)
}

func failGemini(w http.ResponseWriter, t turn) {
	message := "scripted failure"
	switch {
	case !t.resets.IsZero():
		message = fmt.Sprintf("You exceeded your quota. Please retry in %.1fs.", time.Until(t.resets).Seconds())
	case t.status == http.StatusUnauthorized:
		// This API answers a wrong key with a 400.
		t.status, message = http.StatusBadRequest, "API key not valid. Please pass a valid API key."
	}
	w.WriteHeader(t.status)
	fmt.Fprint(w, asJSON(Input{"error": Input{"code": t.status, "message": message}}))
}
