package mcp

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"dotclaude/internal/text/input"
	"dotclaude/internal/text/jsonline"
	"dotclaude/store"
)

// outcome is how a call ended. It can have both a value and an error: a failed verify is recorded.
type outcome struct {
	value    any
	err      error
	warnings []string
	output   string
}

// remarks are the fields that any result may have. They are part of the value, since some hosts show a model only that.
type remarks struct {
	Refused  []store.Refusal `json:"refused,omitempty"`
	Error    string          `json:"error,omitempty" jsonschema:"A failure that is no refusal."`
	Warnings []string        `json:"warnings,omitempty"`
	Output   string          `json:"output,omitempty" jsonschema:"The end of what the command that failed printed."`
}

// render goes by the command line's exit codes: 1 is a tool error, and 2 a protocol error.
func (o outcome) render() (*sdk.CallToolResult, error) {
	said := remarks{Warnings: o.warnings}
	if refused, ok := errors.AsType[*store.Refused](o.err); ok {
		said.Refused = refused.Reasons
	} else if _, ok := errors.AsType[*input.Error](o.err); ok {
		return nil, invalidParams(o.err)
	} else if o.err != nil {
		said.Error = o.err.Error()
	}
	if o.err != nil {
		said.Output = tail(o.output)
	}
	fields := map[string]json.RawMessage{}
	for _, part := range []any{o.value, said} {
		if part == nil {
			continue
		}
		if err := json.Unmarshal([]byte(jsonline.String(part)), &fields); err != nil {
			return nil, err
		}
	}
	text := jsonline.String(fields)
	result := &sdk.CallToolResult{StructuredContent: json.RawMessage(text), IsError: o.err != nil}
	if o.err != nil {
		result.Content = append(result.Content, &sdk.TextContent{Text: said.failure()})
	}
	result.Content = append(result.Content, &sdk.TextContent{Text: text})
	return result, nil
}

func (r remarks) failure() string {
	if r.Error != "" {
		return r.Error
	}
	var lines []string
	for _, reason := range r.Refused {
		lines = append(lines, fmt.Sprintf("refused (%s): %s", reason.Code, reason.Message))
		if reason.Fix != "" {
			lines = append(lines, "  fix: "+reason.Fix)
		}
	}
	return strings.Join(lines, "\n")
}

// tail returns as much of a command's output as is worth a model's context.
func tail(output string) string {
	const maxLines, maxBytes = 40, 8 << 10
	lines := strings.Split(strings.TrimRight(output, "\n"), "\n")
	text := strings.Join(lines[max(0, len(lines)-maxLines):], "\n")
	return strings.ToValidUTF8(text[max(0, len(text)-maxBytes):], "")
}

func invalidParams(err error) error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: err.Error()}
}
