package codex

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"dotclaude/internal/agent/headless"
	"dotclaude/internal/agent/headless/headlesstest"
	"dotclaude/internal/agent/usage"
	"dotclaude/internal/project"
	"dotclaude/internal/sys/git"
)

const (
	opening   = `{"type":"thread.started","thread_id":"t-1"}` + "\n" + `{"type":"turn.started"}` + "\n"
	completed = `{"type":"turn.completed","usage":{"input_tokens":900,"cached_input_tokens":700,` +
		`"output_tokens":50,"reasoning_output_tokens":30}}` + "\n"
	oneReply = `{"type":"token_usage_record","payload":{"usage":{"input_tokens":200,"output_tokens":5}}}` + "\n"
)

func noon() time.Time { return time.Date(2027, time.March, 3, 12, 0, 0, 0, time.Local) }

func said(text string) string {
	return `{"type":"item.completed","item":{"type":"agent_message","text":` + quote(text) + "}}\n"
}

func ran(command, status, output string) string {
	const format = `{"type":"item.completed","item":{"type":"command_execution","command":%q,"status":%q,` +
		`"aggregated_output":%q}}` + "\n"
	return fmt.Sprintf(format, command, status, output)
}

func failed(message string) string {
	return `{"type":"turn.failed","error":{"message":` + quote(message) + "}}\n"
}

func limitsLine(primary, secondary string) string {
	const format = `{"type":"event_msg","payload":{"type":"token_count","rate_limits":{"primary":%s,"secondary":%s}}}`
	return fmt.Sprintf(format+"\n", primary, secondary)
}

func window(used, minutes int, resets time.Time) string {
	return fmt.Sprintf(`{"used_percent":%d,"window_minutes":%d,"resets_at":%d}`, used, minutes, resets.Unix())
}

// newHost returns a host whose home, temporary folder and git folder are all in root.
func newHost(root string) headless.Host {
	variables := map[string]string{"HOME": root, "TMPDIR": root}
	return New(headless.Setting{Project: &project.Project{
		Main:   root,
		Here:   git.Checkout{CommonDir: filepath.Join(root, ".git")},
		Getenv: func(name string) string { return variables[name] },
		Now:    noon,
	}})
}

// session is a reviewer's watcher, and the rollout file that it follows.
type session struct {
	headless.Watcher
	t       testing.TB
	file    *os.File
	samples []usage.Sample
}

func newRollout(t testing.TB, home string) *os.File {
	day := filepath.Join(home, ".codex", "sessions", "2027", "03", "03")
	if err := os.MkdirAll(day, 0o755); err != nil {
		t.Fatal(err)
	}
	file, err := os.Create(filepath.Join(day, "rollout-2027-03-03T12-00-00-t-1.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = file.Close() })
	return file
}

func newSession(t testing.TB) *session {
	home := filepath.Join(t.TempDir(), "a [home]")
	s := &session{t: t, file: newRollout(t, home)}
	s.Watcher = newHost(home).Watch(headless.Job{Role: headless.Reviewer}, func(sample usage.Sample) {
		s.samples = append(s.samples, sample)
	})
	return s
}

func (s *session) record(text string) {
	if _, err := s.file.WriteString(text); err != nil {
		s.t.Fatal(err)
	}
}

func (s *session) print(stream string) {
	for line := range strings.SplitSeq(stream, "\n") {
		s.Line([]byte(line))
	}
}

func TestAFinishedRun(t *testing.T) {
	s := newSession(t)
	s.record(`{"type":"turn_context","payload":{"model":"some-model"}}` + "\n" + oneReply + oneReply)
	const last = "```json\n{\"verdict\":\"approve\"}\n```"
	s.print(opening + "not JSON\n" + `{"type":"error","message":"Reconnecting... 1/5 (unexpected status 502)"}` + "\n" +
		said("Looking.") + said(last) + completed)
	want := headless.Result{
		End: headless.Finished, Report: last, Verdict: `{"verdict":"approve"}`,
		Model: "some-model", Turns: 2, Tokens: 950,
	}
	if got := s.Result(0, ""); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func TestARejectionAmongOtherWordsStands(t *testing.T) {
	const verdict = `{"verdict":"reject","findings":["a"]}`
	s := newSession(t)
	s.print(opening + said("My verdict:\n"+verdict+"\nThat is all.") + completed)
	if got := s.Result(0, "").Verdict; got != verdict {
		t.Errorf("got %q", got)
	}
}

func TestARunThatWasCutOffHasItsTokensAndNoVerdict(t *testing.T) {
	s := newSession(t)
	s.record(oneReply + oneReply)
	s.print(opening + said(`{"verdict":"approve"}`))
	got := s.Result(137, "")
	if got.End != headless.Crashed || got.Verdict != "" || got.Tokens != 410 {
		t.Errorf("got %+v", got)
	}
}

func TestHowAFailedTurnEnds(t *testing.T) {
	for _, test := range []struct {
		message, kind string
		want          headless.End
	}{
		{"You’ve hit your usage limit.", "usage_limit_exceeded", headless.Limited},
		{"exceeded retry limit, last status: 429 Too Many Requests", "", headless.Limited},
		{"unexpected status 502 Bad Gateway: {}", "", headless.Limited},
		{"We’re currently experiencing high demand, which may cause temporary errors.", "", headless.Limited},
		{"Selected model is at capacity. Please try a different model.", "", headless.Limited},
		{"stream disconnected before completion: stream closed", "other", headless.Limited},
		{"Connection failed: error sending request", "", headless.Limited},
		{"words of a later release", "server_overloaded", headless.Limited},
		{"unexpected status 401 Unauthorized: see your usage limit", "", headless.Unusable},
		{"Missing environment variable: `KEY`.", "", headless.Unusable},
		{"Quota exceeded. Check your plan and billing details.", "usage_limit_exceeded", headless.Unusable},
		{"Your workspace is out of credits.", "usage_limit_exceeded", headless.Unusable},
		{"the provider's own words", "model_not_found", headless.Unusable},
		{"Codex ran out of room in the model's context window.", "context_window_exceeded", headless.Crashed},
		{"unexpected status 413 Payload Too Large", "", headless.Crashed},
	} {
		s := newSession(t)
		s.record(`{"type":"event_msg","payload":{"type":"task_complete","error":{"codex_error_info":"` +
			test.kind + "\"}}}\n")
		s.print(opening + failed(test.message))
		if got := s.Result(1, ""); got.End != test.want || got.Why != test.message {
			t.Errorf("%s: got %s (%s), want %s", test.message, got.End, got.Why, test.want)
		}
	}
}

func TestEndsWithoutAFailedTurn(t *testing.T) {
	noNamespace := ran("ls", "failed", "bwrap: No permissions\n")
	for _, test := range []struct {
		stream string
		exit   int
		stderr string
		want   headless.End
		why    string
	}{
		{"", 1, "Error loading config.toml:\nconfig.toml:3:1: bad\n  |\n", headless.Unusable,
			"exit 1: Error loading config.toml: config.toml:3:1: bad"},
		{"", 2, "error: unexpected argument\n\nUsage:\n", headless.Unusable, "exit 2: error: unexpected argument"},
		{"", 127, "env: node: not found\n", headless.Unusable, "exit 127: env: node: not found"},
		{"", 137, "", headless.Crashed, "exit 137"},
		{opening, 1, "panicked\n", headless.Crashed, "exit 1: panicked"},
		{opening, 0, "", headless.Crashed, "exit 0"},
		{opening + noNamespace + completed, 0, "", headless.Unusable,
			"the sandbox of Codex cannot start: bwrap: No permissions"},
		{opening + noNamespace + ran("false", "failed", "") + completed, 0, "", headless.Finished, ""},
	} {
		s := newSession(t)
		s.print(test.stream)
		if got := s.Result(test.exit, test.stderr); got.End != test.want || got.Why != test.why {
			t.Errorf("got %s (%s), want %s (%s)", got.End, got.Why, test.want, test.why)
		}
	}
}

func TestRefusedCalls(t *testing.T) {
	s := newSession(t)
	stopped := ran("touch ../x", "failed", "touch: Read-only file system\n")
	s.print(opening + stopped + stopped + ran("make", "failed", "no rule") +
		ran("cat notes", "completed", "Read-only file system") +
		`{"type":"item.completed","item":{"type":"mcp_tool_call","server":"db","tool":"drop",` +
		`"error":{"message":"MCP tool call requires approval"}}}` + "\n" + completed)
	const router = "2027-03-03T12:00:00Z ERROR codex_core::tools::router: error="
	got := s.Result(0, router+"patch rejected: writing outside of the project\n"+router+"unknown process\n"+
		router+`exec_command failed: CreateProcess { message: "Rejected(\"rm -f x rejected: not permitted\")" }`).Denied
	want := []string{
		"stopped by the sandbox: touch ../x", "db.drop: needs approval",
		"patch rejected: writing outside of the project", "rm -f x rejected: not permitted",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestACommandThatTheSandboxStoppedAtOnceIsFoundInTheRollout(t *testing.T) {
	s := newSession(t)
	const output = `{"type":"response_item","payload":{"output":%s}}` + "\n"
	s.record(fmt.Sprintf(output, `[{"text":"Script completed"},{"text":"Exit 1\nsh: a: Read-only file system\n"}]`) +
		fmt.Sprintf(output, `"sh: b: Read-only file system"`) +
		fmt.Sprintf(output, `"sh: c: Read-only file system"`) +
		fmt.Sprintf(output, `"1: EPERM means operation not permitted"`))
	s.print(opening + ran("touch c", "failed", "sh: c: Read-only file system\n") +
		ran("cat notes", "completed", "EPERM means operation not permitted\n") + completed)
	want := []string{
		"stopped by the sandbox: touch c",
		"stopped by the sandbox: sh: a: Read-only file system", "stopped by the sandbox: sh: b: Read-only file system",
	}
	if got := s.Result(0, "").Denied; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestSamplesArriveWhileTheAgentWorks(t *testing.T) {
	s := newSession(t)
	soon := time.Unix(noon().Unix()+3600, 0)
	weekly := limitsLine(window(60, 10080, soon), "null")
	s.record(limitsLine(window(41, 300, soon), window(7, 10080, soon)) + weekly[:40])
	s.print(opening + said("a") + said("b"))
	s.record(weekly[40:] + limitsLine("null", "null"))
	s.print(said("c"))
	want := []usage.Sample{
		{
			At:       noon(),
			FiveHour: &usage.Window{Used: 41, ResetsAt: soon}, SevenDay: &usage.Window{Used: 7, ResetsAt: soon},
		},
		{At: noon(), SevenDay: &usage.Window{Used: 60, ResetsAt: soon}},
	}
	if !reflect.DeepEqual(s.samples, want) {
		t.Errorf("got %+v", s.samples)
	}
}

func TestWhenToTryAgain(t *testing.T) {
	const limit = "You’ve hit your usage limit. "
	soon, later := noon().Add(time.Hour), noon().Add(48*time.Hour)
	for _, test := range []struct {
		rollout, message string
		want             time.Time
	}{
		{limitsLine(window(100, 300, soon), window(7, 10080, later)), limit + "Try again at 1:00 PM.", soon},
		{limitsLine(window(100, 300, soon), window(100, 10080, later)), limit, later},
		{limitsLine(window(50, 300, soon), "null"), "last status: 429", time.Time{}},
		{"", limit + "Try again at 12:59 PM.", soon},
		{"", limit + "Upgrade, or try again at Mar 5th, 2027 11:59 AM.", later},
		{"", limit + "Try again at 77:00 PM.", time.Time{}},
	} {
		s := newSession(t)
		s.record(test.rollout)
		s.print(opening + failed(test.message))
		if got := s.Result(1, "").RetryAt; !got.Equal(test.want) {
			t.Errorf("%s%s: got %v, want %v", test.rollout, test.message, got, test.want)
		}
	}
}

// FuzzStream plays the session's file too, so it has its own arguments.
func FuzzStream(f *testing.F) {
	f.Add("", "{", "\x1b[31merror: x:\ny", 2)
	for _, stream := range []string{
		opening + said(`{"verdict":"reject"}`) + completed,
		opening + failed("usage limit; try again at 1:00 PM"),
		opening + ran("ls", "failed", "bwrap: no") + ran("touch a", "failed", "Read-only file system"),
	} {
		for _, variant := range headlesstest.Variants(stream) {
			f.Add(variant, oneReply, "", 0)
		}
	}
	for _, variant := range headlesstest.Variants(oneReply + oneReply + limitsLine(window(100, 300, noon()), "null")) {
		f.Add(opening+failed("usage limit"), variant, "", 1)
	}
	home := f.TempDir()
	path := newRollout(f, home).Name()
	f.Fuzz(func(t *testing.T, stream, rollout, stderr string, exit int) {
		if err := os.WriteFile(path, []byte(rollout), 0o600); err != nil {
			t.Fatal(err)
		}
		sampled := func(sample usage.Sample) { headlesstest.CheckSample(t, sample) }
		watcher := newHost(home).Watch(headless.Job{Role: headless.Reviewer}, sampled)
		headlesstest.Check(t, watcher, stream, stderr, exit)
	})
}
