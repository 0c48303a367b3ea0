package usage

import (
	"time"

	"github.com/tidwall/gjson"
)

// FromStatusLine reads a status line's input. It returns nil before the first reply, when no
// limits would wrongly mean an account that has none.
func FromStatusLine(at time.Time, payload gjson.Result) *Sample {
	sample := fromRateLimits(at, payload.Get("rate_limits"))
	context := payload.Get("context_window")
	replied := context.Get("current_usage").IsObject() || context.Get("used_percentage").Type == gjson.Number
	if !replied && !hasLimits(sample) {
		return nil
	}
	return &sample
}

// FromMod is FromStatusLine for what a mod's $.session.usage() gives.
func FromMod(at time.Time, measured gjson.Result) *Sample {
	window := func(kind string) *Window {
		limit := measured.Get(`rateLimits.#(kind=="` + kind + `")`)
		used := limit.Get("percentUsed")
		if used.Type != gjson.Number {
			return nil
		}
		return &Window{Used: used.Num, ResetsAt: limit.Get("resetsAt").Time()}
	}
	sample := Sample{At: at, FiveHour: window("five_hour"), SevenDay: window("seven_day")}
	replied := measured.Get("context.tokens").Int() > 0
	if !replied && !hasLimits(sample) {
		return nil
	}
	return &sample
}

// fromRateLimits reads the host's `rate_limits` object.
func fromRateLimits(at time.Time, limits gjson.Result) Sample {
	window := func(name string) *Window {
		used := limits.Get(name + ".used_percentage")
		if used.Type != gjson.Number {
			return nil
		}
		window := &Window{Used: used.Num}
		resetsAt := limits.Get(name + ".resets_at")
		if resetsAt.Type == gjson.Number {
			window.ResetsAt = time.UnixMilli(int64(resetsAt.Num * 1000))
		}
		return window
	}
	return Sample{At: at, FiveHour: window("five_hour"), SevenDay: window("seven_day")}
}
