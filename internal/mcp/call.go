package mcp

import (
	"context"
	"slices"
	"sync"

	"github.com/rs/zerolog"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/access"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/shell"
)

// call is one call of a tool. It gathers what the command line would write to stderr.
type call struct {
	project *project.Project

	// mu guards the rest, which others read while a job runs.
	mu       sync.Mutex
	warnings []string
	progress string
	output   []byte
}

func (c *call) caller() access.Caller {
	return access.Caller{Options: workspace.Options{
		Log:    zerolog.Nop(),
		Notify: func(message string) { c.warn(message) },
		Working: func(message string) {
			c.mu.Lock()
			defer c.mu.Unlock()
			c.progress = message
		},
	}}
}

// with opens the store for the time of run, and returns what that does.
func (c *call) with(
	ctx context.Context, level access.Level, run func(*workspace.Workspace) (any, error),
) (value any, err error) {
	err = c.caller().With(ctx, c.project, level, func(w *workspace.Workspace) (err error) {
		value, err = run(w)
		return err
	})
	return value, err
}

func (c *call) warn(messages ...string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, message := range messages {
		if !slices.Contains(c.warnings, message) {
			c.warnings = append(c.warnings, message)
		}
	}
}

// Write keeps the end of what a command printed.
func (c *call) Write(text []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.output = append(c.output, text...)
	c.output = c.output[max(0, len(c.output)-shell.OutputLimit):]
	return len(text), nil
}

func (c *call) keepOutput(text string) { _, _ = c.Write([]byte(text)) } // it cannot fail

// finish returns the outcome of a tool's function. The job tool returns that of another call.
func (c *call) finish(value any, err error) outcome {
	if other, ok := value.(outcome); ok {
		return other
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return outcome{value: value, err: err, warnings: slices.Clone(c.warnings), output: string(c.output)}
}

// unfinished returns the outcome of a call that goes on as the job with the id.
func (c *call) unfinished(id string) outcome {
	c.mu.Lock()
	defer c.mu.Unlock()
	return outcome{value: running{Job: id, Progress: c.progress}, warnings: slices.Clone(c.warnings)}
}
