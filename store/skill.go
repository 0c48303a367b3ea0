package store

import (
	"context"
	"time"

	"dotclaude/store/db"
)

// Skill identifies a skill, which is a folder of instructions for an agent. The store keeps a record of how it was
// used, and nothing of its text. Records stay in their clone.
type Skill struct {
	// Path is the key of its record: its folder, relative to the project or after "~/".
	Path string
	Name string
	// Learned says that `dotclaude skill create` made it.
	Learned bool
}

// SkillRecord is the record of a skill, scored at the time that it was read. The view v_skills has the same figures.
type SkillRecord struct {
	// Score is the sum of Salience, Recency and Effectiveness.
	Score float64
	// Salience rises with each load, and decays while the skill is idle.
	Salience float64
	// Recency is a bonus for a recent load.
	Recency float64
	// Effectiveness follows the successes less the failures, and can be negative.
	Effectiveness float64
	// Confidence rises with the number of successes and failures.
	Confidence float64
	// Kept is the share of the successes and failures that has not faded since the record last changed.
	Kept float64

	// Loads, Successes and Failures count all that were recorded, faded or not.
	Loads, Successes, Failures int64
	// Pinned says that the record neither decays nor fades.
	Pinned bool
	// Stale says that the skill is not pinned, and its score has fallen to the threshold for the archive.
	Stale bool
	// CreatedAt is when the record began. LoadedAt is the last load, or the zero time.
	CreatedAt, LoadedAt time.Time
}

// SkillRecords returns the record of each skill that is not archived, by its path.
func (s *Store) SkillRecords(ctx context.Context) (map[string]SkillRecord, error) {
	records, err := skillRecords(ctx, s.queries, s.options.Now())
	return records, s.explain(err)
}

// SkillStaleAt returns the start of the UTC day from which the record at a path is stale, if nothing more happens
// to it. It is the zero time if that day never comes, or there is no record.
func (s *Store) SkillStaleAt(ctx context.Context, path string) (time.Time, error) {
	day, err := s.queries.SkillSpentOn(ctx, path)
	if err != nil || day == "" {
		return time.Time{}, s.explain(err)
	}
	return time.Parse(time.DateOnly, day)
}

// ArchivedSkills returns the paths that the archived skills came from, the last one archived first.
func (s *Store) ArchivedSkills(ctx context.Context) ([]string, error) {
	paths, err := s.queries.SkillArchivedPaths(ctx)
	return paths, s.explain(err)
}

// BeginCuration records that the skills are being checked for stale ones. It starts a record for each that has
// none, and returns what [Store.SkillRecords] then gives. It archives nothing.
func (s *Store) BeginCuration(ctx context.Context, skills []Skill) (map[string]SkillRecord, error) {
	var records map[string]SkillRecord
	_, err := s.move(ctx, func(t *tx) (err error) {
		for _, skill := range skills {
			if err := t.trackSkill(ctx, skill); err != nil {
				return err
			}
		}
		if err := t.SkillCurationAdd(ctx, timeColumn(t.now)); err != nil {
			return err
		}
		records, err = skillRecords(ctx, t.Queries, t.now)
		return err
	})
	if err != nil {
		return nil, err
	}
	return records, nil
}

// CuratedWithin reports whether [Store.BeginCuration] was called less than a period ago. A call less than a period
// ahead counts too, since the clock may have been set back.
func (s *Store) CuratedWithin(ctx context.Context, period time.Duration) (bool, error) {
	count, err := s.queries.SkillCurationsWithin(ctx, db.SkillCurationsWithinParams{
		Now:     timeColumn(s.options.Now()),
		Seconds: int64(period / time.Second),
	})
	return count > 0, s.explain(err)
}

func skillRecords(ctx context.Context, q *db.Queries, now time.Time) (map[string]SkillRecord, error) {
	rows, err := q.SkillRecords(ctx, db.SkillRecordsParams{Now: timeColumn(now)})
	if err != nil {
		return nil, err
	}
	records := make(map[string]SkillRecord, len(rows))
	for _, row := range rows {
		records[row.Path] = skillRecordFrom(row)
	}
	return records, nil
}

// skillRow needs a path. The query takes an empty one for every path.
func skillRow(ctx context.Context, q *db.Queries, path string, now time.Time) (db.SkillRecordsRow, error) {
	rows, err := q.SkillRecords(ctx, db.SkillRecordsParams{Now: timeColumn(now), Path: path})
	if err != nil {
		return db.SkillRecordsRow{}, err
	}
	if len(rows) == 0 {
		return db.SkillRecordsRow{}, ErrNotFound
	}
	return rows[0], nil
}

func skillRecordFrom(row db.SkillRecordsRow) SkillRecord {
	return SkillRecord{
		Score:         row.Score,
		Salience:      float64(row.Points) / 100,
		Recency:       row.Recency,
		Effectiveness: row.Effectiveness,
		Confidence:    row.Confidence,
		Kept:          row.Kept,
		Loads:         row.Loads,
		Successes:     row.Successes,
		Failures:      row.Failures,
		Pinned:        row.Pinned != 0,
		Stale:         row.Spent != 0,
		CreatedAt:     timeFrom(row.CreatedAt),
		LoadedAt:      timeFrom(row.LoadedAt.String),
	}
}
