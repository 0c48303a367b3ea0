package usage

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"time"

	"github.com/tidwall/gjson"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store/db"
)

// Current returns the allowance now. While the store has no sample, it reads the original's file.
func Current(ctx context.Context, q *db.Queries, p *project.Project) (Allowance, error) {
	row, err := q.UsageNewest(ctx)
	if errors.Is(err, sql.ErrNoRows) {
		return FromFile(p), nil
	}
	return Allow(SampleFrom(row), Cap(p.Getenv), p.Now()), err
}

// SampleFrom reads a row of usage_samples.
func SampleFrom(row db.UsageSample) *Sample {
	parse := func(text string) time.Time {
		at, _ := time.Parse(time.RFC3339Nano, text) // NULL is the zero time
		return at
	}
	window := func(used sql.NullFloat64, resetsAt sql.NullString) *Window {
		if !used.Valid {
			return nil
		}
		return &Window{Used: used.Float64, ResetsAt: parse(resetsAt.String)}
	}
	return &Sample{At: parse(row.At), FiveHour: window(row.FiveHourUsed, row.FiveHourResetsAt), SevenDay: window(row.SevenDayUsed, row.SevenDayResetsAt)}
}

// FromFile returns the allowance by the original's .dotclaude/rate-limits.jsonl.
func FromFile(p *project.Project) Allowance {
	limit := Cap(p.Getenv)
	text, err := textfile.Read(p.Path(project.Dir+"/rate-limits.jsonl"), textfile.MiB)
	if errors.Is(err, fs.ErrNotExist) {
		return Allow(nil, limit, p.Now())
	}
	var record gjson.Result
	gjson.ForEachLine(text, func(line gjson.Result) bool {
		record = line
		return true
	})
	if err != nil || !record.IsObject() || !gjson.Valid(record.Raw) {
		return Allowance{Agents: 1, Cap: limit, Reason: project.Dir + "/rate-limits.jsonl cannot be read"}
	}
	return Allow(FromLimits(time.UnixMilli(record.Get("savedAt").Int()), record.Get("rate_limits")), limit, p.Now())
}

// FromLimits reads the host's `rate_limits` object.
func FromLimits(at time.Time, limits gjson.Result) *Sample {
	window := func(name string) *Window {
		used, resetsAt := limits.Get(name+".used_percentage"), limits.Get(name+".resets_at")
		if used.Type != gjson.Number {
			return nil
		}
		window := &Window{Used: used.Num}
		if resetsAt.Type == gjson.Number {
			window.ResetsAt = time.UnixMilli(int64(resetsAt.Num * 1000))
		}
		return window
	}
	return &Sample{At: at, FiveHour: window("five_hour"), SevenDay: window("seven_day")}
}
