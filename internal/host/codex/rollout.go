package codex

import (
	"bufio"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"

	"dotclaude/internal/agent/headless"
	"dotclaude/internal/agent/usage"
	"dotclaude/internal/sys/textfile"
)

// rollout follows the file in which Codex records a session. It has what the stream lacks: the account's limits,
// the model, and the tokens of a turn that did not complete. A run does without them if it cannot be read.
type rollout struct {
	// sessions is the folder of all such files, and thread is the id in the name of this one.
	sessions, thread string
	now              func() time.Time
	sampled          func(usage.Sample)

	path string
	// offset is the end of the last whole line that was read.
	offset int64

	model, errorKind string
	replies, tokens  int64
	// sandboxErrors has the first such line of each tool call's output.
	sandboxErrors []string
	// limits is the newest sample, and unreported says that sampled has not had it.
	limits     usage.Sample
	unreported bool
}

// catchUp reads the lines that are new, and reports the newest sample among them.
func (r *rollout) catchUp() {
	if r.path == "" {
		r.path = r.find()
	}
	file, err := textfile.Open(r.path)
	if err != nil {
		return
	}
	defer file.Close()
	if _, err := file.Seek(r.offset, io.SeekStart); err != nil {
		return
	}
	lines := bufio.NewReader(file)
	for {
		line, err := lines.ReadBytes('\n')
		if err != nil {
			break // Codex may be in the middle of the last line
		}
		r.offset += int64(len(line))
		r.take(gjson.ParseBytes(line))
	}
	if r.unreported {
		r.unreported = false
		r.sampled(r.limits)
	}
}

// find returns the file's path, or "". It lies in the folder of the day on which the session began.
func (r *rollout) find() string {
	if r.thread == "" {
		return ""
	}
	found, err := fs.Glob(os.DirFS(r.sessions), "*/*/*/rollout-*-"+r.thread+".jsonl")
	if err != nil || len(found) == 0 {
		return ""
	}
	return filepath.Join(r.sessions, found[0])
}

func (r *rollout) take(line gjson.Result) {
	payload := line.Get("payload")
	switch line.Get("type").Str {
	case "turn_context":
		r.model = payload.Get("model").Str
	case "token_usage_record":
		r.replies++
		r.tokens += billed(payload.Get("usage"))
	case "event_msg":
		r.takeEvent(payload)
	case "response_item":
		r.takeOutput(payload.Get("output"))
	}
}

// takeOutput reads what a tool call returned, which is a text or a list of them.
func (r *rollout) takeOutput(output gjson.Result) {
	text := output.Str
	for _, part := range output.Get("#.text").Array() {
		text += "\n" + part.Str
	}
	if lines := sandboxErrors(text); len(lines) > 0 {
		r.sandboxErrors = append(r.sandboxErrors, lines[0])
	}
}

func (r *rollout) takeEvent(event gjson.Result) {
	switch event.Get("type").Str {
	case "token_count":
		sample := sampleOf(r.now(), event.Get("rate_limits"))
		if sample.FiveHour != nil || sample.SevenDay != nil {
			r.limits = sample
			r.unreported = true
		}
	case "task_complete":
		r.errorKind = event.Get("error.codex_error_info").Str
	}
}

// sampleOf tells the windows apart by their length, since a plan with only a weekly limit has that as its primary.
func sampleOf(at time.Time, limits gjson.Result) usage.Sample {
	const minutesInDay = 24 * 60
	sample := usage.Sample{At: at}
	for _, name := range []string{"primary", "secondary"} {
		limit := limits.Get(name)
		used := limit.Get("used_percent")
		if used.Type != gjson.Number {
			continue
		}
		window := &usage.Window{Used: headless.Figure(used), ResetsAt: headless.UnixTime(limit.Get("resets_at"))}
		place := &sample.FiveHour
		if limit.Get("window_minutes").Int() > minutesInDay {
			place = &sample.SevenDay
		}
		if *place == nil || window.Used > (*place).Used {
			*place = window
		}
	}
	return sample
}

// exhaustedUntil returns when the last of the limits that are used up resets, or zero.
func (r *rollout) exhaustedUntil() time.Time {
	var until time.Time
	for _, window := range []*usage.Window{r.limits.FiveHour, r.limits.SevenDay} {
		if window != nil && window.Used >= 100 && window.ResetsAt.After(until) {
			until = window.ResetsAt
		}
	}
	return until
}
