package integration

import (
	"database/sql"
	"strings"
	"testing"

	"dotclaude/integration/fixture"
)

// BenchmarkHooksWithALockedStore times whole processes, as Claude Code starts them, while another program has
// the store's write lock.
func BenchmarkHooksWithALockedStore(b *testing.B) {
	c := checkout{t: b, dir: b.TempDir(), env: isolated(b, b.TempDir())}
	if err := fixture.Write(c.dir, 100); err != nil {
		b.Fatal(err)
	}
	c.run("init")
	db, err := sql.Open("sqlite", "file:"+c.dir+"/.dotclaude/store.db?_txlock=immediate")
	if err != nil {
		b.Fatal(err)
	}
	defer db.Close()
	lock, err := db.Begin()
	if err != nil {
		b.Fatal(err)
	}
	defer func() { _ = lock.Rollback() }()

	const (
		agent  = `"session_id":"s","agent_id":"a","agent_type":"dotclaude:implementer"`
		limits = `"rate_limits":{"five_hour":{"used_percentage":17}}`
		ending = `"reason":"answer","usage":{"context":{"tokens":1}}`
	)
	for _, call := range []struct{ name, command, payload string }{
		{"session-start", "hook", `{"hook_event_name":"SessionStart","session_id":"s","source":"startup"}`},
		{"turn", "hook", `{"hook_event_name":"PostToolBatch",` + agent + `}`},
		{"statusline", "statusline", `{"context_window":{"used_percentage":47},` + limits + `}`},
		// The slowest: it tries to end the run and to take a sample.
		{"end", "hook", `{"hook_event_name":"ModTurnComplete",` + agent + `,` + ending + `}`},
	} {
		b.Run(call.name, func(b *testing.B) {
			for b.Loop() {
				cmd := c.command(call.command)
				cmd.Stdin = strings.NewReader(call.payload)
				if output, err := cmd.CombinedOutput(); err != nil {
					b.Fatalf("%v: %s", err, output)
				}
			}
		})
	}
}
