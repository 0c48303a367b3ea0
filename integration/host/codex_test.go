//go:build host

package host

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"

	"github.com/tidwall/gjson"
)

const codexVersion = "0.177.3"

// codexFolder lies in the folder of binVariable, and has the command codex. Only addCodex puts it on a PATH.
const codexFolder = "codex-host"

// linkCodex fetches Codex. Its own program needs no Node.
func linkCodex(bin string) error {
	modules, err := npmInstall("codex-"+codexVersion, "@openai/codex@"+codexVersion)
	if err != nil {
		return err
	}
	const pattern = "@openai/codex-linux-*/vendor/*/bin/codex"
	programs, err := filepath.Glob(filepath.Join(modules, pattern))
	if err != nil || len(programs) != 1 {
		return fmt.Errorf("want one %s in %s, found %q", pattern, modules, programs)
	}
	if err := os.Mkdir(filepath.Join(bin, codexFolder), 0o755); err != nil {
		return err
	}
	return os.Symlink(programs[0], filepath.Join(bin, codexFolder, "codex"))
}

// addCodex installs Codex, with its default model at that URL. settings are further lines of its config.
func (r *Rig) addCodex(url, settings string) {
	const config = `model_provider = "scripted"
%s
[model_providers.scripted]
name = "scripted"
base_url = "%s/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
# Else each agent ends with five seconds of trying to send its metrics.
[analytics]
enabled = false
`
	r.Write(filepath.Join(r.Home, ".codex/config.toml"), fmt.Sprintf(config, settings, url))
	for i, entry := range r.Env {
		if strings.HasPrefix(entry, "PATH=") {
			r.Env[i] += ":" + filepath.Join(os.Getenv(binVariable), codexFolder)
		}
	}
	r.Env = append(r.Env, "SCRIPTED_KEY=dummy-key")
}

// readCodex reads a request to the Responses API.
func readCodex(body gjson.Result) conversation {
	c := conversation{session: body.Get("prompt_cache_key").Str}
	for _, item := range body.Get("input").Array() {
		switch {
		case item.Get("role").Str == "user":
			c.prompt += textOf(item)
		case strings.HasSuffix(item.Get("type").Str, "_call_output"):
			c.results = append(c.results, textOf(item.Get("output")))
		}
	}
	return c
}

// answerCodex writes a turn as the Responses API does.
func answerCodex(w http.ResponseWriter, t turn, id string) {
	if t.status != 0 {
		failCodex(w, t)
		return
	}
	// The default model has one tool, whose input is JavaScript that calls the others.
	item := Input{"type": "custom_tool_call", "call_id": "call_" + id, "name": "exec"}
	switch {
	case t.item != nil:
		maps.Copy(item, t.item)
	case t.command != "":
		const script = `let r = await tools.exec_command({cmd: %s, yield_time_ms: 30000});
			text("Exit code " + r.exit_code + "\n" + r.output)`
		item["input"] = `// @exec: {"yield_time_ms": 60000}` + "\n" + fmt.Sprintf(script, asJSON(t.command))
	case t.file != "":
		patch := fmt.Sprintf("*** Begin Patch\n*** Add File: %s\n+%s\n*** End Patch", t.file, t.text)
		item["input"] = `// @exec: {"yield_time_ms": 60000}` + "\ntext(await tools.apply_patch(" + asJSON(patch) + "))"
	default:
		if t.verdict != nil {
			t.text = asJSON(t.verdict)
		}
		content := []Input{{"type": "output_text", "text": t.text}}
		item = Input{"type": "message", "role": "assistant", "id": "msg_" + id, "content": content}
	}
	usage := Input{"input_tokens": 100, "output_tokens": 10, "total_tokens": 110}
	w.Header().Set("Content-Type", "text/event-stream")
	for _, event := range []Input{
		{"type": "response.created", "response": Input{"id": "resp_" + id}},
		{"type": "response.output_item.done", "item": item},
		{"type": "response.completed", "response": Input{"id": "resp_" + id, "usage": usage}},
	} {
		fmt.Fprintf(w, "event: %s\ndata: %s\n\n", event["type"], asJSON(event))
	}
}

func failCodex(w http.ResponseWriter, t turn) {
	fault := Input{"message": "scripted failure"}
	if !t.resets.IsZero() {
		fault = Input{"type": "usage_limit_reached", "plan_type": "plus", "resets_at": t.resets.Unix()}
		w.Header().Set("X-Codex-Primary-Used-Percent", "100")
		w.Header().Set("X-Codex-Primary-Window-Minutes", "300")
		w.Header().Set("X-Codex-Primary-Reset-At", fmt.Sprint(t.resets.Unix()))
	}
	w.WriteHeader(t.status)
	fmt.Fprint(w, asJSON(Input{"error": fault}))
}

func asJSON(value any) string {
	data, _ := json.Marshal(value) // maps of strings and numbers
	return string(data)
}
