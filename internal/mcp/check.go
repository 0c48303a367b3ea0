package mcp

import (
	"context"
	"errors"

	"dotclaude/internal/flow"
	"dotclaude/internal/proof/check"
)

type checkArguments struct {
	Names  []string `json:"names,omitempty" jsonschema:"Requirements, such as REQ-7, and capabilities. Default: all."`
	Bisect bool     `json:"bisect,omitempty" jsonschema:"Also find the first bad commit of each that fails."`
	waiting
}

func checkRequirements(ctx context.Context, c *call, a checkArguments) (any, error) {
	request := check.Request{Names: a.Names, Bisect: a.Bisect}
	result, err := flow.CheckRequirements(ctx, c.caller().WithoutStore(c.project), request)
	c.warn(result.Warnings...)
	if run, ok := errors.AsType[*check.RunError](err); ok {
		c.keepOutput(run.Output)
	}
	if err == nil && result.Failed() {
		return result, errors.New("a requirement is broken, or its test is missing")
	}
	return whole(result, err)
}
