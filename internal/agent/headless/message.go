package headless

import (
	"encoding/json"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"dotclaude/store"
)

// AskForVerdict ends the prompt of a reviewer whose verdict VerdictIn will read.
const AskForVerdict = "Your last message must be that JSON, and nothing else."

// VerdictIn returns the verdict in a reviewer's last message, or "" if there is no single, clear one.
// The object must be on lines of its own, bare or in a fence for JSON. A reviewer may quote an approval from the work
// that it judges, so one counts only at the end of the message, and only if the words before it do not say "reject".
func VerdictIn(message string) string {
	const key = `"verdict"`
	if strings.Count(message, key) != 1 {
		return ""
	}
	before, object, after := objectAround(message, strings.Index(message, key))
	verdict := gjson.Get(object, "verdict")
	language, fenced := openFence(before)
	if !verdict.Exists() || (language != "" && language != "json") {
		return ""
	}
	if !strings.EqualFold(strings.TrimSpace(verdict.Str), store.Approve) {
		return object
	}
	after = strings.TrimSpace(after)
	if fenced {
		after = strings.Trim(after, "`~")
	}
	words := strings.FieldsFunc(strings.ToLower(before), func(r rune) bool { return !unicode.IsLetter(r) })
	if after != "" || slices.Contains(words, store.Reject) {
		return ""
	}
	return object
}

// objectAround splits a text at the JSON object that has the offset in it, and that starts a line.
func objectAround(text string, offset int) (before, object, after string) {
	start := strings.LastIndex("\n"+text[:offset], "\n{")
	if start < 0 {
		return "", "", ""
	}
	var raw json.RawMessage
	if err := json.NewDecoder(strings.NewReader(text[start:])).Decode(&raw); err != nil {
		return "", "", ""
	}
	return text[:start], string(raw), text[start+len(raw):]
}

// openFence reports whether a text ends inside a code fence, and which language that names.
func openFence(text string) (language string, open bool) {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
			continue
		}
		open = !open
		language = ""
		if open {
			language = strings.ToLower(strings.Trim(line, "`~ "))
		}
	}
	return language, open
}
