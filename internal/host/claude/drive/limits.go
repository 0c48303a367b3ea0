package drive

import (
	"time"

	"github.com/tidwall/gjson"

	"dotclaude/internal/agent/headless"
	"dotclaude/internal/agent/usage"
)

// limits turns the host's reports of the account's usage into samples.
type limits struct {
	now     func() time.Time
	sampled func(usage.Sample)
	// known says that the account has limits, or has been sampled as having none.
	known bool
	// resetsAt is the end of the limit that refuses requests now, or zero.
	resetsAt time.Time
}

// read takes the rate_limit_info of an event.
func (l *limits) read(info gjson.Result) {
	l.known = true
	l.resetsAt = time.Time{}
	if info.Get("status").Str == "rejected" {
		l.resetsAt = resetOf(info)
	}
	sample := usage.Sample{At: l.now(), FiveHour: windowOf(info, "five_hour"), SevenDay: windowOf(info, "seven_day")}
	if sample.FiveHour != nil || sample.SevenDay != nil {
		l.sampled(sample)
	}
}

// noneUnlessReported is called once a report of limits would have come. An API key gets none, and a sample that
// says so keeps an old one from holding its user to one agent.
func (l *limits) noneUnlessReported() {
	if !l.known {
		l.known = true
		l.sampled(usage.Sample{At: l.now()})
	}
}

// windowOf returns nil if the report does not say how much of that limit is used.
func windowOf(info gjson.Result, name string) *usage.Window {
	window := info.Get("unifiedWindows." + name)
	// The report's own fields are about the limit that is nearest. Older versions have only those.
	isNearest := info.Get("rateLimitType").Str == name
	if isNearest && info.Get("status").Str == "rejected" {
		return &usage.Window{Used: 100, ResetsAt: resetOf(info)}
	}
	if isNearest && !window.Exists() {
		window = info
	}
	used := window.Get("utilization")
	if used.Type != gjson.Number {
		return nil
	}
	return &usage.Window{Used: headless.Figure(used) * 100, ResetsAt: resetOf(window)}
}

func resetOf(limit gjson.Result) time.Time { return headless.UnixTime(limit.Get("resetsAt")) }
