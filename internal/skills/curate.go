package skills

import (
	"context"
	"errors"

	"dotclaude/store"
)

// Curation is what a pass of the curator did, or with DryRun would do.
type Curation struct {
	DryRun   bool   `json:"dry_run"`
	Checked  int    `json:"checked"`
	Archived []Move `json:"archived"`
	// Stuck says why a skill that is due could not be archived.
	Stuck []store.Refusal `json:"stuck"`
}

// curable reports whether the curator may ever archive the skill. The file has the last word on
// whether it was learned, so a hand-written skill never inherits that from one that had its path.
func (l *Library) curable(skill Skill) bool {
	return skill.Learned && skill.Scope == Project && !l.linked(skill)
}

// Curate archives the project's learned, unpinned skills whose score has fallen to the threshold, and
// starts the clock of each skill that has no record. It changes no score and deletes nothing.
func (l *Library) Curate(ctx context.Context, dryRun bool) (Curation, error) {
	if dryRun {
		return l.pass(ctx, true)
	}
	held, err := l.lock(ctx)
	if err != nil {
		return Curation{}, err
	}
	defer held.Release()
	return l.pass(ctx, false)
}

// CurateWeekly curates unless the last pass was less than a week ago. It leaves alone a project with
// no store, and a linked worktree, where the move would end up in some other work's branch.
func (l *Library) CurateWeekly(ctx context.Context) (Curation, error) {
	if l.project == nil || l.project.Main != l.Root {
		return Curation{}, nil
	}
	if due, err := l.passDue(ctx); !due {
		return Curation{}, err
	}
	held, err := l.lock(ctx)
	if err != nil {
		return Curation{}, err
	}
	defer held.Release()
	// Of several sessions that start at once, the first has made the pass by now.
	if due, err := l.passDue(ctx); !due {
		return Curation{}, err
	}
	return l.pass(ctx, false)
}

func (l *Library) passDue(ctx context.Context) (due bool, err error) {
	err = l.view(ctx, func(ledger ledger) error {
		passes, err := ledger.q.SkillCurationsThisWeek(ctx, ledger.now)
		due = err == nil && passes == 0
		return err
	})
	return due, err
}

// errRevived is a skill that was used or pinned during the pass.
var errRevived = errors.New("no longer due")

func stillSpent(entry Entry) error {
	if !entry.spent {
		return errRevived
	}
	return nil
}

func (l *Library) pass(ctx context.Context, dryRun bool) (Curation, error) {
	skills := Discover(l.Places).Skills
	curation := Curation{DryRun: dryRun, Checked: len(skills), Archived: []Move{}, Stuck: []store.Refusal{}}
	all, err := l.survey(ctx, skills, dryRun)
	if err != nil {
		return curation, err
	}
	for _, skill := range skills {
		entry := all.entry(skill)
		if !entry.spent || !l.curable(skill) {
			continue
		}
		move, err := Move{Name: skill.Name, From: skill.Path, To: archivePath(skill), Score: entry.Score}, l.archiveRefusal(skill)
		if err == nil && !dryRun {
			move, err = l.retire(ctx, skill, stillSpent)
		}
		if refused, ok := errors.AsType[*store.Refused](err); ok {
			curation.Stuck = append(curation.Stuck, refused.Reasons...)
		} else if err == nil {
			curation.Archived = append(curation.Archived, move)
		} else if !errors.Is(err, errRevived) {
			// The skills that did move must still be reported.
			curation.Stuck = append(curation.Stuck, store.Refusal{Code: "not-moved", Message: skill.Path + " stays: " + err.Error(), Fix: skill.Command("archive")})
		}
	}
	return curation, nil
}

// survey returns the records. Unless it is a dry run, it first notes the pass and tracks every skill.
func (l *Library) survey(ctx context.Context, skills []Skill, dryRun bool) (all records, err error) {
	read := func(ledger ledger) error {
		all, err = ledger.records("")
		return err
	}
	if dryRun || len(skills) == 0 {
		err = l.view(ctx, read)
		return all, err
	}
	err = l.update(ctx, func(ledger ledger) error {
		for _, skill := range skills {
			if err := ledger.track(skill); err != nil {
				return err
			}
		}
		if err := ledger.q.SkillCurationAdd(ctx, ledger.now); err != nil {
			return err
		}
		return read(ledger)
	})
	return all, err
}
