package copilot

import (
	"os"
	"path/filepath"
	"testing"

	"dotclaude/internal/agent/headless"
	"dotclaude/internal/agent/headless/headlesstest"
)

func watch(_ *testing.T, job headless.Job) headless.Watcher { return newWatcher(job, headlesstest.Now) }

func TestWatcher(t *testing.T) { headlesstest.Run(t, watch, cases()) }

func FuzzStream(f *testing.F) { headlesstest.Fuzz(f, watch, headlesstest.Streams(cases())...) }

func cases() map[string]headlesstest.Case {
	const (
		start    = `{"type":"assistant.turn_start"}`
		failure  = `{"type":"model.call_failure","data":{"statusCode":503,"errorMessage":"busy"}}`
		approves = `{"type":"assistant.message","data":{"model":"m","content":"{\"verdict\":\"approve\"}"}}`
		verdict  = `{"verdict":"approve"}`
		result   = `{"type":"result","exitCode":0}`
	)
	fails := func(data string) string { return `{"type":"session.error","data":` + data + `}` }
	return map[string]headlesstest.Case{
		"a review": {
			Lines: []string{
				start, failure, `{"type":"assistant.message","data":{"content":""}}`,
				`{"type":"tool.execution_start","data":{"toolCallId":"a","toolName":"apply_patch",` +
					`"arguments":"*** Begin Patch\n*** Add File: a.txt\n+a"}}`,
				`{"type":"tool.execution_complete","data":{"toolCallId":"a","error":{"code":"denied"}}}`,
				"{broken", approves, result,
			},
			Want: headless.Result{
				End: headless.Finished, Report: verdict, Verdict: verdict, Denied: []string{"apply_patch a.txt"},
				Model: "m", Turns: 2,
			},
		},
		"ended by a signal": {
			Lines: []string{start, approves, `{"type":"abort"}`, result},
			Want:  headless.Result{End: headless.Crashed, Why: "exit 0", Report: verdict, Model: "m", Turns: 1},
		},
		"too many retries": {
			Lines: []string{start, failure, failure, failure, failure}, GivesUp: true,
			Want: headless.Result{End: headless.Limited, Why: "the API answered 503: busy"},
		},
		"a quota": {
			Lines: []string{start, fails(`{"errorType":"quota","statusCode":402,"message":"used up"}`)}, Exit: 1,
			Want: headless.Result{End: headless.Limited, Why: "used up"},
		},
		"a wrong key": {
			Lines: []string{start, fails(`{"errorType":"authentication","message":"Failed.\n  Check it."}`)},
			Exit:  1, GivesUp: true,
			Want: headless.Result{End: headless.Unusable, Why: "Failed. Check it."},
		},
		"no login": {
			Exit: 1, Stderr: "Error: No authentication information found.\n\nRun /login\n",
			Want: headless.Result{End: headless.Unusable, Why: "exit 1: Error: No authentication information found."},
		},
	}
}

func TestTokensAreThoseOfAllModels(t *testing.T) {
	job := headless.Job{Folder: t.TempDir()}
	const usage = `{"modelMetrics":{"a":{"usage":{"inputTokens":200,"outputTokens":20,"cacheReadTokens":40}},
		"b":{"usage":{"inputTokens":5,"outputTokens":-1}}}}`
	if err := os.WriteFile(filepath.Join(job.Folder, usageFile), []byte(usage), 0o600); err != nil {
		t.Fatal(err)
	}
	if got := newWatcher(job, headlesstest.Now).Result(0, "").Tokens; got != 225 {
		t.Errorf("got %d tokens, want 225", got)
	}
}
