// Package mcp is the front end for agent hosts: it serves the workflow's tools and the living specs over MCP. Each
// tool parses, calls one function, and returns what the command line prints under --json. docs/mcp.md has the rules.
package mcp

import (
	"context"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"dotclaude/internal/agent/mcptool"
	"dotclaude/internal/project"
)

const instructions = `dotclaude takes a change through specify, plan, implement, verify, review, merge, accept and ` +
	`archive. Call status for the next step. You edit the spec files and the code yourself.
Steps and fixes name commands. "dotclaude spec verify login/P1" is the tool verify with package "login/P1", and so ` +
	`for each verb that is a tool. A flag is the argument of that name: --dry-run is dry_run, --finding is findings.
"dotclaude commit" is commit with records true, and "git commit" is commit with paths. Run any other command in ` +
	`your shell.
A result with "job" is not finished: call job with that id until it is.`

// server is the state that outlasts a call. The store is no part of it.
type server struct {
	dir    string
	getenv func(string) string
	jobs   *jobs
	// roots are the folders that the client last named.
	roots atomic.Pointer[[]*sdk.Root]
}

// serve answers one client until in or ctx ends. By the time it returns, so has all that it started.
func serve(ctx context.Context, dir string, getenv func(string) string, in io.Reader, out io.Writer) error {
	ctx, stop := context.WithCancel(ctx)
	s := &server{dir: dir, getenv: getenv, jobs: newJobs(ctx)}
	defer s.jobs.wait()
	defer stop()

	protocol := sdk.NewServer(&sdk.Implementation{Name: mcptool.Server, Version: version}, &sdk.ServerOptions{
		Instructions: instructions,
		Capabilities: &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}, Resources: &sdk.ResourceCapabilities{}},
	})
	if err := s.addTools(protocol); err != nil {
		return err
	}
	s.addResources(protocol)
	protocol.AddReceivingMiddleware(endWith(ctx), survivePanics)
	err := protocol.Run(ctx, newStdio(in, out, stop))
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// addTools offers an agent of `dotclaude run` only the tools that read. To the library, the others are then unknown.
func (s *server) addTools(protocol *sdk.Server) error {
	tools := s.tools()
	for _, listed := range mcptool.All() {
		if listed.Effect != mcptool.Reads && s.getenv(project.RoleVariable) != "" {
			continue
		}
		t, found := tools[listed.Name]
		if !found {
			return fmt.Errorf("the tool %s has no definition", listed.Name)
		}
		if err := s.add(protocol, listed, t); err != nil {
			return fmt.Errorf("the tool %s: %w", listed.Name, err)
		}
	}
	return nil
}

// endWith cancels each request when the server ends. The library would wait for it.
func endWith(lifetime context.Context) sdk.Middleware {
	return func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			ctx, cancel := context.WithCancel(ctx)
			defer cancel()
			defer context.AfterFunc(lifetime, cancel)()
			return next(ctx, method, request)
		}
	}
}

// survivePanics keeps a bug in one call from ending the jobs of the others.
func survivePanics(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (result sdk.Result, err error) {
		defer recoverAs(&err)
		return next(ctx, method, request)
	}
}

func recoverAs(err *error) {
	if cause := recover(); cause != nil {
		fmt.Fprintf(os.Stderr, "panic: %v\n%s", cause, debug.Stack())
		*err = &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: fmt.Sprint("internal error: ", cause)}
	}
}
