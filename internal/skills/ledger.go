package skills

import (
	"context"
	"time"

	"dotclaude/store"
	"dotclaude/store/db"
)

// Record is what the store knows of a skill. The views of migration 00004 compute its figures.
type Record struct {
	// Score is the sum of the next three.
	Score         float64 `json:"score"`
	Salience      float64 `json:"salience"`
	Recency       float64 `json:"recency"`
	Effectiveness float64 `json:"effectiveness"`
	Confidence    float64 `json:"confidence"`
	// Kept is the share of the track record that has not faded since the last load or outcome.
	Kept      float64 `json:"record_kept"`
	Loads     int64   `json:"loads"`
	Successes int64   `json:"successes"`
	Failures  int64   `json:"failures"`
	Pinned    bool    `json:"pinned"`
	// CreatedAt is empty for a skill with no record.
	CreatedAt string `json:"created_at,omitempty"`
	LoadedAt  string `json:"loaded_at,omitempty"`

	points int64
	// spent is set once an unpinned skill's score has fallen to the threshold.
	spent bool
}

// unrecorded stands for the record that a skill would start with, since listing needs no store.
func unrecorded() Record { return Record{Score: 0.5, Salience: 0.5, Confidence: 0.6, Kept: 1} }

// Entry is a skill with its record.
type Entry struct {
	Skill
	Record
}

// ledger is the records, within one transaction and at one time.
type ledger struct {
	ctx context.Context
	q   *db.Queries
	now string
}

func newLedger(ctx context.Context, q *db.Queries, now time.Time) ledger {
	return ledger{ctx: ctx, q: q, now: now.UTC().Format(store.TimeFormat)}
}

// records holds records by path.
type records map[string]Record

func (r records) entry(skill Skill) Entry {
	if record, ok := r[skill.Path]; ok {
		return Entry{skill, record}
	}
	return Entry{skill, unrecorded()}
}

// records returns the record of one path, or of all if path is "".
func (l ledger) records(path string) (records, error) {
	rows, err := l.q.SkillRecords(l.ctx, db.SkillRecordsParams{Now: l.now, Path: path})
	found := make(records, len(rows))
	for _, row := range rows {
		found[row.Path] = Record{
			Score: row.Score, Salience: float64(row.Points) / 100, Recency: row.Recency, Effectiveness: row.Effectiveness,
			Confidence: row.Confidence, Kept: row.Kept, Loads: row.Loads, Successes: row.Successes, Failures: row.Failures,
			Pinned: row.Pinned == 1, CreatedAt: row.CreatedAt, LoadedAt: row.LoadedAt.String,
			points: row.Points, spent: row.Spent == 1,
		}
	}
	return found, err
}

func (l ledger) entry(skill Skill) (Entry, error) {
	found, err := l.records(skill.Path)
	return found.entry(skill), err
}

// track gives the skill a record if it has none, which starts its clock.
func (l ledger) track(skill Skill) error {
	if err := l.q.SkillForgetArchived(l.ctx, skill.Path); err != nil {
		return err
	}
	return l.q.SkillTrack(l.ctx, db.SkillTrackParams{Path: skill.Path, Name: skill.Name, Learned: bit(skill.Learned), Now: l.now})
}

// restart gives the skill a new record, whatever was at its path before.
func (l ledger) restart(skill Skill) error {
	if err := l.q.SkillForget(l.ctx, skill.Path); err != nil {
		return err
	}
	return l.track(skill)
}

// event is something that happens to a record.
type event int

const (
	loaded event = iota
	succeeded
	failed
	pinned
	unpinned
)

// note writes down the wear up to now, then the event, and returns the result.
func (l ledger) note(skill Skill, what event) (Entry, error) {
	if err := l.track(skill); err != nil {
		return Entry{}, err
	}
	before, err := l.entry(skill)
	if err != nil || what == unpinned && !before.Pinned {
		return before, err
	}
	if err := l.q.SkillFade(l.ctx, db.SkillFadeParams{Path: skill.Path, Kept: before.Kept, Now: l.now}); err != nil {
		return Entry{}, err
	}
	// A skill that only fails must go on decaying.
	if what != failed {
		if err := l.q.SkillWake(l.ctx, db.SkillWakeParams{Path: skill.Path, Points: before.points}); err != nil {
			return Entry{}, err
		}
	}
	switch what {
	case loaded:
		err = l.q.SkillLoad(l.ctx, skill.Path)
	case succeeded:
		err = l.q.SkillSucceed(l.ctx, skill.Path)
	case failed:
		err = l.q.SkillFail(l.ctx, skill.Path)
	case pinned, unpinned:
		err = l.q.SkillPin(l.ctx, db.SkillPinParams{Path: skill.Path, Pinned: bit(what == pinned)})
	}
	if err != nil {
		return Entry{}, err
	}
	return l.entry(skill)
}

func bit(set bool) int64 {
	if set {
		return 1
	}
	return 0
}
