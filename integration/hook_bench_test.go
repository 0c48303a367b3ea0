package integration

import (
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// BenchmarkHooks times whole processes, as Claude Code starts them, on a store of 2,000 changes.
// Each is run in turn with `sqlite3 store.db 'select 1'`, so that both meet the same load.
func BenchmarkHooks(b *testing.B) {
	sqlite, err := exec.LookPath("sqlite3")
	if err != nil {
		b.Skip("needs sqlite3")
	}
	dir, binary := b.TempDir(), filepath.Join(b.TempDir(), "dotclaude")
	build := exec.Command("go", "build", "-trimpath", "-ldflags=-s -w", "-o", binary, "dotclaude/cmd/dotclaude")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	env, input := isolated(b, b.TempDir()), filepath.Join(b.TempDir(), "input")
	run := func(b *testing.B, stdin, name string, args ...string) time.Duration {
		writeFile(b, input, stdin)
		file, err := os.Open(input)
		if err != nil {
			b.Fatal(err)
		}
		defer file.Close()
		cmd := exec.Command(name, args...)
		cmd.Dir, cmd.Env, cmd.Stdin = dir, env, file
		start := time.Now()
		if err := cmd.Run(); err != nil {
			b.Fatalf("%s %v: %v", name, args, err)
		}
		return time.Since(start)
	}
	for n := 1; n <= 2000; n++ {
		folder := filepath.Join(dir, ".dotclaude/spec/changes", fmt.Sprint("c", n))
		writeFile(b, folder+"/change.md", fmt.Sprintf("---\nschema: dotclaude-spec/2\nkind: change\nid: c%d\nsize: large\nstatus: planned\nverify: true\n---\n\n### REQ-%[1]d: It\n\nIt works.\n", n))
		for p := 1; p <= 5; p++ {
			writeFile(b, fmt.Sprintf("%s/packages/P%d.md", folder, p), fmt.Sprintf("---\nschema: dotclaude-spec/2\nkind: package\nid: P%d\nowns: [c%d/p%[1]d]\nsatisfies: [REQ-%[2]d]\nverify: true\n---\n", p, n))
		}
	}
	run(b, "", "git", "init", "-q")
	run(b, "", binary, "spec", "status", "c2000")

	measure := func(name, command, payload string) {
		b.Run(name, func(b *testing.B) {
			var ours, theirs []time.Duration
			for b.Loop() {
				ours, theirs = append(ours, run(b, payload, binary, command)), append(theirs, run(b, "", sqlite, ".dotclaude/store.db", "select 1"))
			}
			slices.Sort(ours)
			slices.Sort(theirs)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(ours[len(ours)/2].Seconds()*1000, "median-ms")
			b.ReportMetric(float64(ours[len(ours)/2])/float64(theirs[len(theirs)/2]), "x-sqlite3")
		})
	}
	const agent = `"session_id":"s","agent_id":"a","agent_type":"dotclaude:implementer"`
	measure("guard", "hook", `{"hook_event_name":"PreToolUse",`+agent+`,"tool_name":"Bash","tool_input":{"command":"go test ./... && git status"}}`)
	measure("statusline", "statusline", `{"context_window":{"used_percentage":47},"rate_limits":{"five_hour":{"used_percentage":16,"resets_at":4102444800}}}`)
	measure("session-start", "hook", `{"hook_event_name":"SessionStart","session_id":"s","source":"startup"}`)
	measure("turn", "hook", `{"hook_event_name":"PostToolBatch",`+agent+`}`)

	db, err := sql.Open("sqlite", "file:"+dir+"/.dotclaude/store.db?_txlock=immediate")
	if err != nil {
		b.Fatal(err)
	}
	defer db.Close()
	lock, err := db.Begin()
	if err != nil {
		b.Fatal(err)
	}
	defer func() { _ = lock.Rollback() }()
	measure("locked/statusline", "statusline", `{"context_window":{"used_percentage":47},"rate_limits":{"five_hour":{"used_percentage":17}}}`)
	measure("locked/session-start", "hook", `{"hook_event_name":"SessionStart","session_id":"s","source":"startup"}`)
	measure("locked/turn", "hook", `{"hook_event_name":"PostToolBatch",`+agent+`}`)
	// The slowest: it tries to end the run and to take a sample.
	measure("locked/end", "hook", `{"hook_event_name":"ModTurnComplete",`+agent+`,"reason":"answer","usage":{"context":{"tokens":1}}}`)
}

func writeFile(t testing.TB, path, text string) {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}
