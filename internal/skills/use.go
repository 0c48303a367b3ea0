package skills

import (
	"context"

	"dotclaude/internal/text/input"
	"dotclaude/store"
)

// Loaded is a skill as it is given to whoever will follow it.
type Loaded struct {
	Entry
	Text string `json:"text"`
	// Next asks for the outcome.
	Next string `json:"next"`
}

// Load returns a skill as it is now, and counts the use. A use that cannot be counted is a warning,
// since the work that wants the skill matters more than its score.
func (l *Library) Load(ctx context.Context, ref string) (Loaded, error) {
	skill, err := Find(l.Places, ref)
	if err != nil {
		return Loaded{}, err
	}
	entry, err := l.apply(ctx, skill, store.SkillLoad)
	if err != nil {
		l.options.Warn("this use is not counted: " + err.Error())
		entry = Entry{Skill: skill, Record: initialRecord()}
	}
	return Loaded{Entry: entry, Text: skill.Text, Next: skill.OutcomeRequest()}, nil
}

// Outcomes lists what Library.Outcome takes.
func Outcomes() []string { return []string{string(store.SkillSuccess), string(store.SkillFailure)} }

// Outcome records whether following a skill was a "success" or a "failure". Any other word is an *input.Error.
func (l *Library) Outcome(ctx context.Context, ref, outcome string) (Entry, error) {
	action := store.SkillAction(outcome)
	if action != store.SkillSuccess && action != store.SkillFailure {
		return Entry{}, input.Errorf("the outcome is success or failure, not %q", outcome)
	}
	return l.findAndApply(ctx, ref, action)
}

// Pin keeps a skill from decay and from the archive.
func (l *Library) Pin(ctx context.Context, ref string) (Entry, error) {
	return l.findAndApply(ctx, ref, store.SkillPin)
}

// Unpin lets a skill decay again, counting its idle days from now.
func (l *Library) Unpin(ctx context.Context, ref string) (Entry, error) {
	return l.findAndApply(ctx, ref, store.SkillUnpin)
}

func (l *Library) findAndApply(ctx context.Context, ref string, action store.SkillAction) (Entry, error) {
	skill, err := Find(l.Places, ref)
	if err != nil {
		return Entry{}, err
	}
	return l.apply(ctx, skill, action)
}

// apply records an action, and returns the skill with its record after it.
func (l *Library) apply(ctx context.Context, skill Skill, action store.SkillAction) (Entry, error) {
	var record store.SkillRecord
	err := l.update(ctx, func(tx *store.SkillTx) (err error) {
		record, err = tx.Apply(ctx, skill.stored(), action)
		return err
	})
	if err != nil {
		return Entry{}, err
	}
	return Entry{Skill: skill, Record: recordFrom(record)}, nil
}
