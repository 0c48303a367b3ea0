package store

import (
	"context"
	"errors"
	"fmt"

	"dotclaude/store/db"
)

// SkillAction is something that is done with a skill, and changes its record.
type SkillAction string

// The actions. Each but a failure starts the count of the skill's idle days again.
const (
	// SkillLoad is a skill that was given to an agent.
	SkillLoad SkillAction = "load"
	// SkillSuccess is a skill whose instructions or verification worked.
	SkillSuccess SkillAction = "success"
	// SkillFailure is a skill whose instructions or verification did not work.
	SkillFailure SkillAction = "failure"
	// SkillPin stops the record from decaying and fading.
	SkillPin SkillAction = "pin"
	// SkillUnpin undoes SkillPin. It does nothing to a record that is not pinned.
	SkillUnpin SkillAction = "unpin"
)

// SkillTx changes the records of skills in one transaction, so that a caller can undo that if it cannot write or
// move the skill's folder. It is valid only until the function that was given it returns, and that function must not
// call a method of the [Store].
type SkillTx struct{ tx *tx }

// UpdateSkills calls update in one write transaction. An error rolls it back, and is returned.
func (s *Store) UpdateSkills(ctx context.Context, update func(*SkillTx) error) error {
	_, err := s.move(ctx, func(t *tx) error { return update(&SkillTx{t}) })
	return err
}

// Reset gives the skill a new record, in place of any that its path had.
func (s *SkillTx) Reset(ctx context.Context, skill Skill) error {
	if err := s.tx.SkillForget(ctx, skill.Path); err != nil {
		return err
	}
	return s.tx.trackSkill(ctx, skill)
}

// Apply records an action, and returns the record after it. A skill that has no record, or an archived one, first
// gets a new record.
func (s *SkillTx) Apply(ctx context.Context, skill Skill, action SkillAction) (SkillRecord, error) {
	t := s.tx
	before, err := t.trackedSkillRow(ctx, skill)
	if err != nil {
		return SkillRecord{}, err
	}
	if action == SkillUnpin && before.Pinned == 0 {
		return skillRecordFrom(before), nil
	}

	// Fading and decay are counted from the last change, so what they have taken until now is written down first.
	fade := db.SkillFadeParams{Path: skill.Path, Kept: before.Kept, Now: timeColumn(t.now)}
	if err := t.SkillFade(ctx, fade); err != nil {
		return SkillRecord{}, err
	}
	// A skill that only fails must go on decaying.
	if action != SkillFailure {
		if err := t.SkillWake(ctx, db.SkillWakeParams{Path: skill.Path, Points: before.Points}); err != nil {
			return SkillRecord{}, err
		}
	}
	if err := t.writeSkillAction(ctx, skill.Path, action); err != nil {
		return SkillRecord{}, err
	}

	after, err := skillRow(ctx, t.Queries, skill.Path, t.now)
	if err != nil {
		return SkillRecord{}, err
	}
	return skillRecordFrom(after), nil
}

// Archive marks the skill as archived, and returns its last record. It archives a pinned skill too: to refuse one,
// return an error from the transaction.
func (s *SkillTx) Archive(ctx context.Context, skill Skill) (SkillRecord, error) {
	row, err := s.tx.trackedSkillRow(ctx, skill)
	if err != nil {
		return SkillRecord{}, err
	}
	if err := s.tx.SkillArchive(ctx, db.SkillArchiveParams{Path: skill.Path, Now: timeColumn(s.tx.now)}); err != nil {
		return SkillRecord{}, err
	}
	return skillRecordFrom(row), nil
}

func (t *tx) writeSkillAction(ctx context.Context, path string, action SkillAction) error {
	switch action {
	case SkillLoad:
		return t.SkillLoad(ctx, path)
	case SkillSuccess:
		return t.SkillSucceed(ctx, path)
	case SkillFailure:
		return t.SkillFail(ctx, path)
	case SkillPin, SkillUnpin:
		return t.SkillPin(ctx, db.SkillPinParams{Path: path, Pinned: boolColumn(action == SkillPin)})
	}
	return fmt.Errorf("%q is not an action on a skill", action)
}

// trackSkill gives the skill a record if it has none, or only an archived one. Its idle days count from then.
func (t *tx) trackSkill(ctx context.Context, skill Skill) error {
	if skill.Path == "" {
		return errors.New("a skill needs a path")
	}
	if err := t.SkillForgetArchived(ctx, skill.Path); err != nil {
		return err
	}
	return t.SkillTrack(ctx, db.SkillTrackParams{
		Path:    skill.Path,
		Name:    skill.Name,
		Learned: boolColumn(skill.Learned),
		Now:     timeColumn(t.now),
	})
}

func (t *tx) trackedSkillRow(ctx context.Context, skill Skill) (db.SkillRecordsRow, error) {
	if err := t.trackSkill(ctx, skill); err != nil {
		return db.SkillRecordsRow{}, err
	}
	return skillRow(ctx, t.Queries, skill.Path, t.now)
}
