package hook_test

import (
	"database/sql"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"

	"dotclaude/internal/cli"
	"dotclaude/internal/cli/command"
	"dotclaude/internal/host/claude/hook"
	"dotclaude/plugin"
)

// ordinaryEvents has one payload for each handler, but for a spawn that names a package.
func (r *repo) ordinaryEvents() []string {
	usage := fields{"context": fields{"tokens": 5}}
	return []string{
		r.payload("SessionStart", fields{"source": "startup"}),
		r.payload("UserPromptSubmit", fields{"prompt": "hello"}),
		r.payload("UserPromptSubmit", notified("a1", "completed", "", "")),
		r.payload("UserPromptExpansion", fields{"command_name": "dotclaude:plan"}),
		r.payload("PreToolUse", with(r.agent("a1"), toolCall("Bash", "command", "git status"))),
		r.payload("PreToolUse", toolCall("Write", "file_path", "a.go")),
		r.payload("PreToolUse", spawnOf("s1", implementer, "Fix the typo.")),
		r.payload("PreToolUse", spawnOf("s2", "dotclaude:reviewer", "Package: login/P1")),
		r.payload("PreToolUse", spawnOf("s3", "Explore", "Look.")),
		r.payload("PostToolUse", spawnResult("s1", fields{"status": "completed", "agentId": "a1"})),
		r.payload("PostToolUse", toolCall("TaskStop", "task_id", "a1")),
		r.payload("PostToolUseFailure", fields{"tool_name": "Agent", "tool_use_id": "s3"}),
		r.payload("PostToolBatch", batchOf("s2")),
		r.payload("PostToolBatch", r.agent("a1")),
		r.payload("SubagentStart", r.agent("a1")),
		r.payload("SubagentStop", r.agent("a1")),
		r.payload("StopFailure", r.agent("a1")),
		r.payload("Stop", nil),
		r.payload("ModMeasure", fields{"usage": usage}),
		r.payload("ModTurnComplete", fields{"agent_id": "a1", "reason": "answer", "usage": usage}),
		r.payload("SessionEnd", fields{"reason": "other"}),
	}
}

// lock takes the store's write lock, and keeps it until the test ends.
func (r *repo) lock() {
	db, err := sql.Open("sqlite", "file:"+filepath.Join(r.dir, ".dotclaude/store.db")+"?_txlock=immediate")
	if err != nil {
		r.t.Fatal(err)
	}
	tx, err := db.Begin()
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(func() {
		_ = tx.Rollback()
		db.Close()
	})
}

// corrupt replaces the store with a file that is no database.
func (r *repo) corrupt() { r.sh("rm .dotclaude/store.db*; seq 2000 > .dotclaude/store.db") }

func TestWithoutAUsableStoreOnlyASpawnThatNamesAPackageIsDenied(t *testing.T) {
	for name, test := range map[string]struct {
		spoil  func(*repo)
		denial string
	}{
		"locked":        {(*repo).lock, "is locked"},
		"corrupt":       {(*repo).corrupt, "is corrupt"},
		"not yet built": {func(r *repo) { r.sh("rm .dotclaude/store.db*") }, "dotclaude spec status"},
		"not in use":    {func(r *repo) { r.sh("rm -r .dotclaude") }, "no dotclaude store"},
		"no repository": {func(r *repo) { r.sh("rm -rf .dotclaude .git") }, "no dotclaude store"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := planned(t, 1)
			test.spoil(r)
			const files = "find . -type f ! -name '*-shm' ! -name '*-wal' ! -name '*.lock' " +
				"| sort | xargs wc -c /dev/null"
			before := r.sh(files)
			// At once, because each waits a little for a locked store.
			var all sync.WaitGroup
			for _, payload := range r.ordinaryEvents() {
				all.Go(func() {
					out, _, exit := r.try(payload, "hook")
					decisions := gjson.Get(out, "[decision,hookSpecificOutput.permissionDecision]").Raw
					if exit != 0 || decisions != "[]" {
						t.Errorf("%s\nexit %d: %s", payload, exit, out)
					}
				})
			}
			_, denial := r.spawn("s", implementer, "Package: login/P1")
			all.Wait()
			r.contains(denial, test.denial)
			out, _, _ := r.try(r.statusPayload(10, farAhead()), "statusline")
			r.contains(out, "5h 10%")
			r.equal(r.sh(files), before)
		})
	}
}

func TestTheGuardNeedsNeitherTheStoreNorAProcess(t *testing.T) {
	r := planned(t, 1)
	// Either would fail, and hook reports any failure.
	r.corrupt()
	t.Setenv("PATH", t.TempDir())
	bash := func(command string, who fields) string {
		return r.permission(with(who, toolCall("Bash", "command", command)))
	}
	r.equal(bash("go test ./...", r.agent("a1")), "")
	r.equal(bash("git reset --hard", r.agent("a1")), "deny")
	r.equal(bash("git stash && git reset --hard", fields{}), "")
}

func TestTheGuardDeniesEachMoveAndNoRead(t *testing.T) {
	r := newRepo(t)
	spec, _, err := cli.Root(&command.Env{}).Find([]string{"spec"})
	if err != nil {
		t.Fatal(err)
	}
	decisions := map[string]string{
		"Take a change through, in this order:": "deny",
		"Change course:":                        "deny",
		"See where things stand:":               "",
		"Find work for an agent:":               "",
	}
	seen := map[string]bool{}
	for _, verb := range spec.Commands() {
		if want, ok := decisions[verb.GroupID]; ok {
			seen[verb.GroupID] = true
			got := r.permission(with(r.agent("a1"), toolCall("Bash", "command", verb.CommandPath()+" login")))
			r.equal(verb.Name()+" "+got, verb.Name()+" "+want)
		}
	}
	if len(seen) != len(decisions) {
		t.Errorf("the help's groups have changed: found %v", seen)
	}
}

func TestTheFileGuardKnowsWhoWrites(t *testing.T) {
	r := newRepo(t)
	edit := func(agent, tool, key, path string) string {
		return r.permission(with(fields{"agent_type": agent}, toolCall(tool, key, path)))
	}
	r.equal(edit("", "Edit", "file_path", r.dir+"/.dotclaude/spec/journal/a.jsonl"), "deny")
	r.equal(edit(implementer, "Write", "file_path", r.dir+"/a.go"), "")
	r.equal(edit("dotclaude:planner", "NotebookEdit", "notebook_path", r.dir+"/a.ipynb"), "deny")
}

func TestInputThatIsNoPayloadNeverExits2(t *testing.T) {
	r := newRepo(t)
	for input, want := range map[string]string{
		"":         "not the JSON payload",
		"hello":    "not the JSON payload",
		"[]":       "not the JSON payload",
		`{"cwd":"`: "not the JSON payload",

		strings.Repeat(" ", hook.PayloadLimit+1): "limit of 64 MiB",
	} {
		_, errOut, exit := r.try(input, "hook")
		r.contains(errOut, want)
		if exit != 1 {
			t.Errorf("%.20q: exit %d", input, exit)
		}
	}
	out, errOut, exit := r.try(`{"hook_event_name":"FromALaterVersion"}`, "hook", "Stop", "--later")
	if exit != 0 || out+errOut != "" {
		t.Errorf("exit %d: %s%s", exit, out, errOut)
	}
}

func TestThePluginAsksForEveryEventThatIsHandled(t *testing.T) {
	files, err := plugin.Files()
	if err != nil {
		t.Fatal(err)
	}
	for _, payload := range newRepo(t).ordinaryEvents() {
		event := gjson.Get(payload, "hook_event_name").Str
		tool := gjson.Get(payload, "tool_name").Str
		entry := gjson.Get(files["hooks/hooks.json"], "hooks."+event+".0")
		byMod := strings.Contains(files["hooks/mod.ts"], "'"+event+"'")
		byHost := entry.Exists() && slices.Contains(strings.Split(entry.Get("matcher").Str, "|"), tool)
		if !byMod && !byHost {
			t.Errorf("nothing sends %s %s", event, tool)
		}
	}
}

// Codex and older versions of Claude Code drop a hook's `args`. Bare dotclaude exits 2, which blocks the event.
func TestEachHookHasItsWholeLineInCommand(t *testing.T) {
	files, err := plugin.Files()
	if err != nil {
		t.Fatal(err)
	}
	for event, entries := range gjson.Get(files["hooks/hooks.json"], "hooks").Map() {
		for _, hook := range entries.Get("#.hooks|@flatten").Array() {
			if hook.Get("args").Exists() || !strings.HasSuffix(hook.Get("command").Str, `/bin/dotclaude" hook`) {
				t.Errorf("%s: %s", event, hook.Raw)
			}
		}
	}
}

func TestEveryCapturedPayloadIsAnswered(t *testing.T) {
	if os.Getenv("DOTCLAUDE_SHARED") == "" {
		t.Skip("DOTCLAUDE_SHARED is not set")
	}
	files, _ := filepath.Glob(filepath.Join(os.Getenv("DOTCLAUDE_SHARED"), "host", "payloads", "*.json"))
	if len(files) == 0 {
		t.Fatal("no payloads")
	}
	r := planned(t, 1)
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		// As captured, in a folder that is not here, and again in a project with a store.
		moved, _ := sjson.Set(string(data), "cwd", r.dir)
		for _, payload := range []string{string(data), moved} {
			out, errOut, exit := r.try(payload, "hook")
			if exit != 0 || errOut != "" || out != "" && !json.Valid([]byte(out)) || strings.Contains(out, `"deny"`) {
				t.Errorf("%s: exit %d: %s%s", file, exit, out, errOut)
			}
			if strings.HasPrefix(filepath.Base(file), "statusLine") {
				r.statusLine(payload)
			}
		}
	}
}

// withoutPaths removes the fields of a payload that could lead out of the scratch repository.
func withoutPaths(t *testing.T, payload string) string {
	var all map[string]json.RawMessage
	if json.Unmarshal([]byte(payload), &all) != nil {
		return payload
	}
	for key := range all {
		if strings.EqualFold(key, "cwd") || strings.EqualFold(key, "transcript_path") || key == "workspace" {
			delete(all, key)
		}
	}
	text, err := json.Marshal(all)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// No payload makes a handler panic, exits 2, is answered with anything but JSON, or verifies a package.
func FuzzPayload(f *testing.F) {
	r := planned(f, 2)
	for _, payload := range r.ordinaryEvents() {
		f.Add(payload)
	}
	f.Add(r.payload("PreToolUse", spawnOf("s", implementer, "Package: login/P1")))
	f.Add(r.statusPayload(50, farAhead()))
	f.Fuzz(func(t *testing.T, payload string) {
		here := *r
		here.t = t
		payload = withoutPaths(t, payload)
		out, errOut, exit := here.try(payload, "hook")
		if exit == 2 || strings.Contains(errOut, hook.ErrPanic.Error()) || out != "" && !json.Valid([]byte(out)) {
			t.Errorf("exit %d: %s%s", exit, out, errOut)
		}
		line, _, _ := here.try(payload, "statusline")
		if strings.ContainsAny(line, "\n\x1b") {
			t.Errorf("the status line is %q", line)
		}
		here.equal(here.sql("select count(*) from v_packages where state not in ('planned', 'doing')"), "0")
	})
}
