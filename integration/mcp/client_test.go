package mcp

import (
	"encoding/json"
	"errors"
	"os"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// client is the MCP library's, on `dotclaude mcp`. It checks each result against the tool's output schema.
type client struct {
	place
	session *sdk.ClientSession
	tools   []*sdk.Tool
	schemas map[string]*jsonschema.Resolved
}

func (p place) connect() client { return p.connectAs("") }

// connectAs speaks a version of the protocol, or for "" the newest, and offers folders as its roots.
func (p place) connectAs(version string, roots ...string) client {
	p.Helper()
	host := sdk.NewClient(&sdk.Implementation{Name: "codex-mcp-client", Version: "1"}, nil)
	for _, root := range roots {
		host.AddRoots(&sdk.Root{URI: "file://" + root})
	}
	server := p.command("dotclaude", "mcp")
	server.Stderr = os.Stderr
	session, err := host.Connect(p.Context(), &sdk.CommandTransport{Command: server},
		&sdk.ClientSessionOptions{ProtocolVersion: version})
	p.ok(err)
	p.Cleanup(func() { session.Close() })
	listed, err := session.ListTools(p.Context(), nil)
	p.ok(err)
	c := client{p, session, listed.Tools, map[string]*jsonschema.Resolved{}}
	for _, tool := range listed.Tools {
		text, err := json.Marshal(tool.OutputSchema)
		p.ok(err)
		var schema jsonschema.Schema
		p.ok(json.Unmarshal(text, &schema))
		// The server allows for fields of later releases. It must describe all of its own.
		schema.AdditionalProperties = &jsonschema.Schema{Not: &jsonschema.Schema{}}
		c.schemas[tool.Name], err = schema.Resolve(nil)
		p.ok(err)
	}
	return c
}

func (c client) result(tool string, arguments object, isError bool) (value object, firstText string) {
	c.Helper()
	result, err := c.session.CallTool(c.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	c.ok(err)
	value = c.decode([]byte(result.Content[len(result.Content)-1].(*sdk.TextContent).Text))
	c.must(result.IsError == isError, "%s: isError is %t: %v", tool, result.IsError, value)
	c.same(result.StructuredContent, value)
	c.ok(c.schemas[tool].Validate(value))
	return value, result.Content[0].(*sdk.TextContent).Text
}

func (c client) call(tool string, arguments object) object {
	c.Helper()
	value, _ := c.result(tool, arguments, false)
	return value
}

func (c client) refused(code, tool string, arguments object) object {
	c.Helper()
	value, text := c.result(tool, arguments, true)
	c.contains(value["refused"], "code:"+code)
	c.contains(text, "refused ("+code+"): ")
	c.contains(text, "\n  fix: ")
	return value
}

func (c client) invalid(tool string, arguments any) {
	c.Helper()
	_, err := c.session.CallTool(c.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	protocol, ok := errors.AsType[*jsonrpc.Error](err)
	c.must(ok && protocol.Code == jsonrpc.CodeInvalidParams, "%s %v: the error is %v", tool, arguments, err)
}
