package project

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// Access says how a store is opened. The zero value reads.
type Access struct {
	Write bool
	// Wait, if set, replaces the usual wait for a store that some other program has locked. A caller that sets it, such
	// as a hook, has little time, so an older store is not upgraded for it.
	Wait time.Duration
}

// Options returns the options of the project's store.
func (p *Project) Options(access Access) store.Options {
	options := store.Options{
		Write:    access.Write,
		Wait:     access.Wait,
		Queue:    p.Private("write.lock"),
		Now:      p.Now,
		Actor:    p.Actor(),
		Present:  p.Active,
		Reverted: func() []string { return slices.Collect(maps.Keys(p.Reverts())) },
		Shared:   func(change store.Change) []string { return p.Shared(change).Paths() },
	}
	if access.Wait == 0 {
		options.Backups = p.Backups()
	}
	return options
}

// Open opens the store if there is one. It creates nothing; with no store the error is fs.ErrNotExist.
func (p *Project) Open(ctx context.Context, access Access) (*store.Store, error) {
	return store.Open(ctx, p.Path(StoreFile), p.Options(access))
}

// OpenOrCreate opens the store, and first creates it with what fill puts in if there is none.
// Of many callers at once, one creates it. No tracked file is written.
func (p *Project) OpenOrCreate(
	ctx context.Context, access Access, fill func(*store.Store) error,
) (*store.Store, error) {
	s, err := p.Open(ctx, access)
	if !errors.Is(err, fs.ErrNotExist) {
		return s, err
	}
	if err := p.create(ctx, fill); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	return p.Open(ctx, access)
}

func (p *Project) create(ctx context.Context, fill func(*store.Store) error) error {
	createLock, err := p.Lock(ctx, "create", nil)
	if err != nil {
		return err
	}
	defer createLock.Release()

	if p.Here.Primary() == "" || filepath.Base(p.Here.CommonDir) != ".git" {
		if err := p.chooseMain(); err != nil {
			return err
		}
	}
	// A branch without our .gitignore would otherwise stage or clean the store.
	var patterns []string
	for _, name := range localPatterns() {
		patterns = append(patterns, "/"+Dir+"/"+name)
	}
	if err := p.Here.Exclude(patterns...); err != nil {
		return fmt.Errorf("have git ignore the store: %w", err)
	}
	if err := os.MkdirAll(p.Path(Dir), 0o777); err != nil {
		return fmt.Errorf("make the store's folder: %w", err)
	}
	return store.Create(ctx, p.Path(StoreFile), p.Options(Access{Write: true}), fill)
}

// chooseMain makes this the main checkout, unless another became it while this one waited for the lock.
func (p *Project) chooseMain() error {
	if chosen := p.chosenMain(); chosen != "" {
		p.Main = chosen
		return nil
	}
	relative, err := filepath.Rel(p.Here.CommonDir, p.Main)
	if err != nil {
		return err
	}
	return textfile.Replace(p.mainPointer(), []byte(relative+"\n"))
}

// localPatterns match what belongs to one clone, below Dir. The last is what a kill can leave of a file that was being
// replaced.
func localPatterns() []string {
	return []string{"store.db*", "search.db*", "handoff/", "rate-limits.jsonl", "**/.*.tmp"}
}

// WriteGitFiles gives .dotclaude/ in a checkout its .gitignore and .gitattributes, where they are missing.
// A folder that has no .gitignore yet is new, and also gets the files that turn formatters off.
func WriteGitFiles(root string) error {
	if !textfile.Exists(filepath.Join(root, Dir, ".gitignore")) {
		if err := writeFormatterFiles(root); err != nil {
			return err
		}
	}
	ignore := "# These belong to one clone.\n"
	for _, name := range localPatterns() {
		ignore += "/" + name + "\n"
	}
	const attributes = "# Journals only grow, so a merge keeps the lines of both sides.\n" +
		"spec/journal/*.jsonl merge=union text eol=lf\n"
	for name, text := range map[string]string{".gitignore": ignore, ".gitattributes": attributes} {
		path := filepath.Join(root, Dir, name)
		if textfile.Exists(path) {
			continue
		}
		if err := textfile.Replace(path, []byte(text)); err != nil {
			return err
		}
	}
	return nil
}
