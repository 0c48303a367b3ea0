// Package statusline makes the line that Claude Code shows below its prompt, and records the usage limits it is given.
package statusline

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"dotclaude/internal/agent/usage"
	"dotclaude/internal/host/claude/hook"
	"dotclaude/internal/project"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

// wait is how long a status line waits for a busy store.
const wait = 70 * time.Millisecond

// Line is what the status line shows. A percentage that is not known is nil.
type Line struct {
	Change   string   `json:"change,omitempty"`
	Status   string   `json:"status,omitempty"`
	Done     int      `json:"done"`
	Total    int      `json:"total"`
	Agents   int      `json:"agents"`
	Context  *float64 `json:"context"`
	FiveHour *float64 `json:"five_hour"`
	SevenDay *float64 `json:"seven_day"`
	// Then is what Options.Then printed.
	Then string `json:"then,omitempty"`
}

// Options are the environment of a status line's process.
type Options struct {
	// Dir is where to look for the project, if the payload names no folder.
	Dir    string
	Getenv func(string) string
	Now    func() time.Time
	// Warn is told what went wrong without costing the user the line.
	Warn func(message string)
	// Then, if set, is the user's own status line: a shell command that gets the same payload, and writes to Stderr.
	Then   string
	Stderr io.Writer
	// Exits says that the process ends as soon as the line is printed.
	Exits bool
}

// Read makes the line for the host's payload, and records a usage sample if one is due. It never
// creates or builds a store, and fails only on input that is no payload.
func Read(ctx context.Context, in io.Reader, options Options) (Line, error) {
	data, err := textfile.ReadAll("the status line payload", in, hook.PayloadLimit)
	if err != nil {
		return Line{}, err
	}
	if !json.Valid(data) {
		return Line{}, errors.New("the input is not the JSON that Claude Code gives a status line")
	}
	payload := gjson.ParseBytes(data)
	line := Line{
		Context:  number(payload.Get("context_window.used_percentage")),
		FiveHour: number(payload.Get("rate_limits.five_hour.used_percentage")),
		SevenDay: number(payload.Get("rate_limits.seven_day.used_percentage")),
	}
	// The store goes first: the host may end this process while the user's command still runs.
	if err := useStore(ctx, &line, payload, options); err != nil {
		options.Warn(err.Error())
	}
	if options.Then != "" {
		line.Then = runThen(ctx, data, options)
	}
	return line, nil
}

// useStore adds the open change and the live agents to the line, and records the payload's sample if it is due.
func useStore(ctx context.Context, line *Line, payload gjson.Result, options Options) error {
	dir := cmp.Or(
		payload.Get("cwd").Str,
		payload.Get("workspace.current_dir").Str,
		payload.Get("workspace.project_dir").Str,
		options.Dir,
	)
	p, err := project.Find(dir, options.Getenv, options.Now)
	if err != nil {
		return nil //nolint:nilerr // outside a repository there is no change to show
	}
	reader, err := p.Open(ctx, project.Access{Wait: wait})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	change, summary, err := readSummary(ctx, reader)
	// Most calls find no sample due, and then take no write lock.
	sample := usage.FromStatusLine(options.Now(), payload)
	due := sample != nil && usage.Due(summary.LastUsage, *sample)
	// Where the exit comes next, it frees the reader's memory and its locks faster than SQLite does.
	if due || options.Then != "" || !options.Exits {
		_ = reader.Close() // it has nothing to write back
	}
	if err != nil {
		return err
	}
	line.Change = change.ID
	line.Status = change.State
	line.Done = summary.Done
	line.Total = summary.Packages
	line.Agents = summary.LiveRuns
	if !due {
		return nil
	}
	err = record(ctx, p, *sample)
	if errors.Is(err, store.ErrLocked) { // the next call takes the sample
		return nil
	}
	return err
}

// readSummary returns the open change with the newest event, or the zero Change, and its summary.
func readSummary(ctx context.Context, s *store.Store) (store.Change, store.Summary, error) {
	recent, err := s.Recent(ctx, 1)
	if err != nil {
		return store.Change{}, store.Summary{}, err
	}
	var change store.Change
	if len(recent) > 0 {
		change = recent[0]
	}
	summary, err := s.Summary(ctx, change)
	return change, summary, err
}

func record(ctx context.Context, p *project.Project, sample usage.Sample) error {
	s, err := p.Open(ctx, project.Access{Write: true, Wait: wait})
	if err != nil {
		return err
	}
	if err := usage.Record(ctx, s, sample); err != nil {
		_ = s.Close() // the first error is the one to report
		return err
	}
	return s.Close()
}

func number(value gjson.Result) *float64 {
	if value.Type != gjson.Number || math.IsInf(value.Num, 0) {
		return nil
	}
	return &value.Num
}

// String returns dotclaude's own line, with the parts that are known.
func (l Line) String() string {
	var parts []string
	switch {
	case l.Total > 0:
		parts = append(parts, fmt.Sprintf("◆ %s %s %d/%d", l.Change, l.Status, l.Done, l.Total))
	case l.Change != "":
		parts = append(parts, fmt.Sprintf("◆ %s %s", l.Change, l.Status))
	}
	if l.Agents > 0 {
		parts = append(parts, phrase.Count(l.Agents, "agent"))
	}
	parts = appendPercent(parts, "context", l.Context)
	parts = appendPercent(parts, "5h", l.FiveHour)
	parts = appendPercent(parts, "7d", l.SevenDay)
	return strings.Join(parts, " · ")
}

func appendPercent(parts []string, label string, percent *float64) []string {
	if percent == nil {
		return parts
	}
	return append(parts, label+" "+usage.Percent(*percent))
}
