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

// replacedLabel ends the name of a backup that a restore made. Such a backup is never restored by default,
// or a second restore would undo the first.
const replacedLabel = "replaced"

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
	for _, path := range slices.Backward(List(p)) {
		if !strings.HasSuffix(path, "-"+replacedLabel+".db") {
			return path, nil
		}
	}
	const fix = "name a file, or rebuild the store with `dotclaude restore --from-files`"
	return "", fmt.Errorf("there is no backup in %s; %s", p.Backups(), fix)
}

// Restore replaces the store with a backup. It first saves the store that it replaces, and returns where.
// That is "" if there was no store.
func Restore(ctx context.Context, p *project.Project, from string) (saved string, err error) {
	if err := checkBackup(ctx, from); err != nil {
		return "", err
	}
	for _, note := range []string{p.JournalNote(), p.ImportNote()} {
		_ = os.Remove(note) // there may be none
	}
	saved = store.BackupPath(p.Backups(), p.Now(), replacedLabel)

	s, err := p.Open(ctx, project.Access{Write: true})
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", createFrom(ctx, p, from)
	case errors.Is(err, store.ErrCorrupt):
		return replaceCorrupt(ctx, p, from, saved)
	case err != nil:
		return "", err
	}
	err = restoreInPlace(ctx, s, from, saved)
	if errors.Is(err, store.ErrCorrupt) {
		return replaceCorrupt(ctx, p, from, saved)
	}
	return saved, err
}

func checkBackup(ctx context.Context, path string) error {
	err := store.CheckBackup(ctx, path)
	if errors.Is(err, store.ErrCorrupt) {
		const fix = "`dotclaude restore --list` shows the backups"
		return fmt.Errorf("%s is corrupt or no dotclaude store, so nothing was restored; %s", path, fix)
	}
	if err != nil {
		return fmt.Errorf("nothing was restored: %w", err)
	}
	return nil
}

// restoreInPlace copies an open store to saveAs, fills it from the backup, and closes it.
func restoreInPlace(ctx context.Context, s *store.Store, from, saveAs string) (err error) {
	defer func() { err = errors.Join(err, s.Close()) }()
	if err := s.Check(ctx); err != nil {
		return err
	}
	if err := s.Backup(ctx, saveAs); err != nil {
		return err
	}
	return s.Restore(ctx, from)
}

// replaceCorrupt moves a corrupt store to saveAs, and creates a new one from the backup.
func replaceCorrupt(ctx context.Context, p *project.Project, from, saveAs string) (saved string, err error) {
	if err := moveFiles(p.Path(project.StoreFile), saveAs); err != nil {
		return "", fmt.Errorf("save the corrupt store: %w", err)
	}
	return saveAs, createFrom(ctx, p, from)
}

// createFrom gives a project that has no store one with the content of the backup.
func createFrom(ctx context.Context, p *project.Project, from string) error {
	fill := func(s *store.Store) error { return s.Restore(ctx, from) }
	s, err := p.OpenOrCreate(ctx, project.Access{Write: true}, fill)
	if err != nil {
		return err
	}
	return s.Close()
}

// moveFiles copies the bytes of a store that SQLite cannot read, and of its write-ahead log. It then removes the store.
func moveFiles(path, to string) error {
	for _, suffix := range []string{"-wal", ""} {
		data, err := os.ReadFile(path + suffix)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err != nil {
			return err
		}
		if err := textfile.Replace(to+suffix, data); err != nil {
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

// Restored is what replaced the store.
type Restored struct {
	From string `json:"restored"`
	// Saved is the copy of the store that was replaced, if there was one.
	Saved string `json:"saved,omitempty"`
}

// RestoreOrNewest restores the file, or for "" the newest backup.
func RestoreOrNewest(ctx context.Context, p *project.Project, file string) (Restored, error) {
	if file == "" {
		newest, err := Newest(p)
		if err != nil {
			return Restored{}, err
		}
		file = newest
	}
	saved, err := Restore(ctx, p, file)
	return Restored{From: file, Saved: saved}, err
}
