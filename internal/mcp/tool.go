package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"reflect"

	"github.com/google/jsonschema-go/jsonschema"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"dotclaude/internal/agent/mcptool"
	"dotclaude/internal/text/input"
)

// tool is what the server adds to a name of mcptool.
type tool struct {
	description string
	// values has one of each type that it may return.
	values []any
	// onlyAdds is set for a move that appends to history, and rewrites no file.
	onlyAdds bool
	// judges is set for a tool whose result is about a commit.
	judges bool
	handler
}

// handler runs a tool on arguments of one type.
type handler struct {
	arguments reflect.Type
	run       func(ctx context.Context, c *call, arguments []byte) (any, error)
}

func handle[Arguments any](run func(context.Context, *call, Arguments) (any, error)) handler {
	return handler{reflect.TypeFor[Arguments](), func(ctx context.Context, c *call, text []byte) (any, error) {
		var arguments Arguments
		if err := json.Unmarshal(text, &arguments); err != nil {
			return nil, input.Errorf("%v", err)
		}
		return run(ctx, c, arguments)
	}}
}

func (s *server) add(protocol *sdk.Server, listed mcptool.Tool, t tool) error {
	in, err := inputSchema(t.arguments)
	if err != nil {
		return err
	}
	resolved, err := in.Resolve(nil)
	if err != nil {
		return err
	}
	out, err := outputSchema(t.values)
	if err != nil {
		return err
	}
	reads := listed.Effect == mcptool.Reads
	described := &sdk.Tool{
		Name: listed.Name, Description: t.description, InputSchema: in, OutputSchema: out,
		Annotations: &sdk.ToolAnnotations{
			ReadOnlyHint: reads, IdempotentHint: reads,
			DestructiveHint: new(!reads && !t.onlyAdds), OpenWorldHint: new(listed.Effect == mcptool.Runs),
		},
	}
	protocol.AddTool(described, func(ctx context.Context, request *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		arguments, err := validArguments(resolved, request.Params.Arguments)
		if err != nil {
			return nil, invalidParams(err)
		}
		p, err := locate(ctx, s, request, request.Params.InputResponses)
		if errors.Is(err, errNeedsRoots) {
			return &sdk.CallToolResult{InputRequests: rootsRequest()}, nil
		}
		if err != nil {
			return outcome{err: err}.render()
		}
		if listed.Effect == mcptool.Moves {
			if err := checkNoLinks(p); err != nil {
				return outcome{err: err}.render()
			}
		}
		p.Client = clientName(request)
		c := &call{project: p}
		run := func(ctx context.Context) outcome { return c.finish(t.run(ctx, c, arguments)) }
		if listed.Effect != mcptool.Runs {
			return run(ctx).render()
		}
		return s.runAsJob(ctx, listed.Name, t, c, arguments, run).render()
	})
	return nil
}

// validArguments returns the arguments in one spelling, if they fit the schema. A null stands for one that is left
// out, since some models must name each.
func validArguments(schema *jsonschema.Resolved, text json.RawMessage) ([]byte, error) {
	var given map[string]any
	if len(text) > 0 && json.Unmarshal(text, &given) != nil {
		return nil, errors.New("the arguments are no JSON object")
	}
	arguments := map[string]any{}
	for name, value := range given {
		if value != nil {
			arguments[name] = value
		}
	}
	if err := schema.Validate(arguments); err != nil {
		return nil, err
	}
	return json.Marshal(arguments)
}

func clientName(request *sdk.CallToolRequest) string {
	if client := request.ClientInfo(); client != nil && client.Name != "" {
		return client.Name
	}
	return "agent"
}
