package mcp

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// newSlowClaim has a verify command that adds a line to the file began, and then waits for the file go.
func newSlowClaim(t *testing.T) (c client, signals place) {
	signals = newFolder(t)
	return newClaim(t, "cd "+signals.dir+"; echo >>began; until test -e go; do sleep 0.1; done").connect(), signals
}

func (p place) awaitFile(name string) {
	p.Helper()
	p.eventually(name+" is written", func() bool {
		info, err := os.Stat(filepath.Join(p.dir, name))
		return err == nil && info.Size() > 0
	})
}

func TestALongVerifyIsAskedAfter(t *testing.T) {
	c, signals := newSlowClaim(t)
	id := c.call("verify", object{"package": "P1", "wait_seconds": 0})["job"]
	c.contains(id, "verify-")
	c.same(c.call("job", object{"job": id, "wait_seconds": 1})["job"], id)
	c.same(c.call("verify", object{"package": "P1", "wait_seconds": 1})["job"], id)
	c.same(c.call("status", nil)["id"], "greet")
	signals.write("go", "")
	ended := c.call("job", object{"job": id})
	c.same([]any{ended["to"], ended["job"]}, []any{"verified", nil})
	c.same(c.call("job", object{"job": id}), ended)
	c.same(signals.read("began"), "\n")
}

func TestACanceledCallLeavesItsJobRunning(t *testing.T) {
	c, signals := newSlowClaim(t)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	canceled := make(chan error, 1)
	go func() {
		_, err := c.session.CallTool(ctx, &sdk.CallToolParams{Name: "verify", Arguments: p1})
		canceled <- err
	}()
	signals.awaitFile("began")
	cancel()
	c.contains(<-canceled, "canceled")
	c.contains(c.call("job", object{"wait_seconds": 1})["job"], "verify-")
	signals.write("go", "")
	c.same(c.call("job", nil)["to"], "verified")
}

func TestOldJobsAreForgotten(t *testing.T) {
	c, signals := newSlowClaim(t)
	c.refused("unknown-job", "job", nil)
	first := object{"job": c.call("verify", object{"package": "P1", "wait_seconds": 0})["job"]}
	signals.write("go", "")
	c.call("job", first)
	for range 31 {
		c.refused("wrong-state", "merge", p1)
	}
	c.call("job", first)
	c.refused("wrong-state", "merge", p1)
	c.refused("unknown-job", "job", first)
}
