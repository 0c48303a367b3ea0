// Package backup saves a project's store and puts a saved one back.
package backup

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// replaced labels what a restore saved. That is never restored by default, or restoring twice would undo itself.
const replaced = "replaced"

// Save copies the store to path, or into the project's backups if that is empty, and returns where it went.
func Save(ctx context.Context, p *project.Project, s *store.Store, path string) (string, error) {
	if path == "" {
		path = store.BackupPath(p.Backups(), p.Now(), "manual")
	}
	return path, s.Backup(ctx, path)
}

// List returns the project's backups, oldest first.
func List(p *project.Project) []string {
	entries, _ := os.ReadDir(p.Backups()) // no folder, no backups
	paths := []string{}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), "store-") && strings.HasSuffix(entry.Name(), ".db") {
			paths = append(paths, filepath.Join(p.Backups(), entry.Name()))
		}
	}
	return paths
}

// Newest returns the backup that a restore takes by default.
func Newest(p *project.Project) (string, error) {
	paths := slices.DeleteFunc(List(p), func(path string) bool { return strings.HasSuffix(path, "-"+replaced+".db") })
	if len(paths) == 0 {
		return "", fmt.Errorf("there is no backup in %s; name a file, or rebuild the store with `dotclaude restore --from-files`", p.Backups())
	}
	return paths[len(paths)-1], nil
}

// Restore replaces the store with a backup. It first saves what it replaces, and returns where, or "" if there was no store.
func Restore(ctx context.Context, p *project.Project, from string) (saved string, err error) {
	if err := store.CheckBackup(ctx, from); errors.Is(err, store.ErrCorrupt) {
		return "", fmt.Errorf("%s is corrupt or no dotclaude store, so nothing was restored; `dotclaude restore --list` shows the backups", from)
	} else if err != nil {
		return "", fmt.Errorf("nothing was restored: %w", err)
	}
	_ = os.Remove(p.JournalNote()) // there may be none
	access := project.Access{Write: true}
	saved = store.BackupPath(p.Backups(), p.Now(), replaced)
	s, err := p.Open(ctx, access)
	if err == nil {
		if err = s.Check(ctx); err == nil {
			if err = s.Backup(ctx, saved); err == nil {
				err = s.Restore(ctx, from)
			}
		}
		if err = errors.Join(err, s.Close()); !errors.Is(err, store.ErrCorrupt) {
			return saved, err
		}
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		saved = ""
	case errors.Is(err, store.ErrCorrupt):
		if err := setAside(p.Path(project.StoreFile), saved); err != nil {
			return "", fmt.Errorf("save the corrupt store: %w", err)
		}
	default:
		return "", err
	}
	if s, err = p.OpenOrCreate(ctx, access, func(s *store.Store) error { return s.Restore(ctx, from) }); err != nil {
		return saved, err
	}
	return saved, s.Close()
}

// setAside keeps the bytes of a store that SQLite cannot copy, and removes it.
func setAside(path, to string) error {
	for _, suffix := range []string{"-wal", ""} {
		data, err := os.ReadFile(path + suffix)
		if err == nil {
			err = textfile.Replace(to+suffix, data)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return os.Remove(path)
}

// Rebuild is Restore from a store that fill makes.
func Rebuild(ctx context.Context, p *project.Project, fill func(*store.Store) error) (saved string, err error) {
	dir, err := os.MkdirTemp("", "dotclaude-rebuild-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	built := filepath.Join(dir, "store.db")
	if err := store.Create(ctx, built, p.Options(project.Access{}), fill); err != nil {
		return "", err
	}
	return Restore(ctx, p, built)
}
