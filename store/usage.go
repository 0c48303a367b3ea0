package store

import (
	"context"
	"database/sql"
	"time"

	"dotclaude/internal/sys/lists"
	"dotclaude/store/db"
)

// usageSamplesKept is how many samples the store keeps. One every five minutes fills that in about two weeks.
const usageSamplesKept = 4000

// UsageSample says how much of the account's usage limits was used at one time. A limit that the account does not
// have is nil, as both are for an API key. The store keeps times to the millisecond.
type UsageSample struct {
	At       time.Time    `json:"at"`
	FiveHour *UsageWindow `json:"five_hour"`
	SevenDay *UsageWindow `json:"seven_day"`
}

// UsageWindow is one usage limit.
type UsageWindow struct {
	// Used is in percent.
	Used float64 `json:"used"`
	// ResetsAt is when the use goes back to 0. It is the zero time if that is not known.
	ResetsAt time.Time `json:"resets_at,omitzero"`
}

// UsageSamples returns up to limit samples, the last one added first.
func (s *Store) UsageSamples(ctx context.Context, limit int) ([]UsageSample, error) {
	rows, err := s.queries.UsageRecent(ctx, int64(max(limit, 0)))
	return lists.Map(rows, usageSampleFrom), s.explain(err)
}

// LastUsage returns the sample that was added last, or nil if there is none.
func (a *AgentTx) LastUsage(ctx context.Context) (*UsageSample, error) {
	rows, err := a.tx.UsageRecent(ctx, 1)
	if err != nil || len(rows) == 0 {
		return nil, err
	}
	sample := usageSampleFrom(rows[0])
	return &sample, nil
}

// AddUsage adds a sample. The store keeps the last few thousand, and drops the rest.
func (a *AgentTx) AddUsage(ctx context.Context, sample UsageSample) error {
	row := db.UsageInsertParams{At: timeColumn(sample.At)}
	row.FiveHourUsed, row.FiveHourResetsAt = usageWindowColumns(sample.FiveHour)
	row.SevenDayUsed, row.SevenDayResetsAt = usageWindowColumns(sample.SevenDay)
	key, err := a.tx.UsageInsert(ctx, row)
	if err != nil {
		return err
	}
	return a.tx.UsageTrim(ctx, key-usageSamplesKept)
}

func usageSampleFrom(row db.UsageSample) UsageSample {
	return UsageSample{
		At:       timeFrom(row.At),
		FiveHour: usageWindowFrom(row.FiveHourUsed, row.FiveHourResetsAt),
		SevenDay: usageWindowFrom(row.SevenDayUsed, row.SevenDayResetsAt),
	}
}

func usageWindowFrom(used sql.NullFloat64, resetsAt sql.NullString) *UsageWindow {
	if !used.Valid {
		return nil
	}
	return &UsageWindow{Used: used.Float64, ResetsAt: timeFrom(resetsAt.String)}
}

func usageWindowColumns(window *UsageWindow) (used sql.NullFloat64, resetsAt sql.NullString) {
	if window == nil {
		return used, resetsAt
	}
	used = sql.NullFloat64{Float64: window.Used, Valid: true}
	resetsAt = sql.NullString{String: timeColumn(window.ResetsAt), Valid: !window.ResetsAt.IsZero()}
	return used, resetsAt
}
