package drive

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"dotclaude/internal/agent/grant"
	"dotclaude/internal/agent/guard"
	"dotclaude/internal/agent/headless"
	"dotclaude/internal/agent/headless/headlesstest"
	"dotclaude/internal/agent/usage"
	"dotclaude/internal/host/claude/hook"
	"dotclaude/internal/project"
)

const (
	greeting  = `{"type":"system","subtype":"hook_response","stdout":"` + hook.Greeting + `"}` + "\n"
	started   = `{"type":"system","subtype":"init","model":"asked-for"}` + "\n"
	opening   = greeting + started
	succeeded = `{"type":"result","subtype":"success","is_error":false}` + "\n"
)

// reply is an event of a reply that is billed 115 tokens.
func reply(id, block string) string {
	const format = `{"type":"assistant","message":{"id":%q,"model":"served","content":[%s],"usage":{"input_tokens":5,` +
		`"cache_creation_input_tokens":20,"cache_read_input_tokens":80,"output_tokens":10}}}` + "\n"
	return fmt.Sprintf(format, id, block)
}

func said(id, text string) string { return reply(id, fmt.Sprintf(`{"type":"text","text":%q}`, text)) }

func called(id, command string) string {
	return reply(id, fmt.Sprintf(`{"type":"tool_use","id":%q,"name":"Bash","input":{"command":%q}}`, id, command))
}

func callFailed(id, text, decision string) string {
	const format = `{"type":"user","tool_result_meta":[{"id":%[1]q,"permission_decision":{"decision":%[3]q}}],` +
		`"message":{"content":[{"type":"tool_result","tool_use_id":%[1]q,"is_error":true,"content":%[2]q}]}}` + "\n"
	return fmt.Sprintf(format, id, text, decision)
}

func retry(attempt, status int, kind string) string {
	const format = `{"type":"system","subtype":"api_retry","attempt":%d,"error_status":%d,"error":%q}` + "\n"
	return fmt.Sprintf(format, attempt, status, kind)
}

// gaveUp is the end of a run at an API error.
func gaveUp(status int, kind, text string) string {
	const format = `{"type":"assistant","error":%q,"api_error_status":%d,` +
		`"message":{"model":"<synthetic>","content":[{"type":"text","text":%[3]q}]}}` + "\n" +
		`{"type":"result","subtype":"success","is_error":true,"result":%[3]q}` + "\n"
	return fmt.Sprintf(format, kind, status, text)
}

func limitEvent(info string) string {
	return `{"type":"rate_limit_event","rate_limit_info":` + info + "}\n"
}

func noon() time.Time { return time.Date(2027, time.March, 3, 12, 0, 0, 0, time.UTC) }

// session is a watcher, with the samples that it has reported.
type session struct {
	headless.Watcher
	samples []usage.Sample
}

func watch(stream string) *session {
	s := &session{}
	h := host{Setting: headless.Setting{Project: &project.Project{Now: noon}}}
	s.Watcher = h.Watch(headless.Job{}, func(sample usage.Sample) { s.samples = append(s.samples, sample) })
	for line := range strings.SplitSeq(stream, "\n") {
		s.Line([]byte(line))
	}
	return s
}

func TestAFinishedRun(t *testing.T) {
	const result = `{"type":"result","subtype":"success","total_cost_usd":0.00030000000000000003,` +
		`"structured_output":{"verdict":"approve"},"modelUsage":{` +
		`"a":{"inputTokens":1,"outputTokens":20,"cacheReadInputTokens":300,"cacheCreationInputTokens":4000},` +
		`"b":{"inputTokens":50000}}}`
	stream := opening + "not JSON\n" + retry(1, 529, "overloaded") +
		said("1", "Looking.") + called("1", "ls") + said("2", "Fine.") + result
	want := headless.Result{
		End: headless.Finished, Report: "Fine.", Verdict: `{"verdict":"approve"}`,
		Model: "served", Turns: 2, Tokens: 54321, Dollars: 0.0003,
	}
	if got := watch(stream).Result(0, ""); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func TestARunThatWasCutOffCountsEachReplyOnce(t *testing.T) {
	got := watch(opening+said("1", "Looking.")+called("1", "ls")+called("2", "make")).Result(143, "")
	if got.End != headless.Crashed || got.Tokens != 230 || got.Turns != 2 || got.Dollars != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestHowARunEnds(t *testing.T) {
	const outOfTurns = `{"type":"result","subtype":"error_max_turns","is_error":true,"errors":["61 turns"]}`
	for _, c := range []struct {
		name, stream string
		exit         int
		end          headless.End
		why          string
	}{
		{"turn limit", opening + outOfTurns, 1, headless.OutOfTurns, "61 turns"},
		{"wrong key", opening + gaveUp(401, "authentication_failed", "Bad key"), 1, headless.Unusable, "Bad key"},
		{"no credit", opening + gaveUp(400, "billing_error", "No credit"), 1, headless.Unusable, "No credit"},
		{"spending cap", opening + gaveUp(400, "unknown", "your API usage limits"), 1, headless.Unusable, "limits"},
		{"rate limit", opening + gaveUp(429, "rate_limit", "Slow down"), 1, headless.Limited, "Slow down"},
		{"overload", opening + gaveUp(529, "unknown", "Overloaded"), 1, headless.Limited, "Overloaded"},
		{"long prompt", opening + gaveUp(400, "invalid_request", "Too long"), 1, headless.Crashed, "Too long"},
		{"ended while offline", opening + retry(4, 0, "unknown"), 143, headless.Limited, "connection"},
		{"late crash", opening + retry(1, 529, "overloaded") + said("1", "Hi"), 1, headless.Crashed, "exit 1: oh"},
		{"unknown flag", "", 1, headless.Unusable, "exit 1: oh"},
		{"killed at its start", "", 137, headless.Crashed, "exit 137"},
		{"no hook", started + called("1", "ls") + succeeded, 0, headless.Unusable, "did not run dotclaude's hook"},
	} {
		got := watch(c.stream).Result(c.exit, "first\noh\n")
		if got.End != c.end || !strings.Contains(got.Why, c.why) {
			t.Errorf("%s: got %s (%s), want %s (%s)", c.name, got.End, got.Why, c.end, c.why)
		}
	}
}

func TestWhenAnAgentIsEndedEarly(t *testing.T) {
	for stream, want := range map[string]bool{
		opening + retry(2, 401, "authentication_failed"):                   false,
		opening + retry(3, 401, "authentication_failed"):                   true,
		opening + retry(2, 401, "authentication_failed") + said("1", "Hi"): false,
		opening + retry(3, 401, "authentication_failed") + said("1", "Hi"): true,
		opening + retry(9, 529, "overloaded"):                              false,
		opening + called("1", "ls"):                                        false,
		started + called("1", "ls"):                                        true,
	} {
		if got := watch(stream).Watcher.(headless.Quitter).GivesUp(); got != want {
			t.Errorf("got %t for:\n%s", got, stream)
		}
	}
}

func TestRefusedCalls(t *testing.T) {
	const framing = "PreToolUse:Bash hook error: "
	stream := opening +
		called("1", "git stash") + callFailed("1", framing+guard.Prefix+"no", "") +
		called("2", "make\n  deploy") + callFailed("2", framing+grant.NotGranted, "") +
		called("3", "make clean") + callFailed("3", "Permission denied", "reject") +
		called("4", "make test") + callFailed("4", "Exit code 1\n"+framing+guard.Prefix+"quoted", "accept")
	want := []string{"Bash git stash (by the guard)", "Bash make deploy", "Bash make clean"}
	if got := watch(stream).Result(143, "").Denied; !slices.Equal(got, want) {
		t.Errorf("without a result: %q", got)
	}

	stream += `{"type":"result","permission_denials":[{"tool_use_id":"3","tool_name":"Bash"},` +
		`{"tool_use_id":"5","tool_name":"Write","tool_input":{"file_path":"/` + strings.Repeat("é", 300) + `"}}]}`
	want = append(want, "Write /"+strings.Repeat("é", 193)+"…")
	if got := watch(stream).Result(0, "").Denied; !slices.Equal(got, want) {
		t.Errorf("with a result: %q", got)
	}
}

func TestSamples(t *testing.T) {
	window := func(used float64, resets int64) *usage.Window {
		return &usage.Window{Used: used, ResetsAt: time.Unix(resets, 0)}
	}
	twoReplies := said("1", "a") + said("2", "b")
	for _, c := range []struct {
		name, stream string
		want         []usage.Sample
	}{
		{
			"both windows",
			said("1", "a") + limitEvent(`{"status":"allowed","unifiedWindows":{`+
				`"five_hour":{"utilization":0.5,"resetsAt":100},"seven_day":{"utilization":0.25,"resetsAt":200}}}`) +
				said("2", "b") + succeeded,
			[]usage.Sample{{At: noon(), FiveHour: window(50, 100), SevenDay: window(25, 200)}},
		},
		{
			"only the nearest limit",
			limitEvent(`{"status":"allowed_warning","rateLimitType":"seven_day","utilization":0.75,"resetsAt":200}`),
			[]usage.Sample{{At: noon(), SevenDay: window(75, 200)}},
		},
		{"limits without figures", limitEvent(`{"status":"allowed"}`) + twoReplies + succeeded, nil},
		{"an API key, while it works", twoReplies + said("3", "c"), []usage.Sample{{At: noon()}}},
		{"an API key, after one reply", said("1", "a") + succeeded, []usage.Sample{{At: noon()}}},
		{"no reply", gaveUp(401, "authentication_failed", "Bad key"), nil},
	} {
		if got := watch(opening + c.stream).samples; !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v", c.name, got)
		}
	}
}

func TestAUsageLimitNamesItsReset(t *testing.T) {
	rejected := limitEvent(`{"status":"rejected","rateLimitType":"five_hour","resetsAt":100}`)
	s := watch(opening + rejected + gaveUp(429, "rate_limit", "You've hit your limit"))
	if got := s.Result(1, ""); got.End != headless.Limited || got.RetryAt.Unix() != 100 {
		t.Errorf("got %+v", got)
	}
	if len(s.samples) != 1 || s.samples[0].FiveHour.Used != 100 {
		t.Errorf("got the samples %+v", s.samples)
	}

	lifted := rejected + limitEvent(`{"status":"allowed"}`)
	if got := watch(opening+lifted+gaveUp(529, "overloaded", "Overloaded")).Result(1, ""); !got.RetryAt.IsZero() {
		t.Errorf("an overload waits until %s", got.RetryAt)
	}
}

func FuzzStream(f *testing.F) {
	h := host{Setting: headless.Setting{Project: &project.Project{Now: noon}}}
	newWatcher := func(t *testing.T, job headless.Job) headless.Watcher {
		return h.Watch(job, func(sample usage.Sample) { headlesstest.CheckSample(t, sample) })
	}
	headlesstest.Fuzz(f, newWatcher,
		opening+called("1", "make")+callFailed("1", "Permission denied", "reject")+said("2", "Fine.")+
			`{"type":"result","subtype":"success","total_cost_usd":0.1,"structured_output":{"verdict":"approve"},`+
			`"modelUsage":{"a":{"inputTokens":1,"outputTokens":20}}}`,
		opening+limitEvent(`{"status":"rejected","rateLimitType":"five_hour","resetsAt":100,`+
			`"unifiedWindows":{"seven_day":{"utilization":0.5,"resetsAt":200}}}`)+gaveUp(429, "rate_limit", "Slow"),
		opening+retry(3, 401, "authentication_failed"),
		started+called("1", "ls"),
	)
}
