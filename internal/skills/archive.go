package skills

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"dotclaude/internal/host/claude/hostdir"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store/db"
)

// Move is a skill's folder going into the archive or out of it. Both paths are relative to the project.
type Move struct {
	Name string `json:"name"`
	From string `json:"from"`
	To   string `json:"to"`
	// Score is the skill's last one on the way in, and its first on the way out.
	Score float64 `json:"score"`
}

// Archive moves one of the project's skills into the archive, where no tool finds it.
func (l *Library) Archive(ctx context.Context, ref string) (Move, error) {
	held, err := l.lock(ctx)
	if err != nil {
		return Move{}, err
	}
	defer held.Release()
	skill, err := Find(l.Places, ref)
	if err != nil {
		return Move{}, err
	}
	if err := l.archiveRefusal(skill); err != nil {
		return Move{}, err
	}
	return l.retire(ctx, skill, func(entry Entry) error {
		if entry.Pinned {
			return refuse("pinned", skill.Name+" is pinned", skill.Command("unpin"))
		}
		return nil
	})
}

// linked reports whether moving the skill's folder would break a symlink, or take it from outside the project.
func (l *Library) linked(skill Skill) bool {
	_, inside := within(l.Root, hostdir.Resolve(skill.Dir))
	info, err := os.Lstat(skill.Dir)
	return !inside || err != nil || !info.IsDir()
}

func (l *Library) archiveRefusal(skill Skill) error {
	switch to := archivePath(skill); {
	case skill.Scope != Project:
		return refuse("not-in-project", skill.Path+" is a personal skill, which other projects may use", "move its folder yourself")
	case l.linked(skill):
		return refuse("not-in-project", skill.Path+" is reached through a symlink", "remove the link yourself")
	case textfile.Exists(filepath.Join(l.Root, to)):
		return refuse("archived", fmt.Sprintf("%s stays, because %s already exists", skill.Path, to), "rename or remove one of the two")
	}
	return nil
}

func archivePath(skill Skill) string { return path.Join(archiveShelf, skill.Folder()) }

// retire archives a skill unless gate objects to its record, which cannot change between the two.
func (l *Library) retire(ctx context.Context, skill Skill, gate func(Entry) error) (Move, error) {
	move := Move{Name: skill.Name, From: skill.Path, To: archivePath(skill)}
	err := l.shift(ctx, move, func(ledger ledger) error {
		if err := ledger.track(skill); err != nil {
			return err
		}
		entry, err := ledger.entry(skill)
		if err != nil {
			return err
		}
		if err := gate(entry); err != nil {
			return err
		}
		move.Score = entry.Score
		return ledger.q.SkillArchive(ctx, db.SkillArchiveParams{Path: skill.Path, Now: ledger.now})
	})
	return move, err
}

// shift changes the records and moves the folder, or does neither.
func (l *Library) shift(ctx context.Context, move Move, record func(ledger) error) error {
	from, to := filepath.Join(l.Root, move.From), filepath.Join(l.Root, move.To)
	moved := false
	err := l.update(ctx, func(ledger ledger) error {
		if err := record(ledger); err != nil {
			return err
		}
		err := os.MkdirAll(filepath.Dir(to), 0o755)
		if err == nil {
			err = os.Rename(from, to)
		}
		moved = err == nil
		return err
	})
	if err != nil && moved {
		return errors.Join(err, os.Rename(to, from))
	}
	return err
}

// Restore moves an archived skill back to where it was, and starts a new record for it.
func (l *Library) Restore(ctx context.Context, ref string) (Move, error) {
	held, err := l.lock(ctx)
	if err != nil {
		return Move{}, err
	}
	defer held.Release()
	skill, ok := DiscoverArchived(l.Places).lookup(ref)
	if !ok {
		return Move{}, refuse("unknown-skill", fmt.Sprintf("no archived skill is named %q", ref), "dotclaude skill list --archived")
	}
	move := Move{Name: skill.Name, From: skill.Path, Score: unrecorded().Score}
	if move.To, err = l.formerPath(ctx, skill.Folder()); err != nil {
		return Move{}, err
	}
	taken := ""
	if other, found := Discover(l.Places).lookup(skill.Name); found && other.Scope == Project {
		taken = other.Path
	} else if textfile.Exists(filepath.Join(l.Root, move.To)) {
		taken = move.To
	}
	if taken != "" {
		return Move{}, refuse("name-taken", fmt.Sprintf("the name %s is taken by %s", skill.Name, taken), "rename or remove one of the two")
	}
	skill.Path = move.To
	return move, l.shift(ctx, move, func(ledger ledger) error { return ledger.restart(skill) })
}

// formerPath returns where an archived folder came from. A clone that did not archive it takes Claude Code's shelf.
func (l *Library) formerPath(ctx context.Context, folder string) (string, error) {
	former := path.Join(hostShelf, folder)
	err := l.view(ctx, func(ledger ledger) error {
		paths, err := ledger.q.SkillArchivedPaths(ctx)
		for _, candidate := range paths {
			if path.Base(candidate) == folder {
				former = candidate
				break
			}
		}
		return err
	})
	return former, err
}
