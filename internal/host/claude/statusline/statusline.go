// Package statusline makes the line that Claude Code shows below its prompt, and samples the usage limits on the way.
package statusline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"dotclaude/internal/agent/usage"
	"dotclaude/internal/project"
	"dotclaude/store"
	"dotclaude/store/db"
)

// wait is how long a status line waits for a busy store.
const wait = 70 * time.Millisecond

// Line is what the status line shows. A percentage that is not known is nil.
type Line struct {
	Change   string   `json:"change,omitempty"`
	Status   string   `json:"status,omitempty"`
	Done     int64    `json:"done"`
	Total    int64    `json:"total"`
	Agents   int64    `json:"agents"`
	Context  *float64 `json:"context"`
	FiveHour *float64 `json:"five_hour"`
	SevenDay *float64 `json:"seven_day"`
}

// Read makes the line for the host's payload, and records a usage sample if one is due. It never
// creates or builds a store. With an error, the line still has what the payload gives.
func Read(ctx context.Context, payload gjson.Result, dir string, getenv func(string) string, now func() time.Time) (Line, error) {
	line := Line{
		Context:  number(payload.Get("context_window.used_percentage")),
		FiveHour: number(payload.Get("rate_limits.five_hour.used_percentage")),
		SevenDay: number(payload.Get("rate_limits.seven_day.used_percentage")),
	}
	p, err := project.Find(cmp.Or(payload.Get("cwd").Str, payload.Get("workspace.current_dir").Str, payload.Get("workspace.project_dir").Str, dir), getenv, now)
	if err != nil {
		return line, nil //nolint:nilerr // outside a repository there is no change to show
	}
	// Most calls find no sample due, and then take no write lock.
	sample := usage.FromStatusLine(now(), payload)
	due, err := line.fill(ctx, p, sample)
	if errors.Is(err, fs.ErrNotExist) {
		return line, nil
	}
	if !due {
		return line, err
	}
	s, err := p.Open(ctx, project.Access{Write: true, Wait: wait})
	if err == nil {
		err = errors.Join(usage.Record(ctx, s, *sample), s.Close())
	}
	if errors.Is(err, store.ErrLocked) { // the next call takes the sample
		return line, nil
	}
	return line, err
}

func (l *Line) fill(ctx context.Context, p *project.Project, sample *usage.Sample) (due bool, err error) {
	s, err := p.Open(ctx, project.Access{Wait: wait})
	if err != nil {
		return false, err
	}
	defer s.Close()
	recent, err := s.Recent(ctx, 1)
	if err != nil {
		return false, err
	}
	var change store.Change
	if len(recent) > 0 {
		change = recent[0]
	}
	err = s.View(ctx, func(q *db.Queries) error {
		counts, err := q.StatusLineCounts(ctx, db.StatusLineCountsParams{Change: change.Key, Now: p.Now().UTC().Format(store.TimeFormat)})
		l.Change, l.Status, l.Done, l.Total, l.Agents = change.ID, change.State, counts.Done, counts.Total, counts.Agents
		if err == nil && sample != nil {
			due, err = usage.Due(ctx, q, *sample)
		}
		return err
	})
	return due, err
}

func number(value gjson.Result) *float64 {
	if value.Type != gjson.Number || math.IsInf(value.Num, 0) {
		return nil
	}
	return &value.Num
}

// String returns the line, with the parts that are known.
func (l Line) String() string {
	var parts []string
	switch {
	case l.Total > 0:
		parts = append(parts, fmt.Sprintf("◆ %s %s %d/%d", l.Change, l.Status, l.Done, l.Total))
	case l.Change != "":
		parts = append(parts, fmt.Sprintf("◆ %s %s", l.Change, l.Status))
	}
	switch {
	case l.Agents == 1:
		parts = append(parts, "1 agent")
	case l.Agents > 1:
		parts = append(parts, fmt.Sprint(l.Agents, " agents"))
	}
	for i, percent := range []*float64{l.Context, l.FiveHour, l.SevenDay} {
		if percent != nil {
			// Rounded down, so that only a full limit reads 100.
			parts = append(parts, fmt.Sprintf("%s %.0f%%", []string{"context", "5h", "7d"}[i], math.Floor(*percent+1e-6)))
		}
	}
	return strings.Join(parts, " · ")
}
