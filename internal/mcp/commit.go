package mcp

import (
	"context"
	"crypto/rand"
	"strings"

	"dotclaude/internal/flow"
	"dotclaude/internal/spec/access"
	"dotclaude/internal/spec/records"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/shell"
	"dotclaude/internal/text/input"
)

type commitArguments struct {
	Paths   []string `json:"paths,omitempty" jsonschema:"Files or folders, from the checkout's root. No patterns."`
	Message string   `json:"message,omitempty" jsonschema:"Needed with paths. With records, it is the first line."`
	Records bool     `json:"records,omitempty" jsonschema:"Commit .dotclaude/, in place of paths."`
	waiting
}

func commit(ctx context.Context, c *call, a commitArguments) (any, error) {
	// git fails where another commit has the index. This is not the lock of the records, which a hook may need.
	turn, err := c.project.Lock(ctx, "mcp-commit", func() { c.caller().Options.Working("waiting for another commit") })
	if err != nil {
		return nil, err
	}
	defer turn.Release()
	if !a.Records {
		request := flow.CommitRequest{Paths: a.Paths, Message: a.Message, Output: c}
		return whole(flow.CommitPaths(ctx, c.project, request))
	}
	if len(a.Paths) > 0 {
		return nil, input.Errorf("records goes without paths")
	}
	// On a terminal, Ctrl-C reaches the hooks. Here only git would end, so they are found by a mark.
	mark := "DOTCLAUDE_COMMIT=" + rand.Text()
	stop := context.AfterFunc(ctx, func() { shell.EndMarked(mark) })
	defer func() {
		if !stop() {
			shell.EndMarked(mark) // the server may exit before that goroutine has run
		}
	}()
	request := records.Request{Subject: strings.TrimSpace(a.Message), HookOutput: c, HookEnv: []string{mark}}
	return c.with(ctx, access.Move, func(w *workspace.Workspace) (any, error) {
		result, err := records.Commit(ctx, w, request)
		c.warn(result.Warnings...)
		return whole(result, err)
	})
}
