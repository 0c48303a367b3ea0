package skills

import (
	"context"
	"errors"
	"time"

	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

const week = 7 * 24 * time.Hour

// Curation is what the curator did, or with DryRun would do.
type Curation struct {
	DryRun   bool         `json:"dry_run"`
	Checked  int          `json:"checked"`
	Archived []Relocation `json:"archived"`
	// Stuck says why a skill that is due could not be archived.
	Stuck []store.Refusal `json:"stuck"`
}

// isCurated reports whether the curator may ever archive the skill. Whether it was learned is read from its file
// and not from its record, which a hand-written skill may have inherited from a learned one that had its path.
func (l *Library) isCurated(skill Skill) bool {
	return skill.Learned && skill.Scope == Project && !l.isLinked(skill)
}

// Curate archives the project's learned, unpinned skills whose score has fallen to the threshold, and
// starts a record for each skill that has none. It changes no score and deletes nothing.
func (l *Library) Curate(ctx context.Context, dryRun bool) (Curation, error) {
	if dryRun {
		return l.curate(ctx, true)
	}
	lock, err := l.lock(ctx)
	if err != nil {
		return Curation{}, err
	}
	defer lock.Release()
	return l.curate(ctx, false)
}

// CurateWeekly curates unless that was last done less than a week ago. It leaves alone a project with
// no store, and a linked worktree, where the moved folder would end up in some other work's branch.
func (l *Library) CurateWeekly(ctx context.Context) (Curation, error) {
	if l.project == nil || l.project.Main != l.Root {
		return Curation{}, nil
	}
	due, err := l.curationDue(ctx)
	if err != nil || !due {
		return Curation{}, err
	}
	lock, err := l.lock(ctx)
	if err != nil {
		return Curation{}, err
	}
	defer lock.Release()
	// Of several sessions that start at once, the first has curated by now.
	due, err = l.curationDue(ctx)
	if err != nil || !due {
		return Curation{}, err
	}
	return l.curate(ctx, false)
}

func (l *Library) curationDue(ctx context.Context) (bool, error) {
	due := false
	err := l.read(ctx, func(s *store.Store) error {
		curated, err := s.CuratedWithin(ctx, week)
		if err != nil {
			return err
		}
		due = !curated
		return nil
	})
	return due, err
}

func (l *Library) curate(ctx context.Context, dryRun bool) (Curation, error) {
	skills := Discover(l.Places).Skills
	curation := Curation{DryRun: dryRun, Checked: len(skills), Archived: []Relocation{}, Stuck: []store.Refusal{}}
	if len(skills) == 0 {
		return curation, nil
	}
	records, err := l.beginCuration(ctx, skills, dryRun)
	if err != nil {
		return curation, err
	}
	for _, skill := range skills {
		record := records[skill.Path]
		if !record.Stale || !l.isCurated(skill) {
			continue
		}
		relocation, err := l.archiveStale(ctx, skill, record, dryRun)
		if errors.Is(err, errNotStale) {
			continue
		}
		if err != nil { // the skills that did move must still be reported
			curation.Stuck = append(curation.Stuck, stuckReasons(skill, err)...)
			continue
		}
		curation.Archived = append(curation.Archived, relocation)
	}
	return curation, nil
}

// beginCuration returns the records by path. Unless it is a dry run, it first records the curation.
func (l *Library) beginCuration(
	ctx context.Context, skills []Skill, dryRun bool,
) (map[string]store.SkillRecord, error) {
	if dryRun {
		return l.records(ctx)
	}
	s, err := l.openToWrite(ctx)
	if err != nil {
		return nil, err
	}
	defer s.Close()
	return s.BeginCuration(ctx, lists.Map(skills, Skill.stored))
}

// errNotStale is a skill that was used or pinned after the curator read its record.
var errNotStale = errors.New("no longer due")

func (l *Library) archiveStale(
	ctx context.Context, skill Skill, record store.SkillRecord, dryRun bool,
) (Relocation, error) {
	if err := l.checkArchivable(skill); err != nil {
		return Relocation{}, err
	}
	if dryRun {
		return Relocation{Name: skill.Name, From: skill.Path, To: archivePath(skill), Score: record.Score}, nil
	}
	return l.archiveIf(ctx, skill, func(current store.SkillRecord) error {
		if !current.Stale {
			return errNotStale
		}
		return nil
	})
}

func stuckReasons(skill Skill, err error) []store.Refusal {
	if refused, ok := errors.AsType[*store.Refused](err); ok {
		return refused.Reasons
	}
	return []store.Refusal{CodeNotMoved.Refusal(skill.Path+" stays: "+err.Error(), skill.Command("archive"))}
}
