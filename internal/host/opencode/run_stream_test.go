package opencode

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
		request = `{"type":"dotclaude.request","model":"m"}`
		start   = `{"type":"step_start"}`
		finish  = `{"type":"step_finish","part":{"cost":0.1,` +
			`"tokens":{"input":70,"output":10,"reasoning":5,"cache":{"read":20,"write":5}}}}`
		approves = `{"type":"text","part":{"text":"{\"verdict\":\"approve\"}"}}`
		verdict  = `{"verdict":"approve"}`
	)
	fails := func(data string) string { return `{"type":"error","error":{"name":"APIError","data":` + data + `}}` }
	refused := func(reason string) string {
		return `{"type":"tool_use","part":{"tool":"read","state":{"input":{"filePath":"/a"},"error":"` + reason + `"}}}`
	}
	return map[string]headlesstest.Case{
		"a review": {
			Lines: []string{
				request, `{"type":"dotclaude.retry","next":1800000002000}`,
				start, refused("The user has specified a rule"), finish, "{broken",
				start, refused("File not found"), finish, start, approves, finish,
			},
			Want: headless.Result{
				End: headless.Finished, Report: verdict, Verdict: verdict, Denied: []string{"read /a"},
				Model: "m", Turns: 3, Tokens: 330, Dollars: 0.3,
			},
		},
		"a verdict that is not the last message": {
			Lines: []string{start, approves, finish, start, finish},
			Want:  headless.Result{End: headless.Finished, Turns: 2, Tokens: 220, Dollars: 0.2},
		},
		"killed": {
			Lines: []string{start, approves}, Exit: 137,
			Want: headless.Result{End: headless.Crashed, Why: "exit 137", Report: verdict},
		},
		"a long wait": {
			Lines: []string{request, `{"type":"dotclaude.retry","message":"slow","next":1800003600000}`},
			Exit:  143, GivesUp: true,
			Want: headless.Result{
				End: headless.Limited, Why: "slow", RetryAt: headlesstest.Now().Add(time.Hour), Model: "m",
			},
		},
		"a 429": {
			Lines: []string{fails(`{"statusCode":429,"message":"slow","responseHeaders":{"retry-after":"9"}}`)},
			Exit:  1,
			Want: headless.Result{
				End: headless.Limited, Why: "the API answered 429: slow",
				RetryAt: headlesstest.Now().Add(9 * time.Second),
			},
		},
		"a wrong key": {
			Lines: []string{fails(`{"statusCode":401,"message":"no"}`)}, Exit: 1,
			Want: headless.Result{End: headless.Unusable, Why: "the API answered 401: no"},
		},
		"an unknown model": {
			Lines: []string{`{"type":"error","error":{"name":"UnknownError"}}`}, Exit: 1, GivesUp: true,
			Want: headless.Result{
				End: headless.Unusable,
				Why: "look at the model, the provider and the login in its config: UnknownError",
			},
		},
	}
}

func TestAnAgentThatIsEndedAtALimitHasNotCrashed(t *testing.T) {
	w := watch(t, headless.Job{})
	w.Line([]byte(`{"type":"dotclaude.retry","message":"slow","next":1800003600000}`))
	w.Line([]byte(`{"type":"step_finish"}`))
	w.Line([]byte(`{"type":"dotclaude.request"}`))
	w.Line([]byte(`{"type":"error","error":{"name":"MessageAbortedError"}}`))
	if got := w.Result(143, ""); got.End != headless.Limited || got.Why != "slow" || got.RetryAt.IsZero() {
		t.Errorf("got %+v", got)
	}
}
