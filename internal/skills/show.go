package skills

import (
	"context"
	"time"

	"dotclaude/store"
)

// Detail is an entry with what takes too long to work out for a whole list.
type Detail struct {
	Entry
	// Verification is the skill's command, or "" if it has not exactly one.
	Verification string `json:"verification"`
	// ArchiveOn is the UTC day from which the curator would archive it, if it is left alone until then.
	ArchiveOn string `json:"archive_on,omitempty"`
}

// Show returns one skill in detail. It counts as no use.
func (l *Library) Show(ctx context.Context, ref string) (Detail, error) {
	skill, err := Find(l.Places, ref)
	if err != nil {
		return Detail{}, err
	}
	check, _ := findVerification(skill.File(), skill.Text) // most skills from elsewhere have none
	detail := Detail{Entry: Entry{Skill: skill, Record: initialRecord()}, Verification: check.command}
	err = l.read(ctx, func(s *store.Store) error {
		records, err := s.SkillRecords(ctx)
		record, found := records[skill.Path]
		if err != nil || !found {
			return err
		}
		detail.Record = recordFrom(record)
		if !l.isCurated(skill) {
			return nil
		}
		staleAt, err := s.SkillStaleAt(ctx, skill.Path)
		detail.ArchiveOn = formatTime(staleAt, time.DateOnly)
		return err
	})
	return detail, err
}
