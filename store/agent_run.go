package store

import (
	"cmp"
	"context"
	"database/sql"
	"slices"
	"time"

	"dotclaude/internal/sys/lists"
	"dotclaude/store/db"
)

// AgentOutcome is how an agent run ended. A run that goes on has none, and neither has one that expired.
type AgentOutcome string

// The outcomes of an agent run.
const (
	// AgentCompleted is an agent that gave its report.
	AgentCompleted AgentOutcome = "completed"
	// AgentTurnLimit is an agent that used up its turns.
	AgentTurnLimit AgentOutcome = "turn-limit"
	// AgentFailed is an agent that an error ended.
	AgentFailed AgentOutcome = "failed"
	// AgentKilled is an agent that was stopped, or whose session ended.
	AgentKilled AgentOutcome = "killed"
	// AgentNotStarted is a reserved run for which no agent began.
	AgentNotStarted AgentOutcome = "not-started"
	// AgentLimited is an agent of `dotclaude run` that met a usage limit or an overload.
	AgentLimited AgentOutcome = "limited"
	// AgentTimedOut is an agent that `dotclaude run` ended when its time was up.
	AgentTimedOut AgentOutcome = "timed-out"
)

// AgentRun is one run of a subagent. An agent that is resumed has several. Runs are not events: they stay in the
// clone that saw them, and are edited in place. What the host has not reported is empty.
type AgentRun struct {
	// Key is its row in this store, or 0 if it has not been saved. A newer run has a higher key.
	Key int64

	// Session is the host's id of the conversation that the agent belongs to.
	Session string
	// ToolUse is the host's id of the tool call that asked for the agent.
	ToolUse string
	// AgentID is the host's id of the agent. It is empty while the run is only reserved.
	AgentID string
	// Agent is the agent's type, such as dotclaude:implementer.
	Agent string
	// Model is the model that it runs on.
	Model string
	// Worktree is the path of the linked worktree that it runs in. The folder may be gone.
	Worktree string

	// PackageKey is the [Package.Key] of the package that its prompt named, or 0.
	PackageKey int64
	// ChangeID and PackageID name that package. Only [Store.AgentRuns] sets them, and they are not saved.
	ChangeID, PackageID string
	// Claims says that the run does the package's work. A reviewer's run has a package and does not claim it.
	Claims bool

	// Turns counts its replies that called tools.
	Turns int64
	// ContextTokens is the size of its context at its last reply. It is not what was billed.
	ContextTokens int64
	// Warned says that it has been told that its turns or its context are nearly used up.
	Warned bool

	// StartedAt is when it was reserved or first seen. The store keeps times to the millisecond.
	StartedAt time.Time
	// SeenAt is the last time that it was heard of, and so its end once it is not live.
	SeenAt time.Time
	// ExpiresAt is when it stops being live, unless it is heard of again.
	ExpiresAt time.Time
	Outcome   AgentOutcome
}

// Live reports whether the run has neither ended nor expired at that time.
func (r AgentRun) Live(now time.Time) bool { return r.Outcome == "" && r.ExpiresAt.After(now) }

// AgentRunFilter selects the agent runs that meet all of its conditions. The zero value selects every run.
type AgentRunFilter struct {
	// Change selects the runs on any package of one change.
	Change Change
	// Package selects the runs on one package.
	Package Package
	// Claims selects the runs that do a package's work.
	Claims bool
	// Live selects the runs that are live now.
	Live bool
	// Since selects the runs that started at or after a time.
	Since time.Time
}

// AgentRuns returns the runs that the filter selects, oldest first. It is one statement, which reads every run of
// the project only if the filter sets none of Change, Package and Live.
func (s *Store) AgentRuns(ctx context.Context, filter AgentRunFilter) ([]AgentRun, error) {
	now := s.options.Now()
	runs, err := s.candidateRuns(ctx, filter, now)
	if err != nil {
		return nil, s.explain(err)
	}
	since := filter.Since.Truncate(time.Millisecond)
	return slices.DeleteFunc(runs, func(run AgentRun) bool {
		return filter.Claims && !run.Claims || filter.Live && !run.Live(now) || run.StartedAt.Before(since)
	}), nil
}

// candidateRuns runs the narrowest query for the filter. It applies Change and Package, and maybe no more.
func (s *Store) candidateRuns(ctx context.Context, filter AgentRunFilter, now time.Time) ([]AgentRun, error) {
	pkg, change := filter.Package, filter.Change
	switch {
	case pkg.Key != 0 && change.Key != 0 && pkg.Change.Key != change.Key:
		return nil, nil
	case pkg.Key != 0:
		rows, err := s.queries.RunsOfPackage(ctx, sql.NullInt64{Int64: pkg.Key, Valid: true})
		slices.SortFunc(rows, func(a, b db.Run) int {
			return cmp.Or(cmp.Compare(a.StartedAt, b.StartedAt), cmp.Compare(a.Key, b.Key))
		})
		return lists.Map(rows, func(row db.Run) AgentRun {
			return namedRunFrom(row, pkg.Change.ID, pkg.ID)
		}), err
	case change.Key != 0:
		rows, err := s.queries.RunsOfChange(ctx, change.Key)
		return lists.Map(rows, func(row db.RunsOfChangeRow) AgentRun {
			return namedRunFrom(row.Run, change.ID, row.PackageID)
		}), err
	case filter.Live:
		rows, err := s.queries.RunsLive(ctx, timeColumn(now))
		return lists.Map(rows, func(row db.RunsLiveRow) AgentRun {
			return namedRunFrom(row.Run, row.ChangeID, row.PackageID)
		}), err
	default:
		rows, err := s.queries.RunsStarted(ctx, timeColumn(filter.Since))
		return lists.Map(rows, func(row db.RunsStartedRow) AgentRun {
			return namedRunFrom(row.Run, row.ChangeID, row.PackageID)
		}), err
	}
}

func namedRunFrom(row db.Run, changeID, packageID string) AgentRun {
	run := agentRunFrom(row)
	run.ChangeID = changeID
	run.PackageID = packageID
	return run
}

func agentRunFrom(row db.Run) AgentRun {
	return AgentRun{
		Key:           row.Key,
		Session:       row.Session,
		ToolUse:       row.ToolUse,
		AgentID:       row.AgentID,
		Agent:         row.Agent,
		Model:         row.Model,
		Worktree:      row.Worktree,
		PackageKey:    row.Package.Int64,
		Claims:        row.Claims != 0,
		Turns:         row.Turns,
		ContextTokens: row.Tokens,
		Warned:        row.Noted != 0,
		StartedAt:     timeFrom(row.StartedAt),
		SeenAt:        timeFrom(row.SeenAt),
		ExpiresAt:     timeFrom(row.ExpiresAt),
		Outcome:       AgentOutcome(row.Outcome),
	}
}
