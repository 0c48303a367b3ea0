package gemini

import (
	"testing"
	"time"

	"dotclaude/internal/agent/headless"
	"dotclaude/internal/agent/headless/headlesstest"
)

func watch(_ *testing.T, job headless.Job) headless.Watcher { return newWatcher(job, headlesstest.Now) }

func TestWatcher(t *testing.T) { headlesstest.Run(t, watch, cases()) }

func FuzzStream(f *testing.F) { headlesstest.Fuzz(f, watch, headlesstest.Streams(cases())...) }

func cases() map[string]headlesstest.Case {
	const (
		prompt = `{"type":"message","role":"user","content":"Review."}`
		retry  = "Attempt 1 failed with status 503. Retrying with backoff..."
		call   = `{"type":"tool_use","tool_name":"run_shell_command","tool_id":"a","parameters":{"command":"git push"}}`
		quota  = "[API Error: Your quota will reset after 2h3m4s.]"
	)
	says := func(text string) string { return `{"type":"message","role":"assistant","content":"` + text + `"}` }
	ends := func(message string) string {
		return `{"type":"result","status":"error","error":{"message":"` + message + `"}}`
	}
	return map[string]headlesstest.Case{
		"a review": {
			Lines: []string{
				`{"type":"init","model":"auto"}`, prompt, retry, says("I will look."), call,
				`{"type":"tool_result","tool_id":"a",` +
					`"error":{"type":"policy_violation","message":"dotclaude guard: no"}}`,
				"{broken", "7", says(`{\"verdict\":`), says(`\"approve\"}`),
				`{"type":"result","status":"success","stats":{"total_tokens":230,` +
					`"models":{"lite":{"total_tokens":10},"pro":{"total_tokens":220}}}}`,
			},
			Want: headless.Result{
				End: headless.Finished, Report: `{"verdict":"approve"}`, Verdict: `{"verdict":"approve"}`,
				Denied: []string{"run_shell_command git push (by the guard)"}, Model: "pro", Turns: 2, Tokens: 230,
			},
		},
		"a refusal of a call that was not seen": {
			Lines: []string{prompt, `{"type":"tool_result","error":{"type":"policy_violation"}}`}, Exit: 1,
			Want: headless.Result{End: headless.Crashed, Why: "exit 1", Denied: []string{"an unknown call"}},
		},
		"too many retries": {
			Lines: []string{prompt, retry, retry, retry, retry}, Exit: 130, GivesUp: true,
			Want: headless.Result{End: headless.Limited, Why: retry},
		},
		"ended during a retry": {
			Lines: []string{prompt, retry, ends("Operation cancelled.")}, Exit: 130,
			Want: headless.Result{End: headless.Limited, Why: retry},
		},
		"ended after a retry that worked": {
			Lines: []string{prompt, retry, call}, Exit: 143,
			Want: headless.Result{End: headless.Crashed, Why: "exit 143", Turns: 1},
		},
		"a quota": {
			Lines: []string{prompt, ends(quota)}, Exit: 173,
			Want: headless.Result{
				End: headless.Limited, Why: "the API answered 429: " + quota,
				RetryAt: headlesstest.Now().Add(7384 * time.Second),
			},
		},
		"a wrong key": {
			Lines: []string{prompt, ends("[API Error: API key not valid.]")}, Exit: 144,
			Want: headless.Result{End: headless.Unusable, Why: "the API answered 400: [API Error: API key not valid.]"},
		},
		"a bad request": {
			Lines: []string{prompt, ends("[API Error: too long]")}, Exit: 144,
			Want: headless.Result{End: headless.Crashed, Why: "the API answered 400: [API Error: too long]"},
		},
		"no key": {
			Lines: []string{"Warning: no colors", "Set GEMINI_API_KEY.", "Try again!"}, Exit: 41,
			Want: headless.Result{End: headless.Unusable, Why: "Set GEMINI_API_KEY. Try again!"},
		},
		"no hook": {
			Lines: []string{prompt}, Unhooked: true, GivesUp: true,
			Want: headless.Result{End: headless.Unusable, Why: "it did not run dotclaude's hook, which decides the " +
				"agent's calls; look for system settings of Gemini CLI that turn hooks off, or its sandbox"},
		},
	}
}
