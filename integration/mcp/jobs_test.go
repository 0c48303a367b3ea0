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

func TestAVerifyJoinsNoJobOfAnotherCommit(t *testing.T) {
	for _, checkout := range []string{"main", "linked"} {
		t.Run(checkout, func(t *testing.T) {
			c, signals := newSlowClaim(t)
			work := c.place
			if checkout == "linked" {
				work.dir = filepath.Join(t.TempDir(), "linked")
				c.sh("git worktree add -q -b work " + work.dir)
				work.sh("echo Hey >greeting.txt && git commit -qam Begin")
			}
			verify := object{"package": "P1", "in": work.dir, "wait_seconds": 0}
			older := c.call("verify", verify)["job"]
			signals.awaitFile("began")
			work.sh("echo Hi >greeting.txt && git commit -qam Shorten")
			newer := c.call("verify", verify)["job"]
			c.must(newer != older, "it joined %s", older)
			c.same(c.call("verify", verify)["job"], newer)
			signals.write("go", "")
			c.same(c.call("job", object{"job": newer})["sha"], work.sh("git rev-parse HEAD"))
		})
	}
}

func TestAMergeJoinsNoJobOfAnotherCommit(t *testing.T) {
	c, signals := newSlowClaim(t)
	signals.write("go", "")
	c.call("verify", p1)
	c.call("review", approve)
	c.sh("git commit -q --allow-empty -m Other")
	signals.sh("rm go began")
	merge := object{"package": "P1", "wait_seconds": 0}
	older := c.call("merge", merge)["job"]
	signals.awaitFile("began")
	c.same(c.call("merge", merge)["job"], older)
	c.sh("echo Hi >greeting.txt && git commit -qm Shorten greeting.txt")
	newer := c.call("merge", merge)["job"]
	c.must(newer != older, "it joined %s", older)
	signals.write("go", "")
	c.refused("commit-moved", "job", object{"job": newer})
}
