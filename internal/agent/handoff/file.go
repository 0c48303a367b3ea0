// Package handoff carries work from a full conversation to a new one, through a Markdown file:
// where the file goes, when it is complete, and when a session should write one.
package handoff

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/textfile"
)

const (
	folderName = ".dotclaude/handoff"
	nameLayout = "handoff-20060102T150405Z.md"
	// takenName is the file that names the last handoff that a new conversation was pointed to.
	takenName = ".taken"
	// shelfLife is how long a handoff waits for a new conversation.
	shelfLife = 7 * 24 * time.Hour
)

// ErrNone says that a project has no handoff file.
var ErrNone = errors.New("no handoff file in " + folderName)

// Folder holds the handoffs of one working tree.
type Folder string

// Locate returns the folder for work in dir, which need not be in a repository. It creates nothing.
func Locate(dir string) Folder {
	if checkout, err := git.Locate(dir); err == nil {
		dir = checkout.Root
	}
	return Folder(filepath.Join(dir, folderName))
}

// NewPath returns the path for a handoff that is written now. No file has it.
func (f Folder) NewPath(now time.Time) string {
	for ; ; now = now.Add(time.Second) {
		if path := filepath.Join(string(f), now.UTC().Format(nameLayout)); !textfile.Exists(path) {
			return path
		}
	}
}

// Newest returns the handoff with the latest time in its name.
func (f Folder) Newest() (string, error) {
	entries, err := os.ReadDir(string(f))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("list the handoffs: %w", err)
	}
	for _, entry := range slices.Backward(entries) {
		if _, ok := writtenAt(entry.Name()); ok && !entry.IsDir() {
			return filepath.Join(string(f), entry.Name()), nil
		}
	}
	return "", ErrNone
}

func writtenAt(path string) (time.Time, bool) {
	at, err := time.Parse(nameLayout, filepath.Base(path))
	return at, err == nil && at.Format(nameLayout) == filepath.Base(path)
}

// Take returns the newest handoff if it is recent and complete, and only to the first conversation that asks.
func (f Folder) Take(now time.Time) (path string, err error) {
	if path, err = f.Newest(); errors.Is(err, ErrNone) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	at, _ := writtenAt(path)
	taken, _ := os.ReadFile(filepath.Join(string(f), takenName)) // no mark, none taken
	if string(taken) == filepath.Base(path) || now.Sub(at).Abs() > shelfLife || !complete(path) {
		return "", nil
	}
	return path, errors.Join(f.hide(), textfile.Replace(filepath.Join(string(f), takenName), []byte(filepath.Base(path))))
}

// hide keeps the folder out of git, also in a project that has no other use for .dotclaude/.
func (f Folder) hide() error {
	ignore := filepath.Join(string(f), ".gitignore")
	if !textfile.Exists(string(f)) || textfile.Exists(ignore) {
		return nil
	}
	return textfile.Replace(ignore, []byte("*\n"))
}
