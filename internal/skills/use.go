package skills

import "context"

// Load returns a skill as it is now, and counts the use. A use that cannot be counted is a warning,
// since the work that wants the skill matters more than its score.
func (l *Library) Load(ctx context.Context, ref string) (Entry, error) {
	skill, err := Find(l.Places, ref)
	if err != nil {
		return Entry{}, err
	}
	entry, err := l.note(ctx, skill, loaded)
	if err != nil {
		l.options.Warn("this use is not counted: " + err.Error())
		entry = Entry{skill, unrecorded()}
	}
	return entry, nil
}

// Outcome records whether following a skill worked.
func (l *Library) Outcome(ctx context.Context, ref string, success bool) (Entry, error) {
	return l.findAndNote(ctx, ref, outcome(success))
}

// Pin keeps a skill from decay and from the archive.
func (l *Library) Pin(ctx context.Context, ref string) (Entry, error) {
	return l.findAndNote(ctx, ref, pinned)
}

// Unpin lets a skill decay again, counting its idle days from now.
func (l *Library) Unpin(ctx context.Context, ref string) (Entry, error) {
	return l.findAndNote(ctx, ref, unpinned)
}

func outcome(success bool) event {
	if success {
		return succeeded
	}
	return failed
}

func (l *Library) findAndNote(ctx context.Context, ref string, what event) (Entry, error) {
	skill, err := Find(l.Places, ref)
	if err != nil {
		return Entry{}, err
	}
	return l.note(ctx, skill, what)
}

func (l *Library) note(ctx context.Context, skill Skill, what event) (entry Entry, err error) {
	err = l.update(ctx, func(ledger ledger) error {
		entry, err = ledger.note(skill, what)
		return err
	})
	return entry, err
}
