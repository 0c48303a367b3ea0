package skills

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"dotclaude/internal/project/hidden"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// Relocation is a skill's folder going into the archive or out of it. Both paths are relative to the project.
type Relocation struct {
	Name string `json:"name"`
	From string `json:"from"`
	To   string `json:"to"`
	// Score is the skill's last one on the way in, and its first on the way out.
	Score float64 `json:"score"`
}

// Archive moves one of the project's skills into the archive, where no tool finds it.
func (l *Library) Archive(ctx context.Context, ref string) (Relocation, error) {
	lock, err := l.lock(ctx)
	if err != nil {
		return Relocation{}, err
	}
	defer lock.Release()
	skill, err := Find(l.Places, ref)
	if err != nil {
		return Relocation{}, err
	}
	if err := l.checkArchivable(skill); err != nil {
		return Relocation{}, err
	}
	return l.archiveIf(ctx, skill, func(record store.SkillRecord) error {
		if record.Pinned {
			return CodePinned.Refuse(skill.Name+" is pinned", skill.Command("unpin"))
		}
		return nil
	})
}

// isLinked reports whether moving the skill's folder would break a symlink, or take it from outside the project.
func (l *Library) isLinked(skill Skill) bool {
	_, inside := within(l.Root, textfile.RealPath(skill.Dir))
	if !inside {
		return true
	}
	info, err := os.Lstat(skill.Dir)
	return err != nil || !info.IsDir()
}

// checkArchivable refuses a skill whose folder must not or cannot go to the archive.
func (l *Library) checkArchivable(skill Skill) error {
	to := archivePath(skill)
	switch {
	case skill.Scope != Project:
		return CodeNotInProject.Refuse(skill.Path+" is a personal skill, which other projects may use",
			"move its folder yourself")
	case l.isLinked(skill):
		return CodeNotInProject.Refuse(skill.Path+" is reached through a symlink", "remove the link yourself")
	case textfile.Exists(filepath.Join(l.Root, to)):
		return CodeArchived.Refuse(fmt.Sprintf("%s stays, because %s already exists", skill.Path, to),
			"rename or remove one of the two")
	}
	return nil
}

func archivePath(skill Skill) string { return path.Join(archiveDir, skill.Folder()) }

// archiveIf archives a skill unless check returns an error for its record, which cannot change between the two.
func (l *Library) archiveIf(ctx context.Context, skill Skill, check func(store.SkillRecord) error) (Relocation, error) {
	relocation := Relocation{Name: skill.Name, From: skill.Path, To: archivePath(skill)}
	err := l.relocate(ctx, relocation, func(tx *store.SkillTx) error {
		record, err := tx.Archive(ctx, skill.stored())
		if err != nil {
			return err
		}
		relocation.Score = record.Score
		return check(record)
	})
	if err == nil {
		l.warnIfIgnored(ctx)
	}
	return relocation, err
}

// warnIfIgnored says so if git would see an archived skill go, and not where it went.
func (l *Library) warnIfIgnored(ctx context.Context) {
	reasons, _ := hidden.Ignored(ctx, l.Root) // the skill has moved, whatever git answers
	for _, reason := range reasons {
		l.options.Warn(reason.Message + "; run: " + reason.Fix)
	}
}

// relocate changes the records and moves the folder, or does neither.
func (l *Library) relocate(ctx context.Context, relocation Relocation, record func(*store.SkillTx) error) error {
	from := filepath.Join(l.Root, relocation.From)
	to := filepath.Join(l.Root, relocation.To)
	if err := hidden.CheckWhole(ctx, l.Root); err != nil {
		return err
	}
	moved := false
	err := l.update(ctx, func(tx *store.SkillTx) error {
		if err := record(tx); err != nil {
			return err
		}
		if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
			return err
		}
		if err := os.Rename(from, to); err != nil {
			return err
		}
		moved = true
		return nil
	})
	if err != nil && moved { // the commit failed
		undoErr := os.Rename(to, from)
		return errors.Join(err, undoErr)
	}
	return err
}

// Restore moves an archived skill back to where it was, and starts a new record for it.
func (l *Library) Restore(ctx context.Context, ref string) (Relocation, error) {
	lock, err := l.lock(ctx)
	if err != nil {
		return Relocation{}, err
	}
	defer lock.Release()
	if err := hidden.CheckWhole(ctx, l.Root); err != nil {
		return Relocation{}, err
	}
	skill, ok := DiscoverArchived(l.Places).lookup(ref)
	if !ok {
		return Relocation{}, CodeUnknownSkill.Refuse(fmt.Sprintf("no archived skill is named %q", ref),
			"name one that `dotclaude skill list --archived` shows")
	}
	to, err := l.formerPath(ctx, skill.Folder())
	if err != nil {
		return Relocation{}, err
	}
	if err := l.checkRestorable(skill.Name, to); err != nil {
		return Relocation{}, err
	}
	relocation := Relocation{Name: skill.Name, From: skill.Path, To: to, Score: initialRecord().Score}
	skill.Path = to
	err = l.relocate(ctx, relocation, func(tx *store.SkillTx) error { return tx.Reset(ctx, skill.stored()) })
	return relocation, err
}

// checkRestorable refuses a name that a skill of the project has, and a path at which something exists.
func (l *Library) checkRestorable(name, to string) error {
	takenBy := func(other string) error {
		return CodeNameTaken.Refuse(fmt.Sprintf("the name %s is taken by %s", name, other),
			"rename or remove one of the two")
	}
	if other, ok := Discover(l.Places).lookup(name); ok && other.Scope == Project {
		return takenBy(other.Path)
	}
	if textfile.Exists(filepath.Join(l.Root, to)) {
		return takenBy(to)
	}
	return nil
}

// formerPath returns where an archived folder came from. In a clone that did not archive it, that is taken to be
// the folder that Claude Code reads.
func (l *Library) formerPath(ctx context.Context, folder string) (string, error) {
	var paths []string
	err := l.read(ctx, func(s *store.Store) (err error) {
		paths, err = s.ArchivedSkills(ctx)
		return err
	})
	if err != nil {
		return "", err
	}
	for _, former := range paths {
		if path.Base(former) == folder {
			return former, nil
		}
	}
	return path.Join(hostSkillsDir, folder), nil
}
