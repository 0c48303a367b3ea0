package drive

import (
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"dotclaude/internal/agent/grant"
	"dotclaude/internal/agent/guard"
	"dotclaude/internal/agent/headless"
)

// denials collects the refused tool calls as they happen, since a run that is ended has no result to list them.
type denials struct {
	// open describes the calls that have no result yet, by id.
	open map[string]string
	// called says that the agent has called a tool.
	called bool
	// ids are those of the calls in list.
	ids, list []string
}

func (d *denials) readCalls(message gjson.Result) {
	if d.open == nil {
		d.open = map[string]string{}
	}
	for _, call := range message.Get(`content.#(type=="tool_use")#`).Array() {
		d.called = true
		d.open[call.Get("id").Str] = describeCall(call.Get("name").Str, call.Get("input"))
	}
}

func (d *denials) readToolResults(event gjson.Result) {
	var rejected []string
	for _, id := range event.Get(`tool_result_meta.#(permission_decision.decision=="reject")#.id`).Array() {
		rejected = append(rejected, id.Str)
	}
	for _, result := range event.Get(`message.content.#(type=="tool_result")#`).Array() {
		id := result.Get("tool_use_id").Str
		call, isOpen := d.open[id]
		delete(d.open, id)
		if !isOpen || !result.Get("is_error").Bool() {
			continue
		}
		reason := unframed(result.Get("content").Str)
		switch {
		case strings.HasPrefix(reason, guard.Prefix):
			d.add(id, call+" (by the guard)")
		case strings.HasPrefix(reason, grant.NotGranted), slices.Contains(rejected, id):
			d.add(id, call)
		}
	}
}

// unframed takes the host's words off a hook's refusal. A command's output that only quotes one stays as it is.
func unframed(text string) string {
	if _, reason, framed := strings.Cut(text, " hook error: "); framed && strings.HasPrefix(text, "PreToolUse:") {
		return reason
	}
	return text
}

func (d *denials) readResult(event gjson.Result) {
	for _, denial := range event.Get("permission_denials").Array() {
		d.add(denial.Get("tool_use_id").Str, describeCall(denial.Get("tool_name").Str, denial.Get("tool_input")))
	}
}

func (d *denials) add(id, call string) {
	if !slices.Contains(d.ids, id) {
		d.ids = append(d.ids, id)
		d.list = append(d.list, call)
	}
}

// describeCall returns the tool and the start of its chief argument, on one line.
func describeCall(tool string, input gjson.Result) string {
	subject := cmp.Or(input.Get("command").Str, input.Get("file_path").Str, input.Get("notebook_path").Str,
		input.Get("path").Str, input.Get("skill").Str)
	return headless.DescribeCall(tool, subject)
}
