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
	// maxAge is how long a handoff waits for a new conversation.
	maxAge = 7 * 24 * time.Hour
)

// ErrNone says that a project has no handoff file.
var ErrNone = errors.New("no handoff file in " + folderName)

// Folder contains the handoffs of one working tree.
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
	for {
		path := f.join(now.UTC().Format(nameLayout))
		if !textfile.Exists(path) {
			return path
		}
		now = now.Add(time.Second)
	}
}

func (f Folder) join(name string) string { return filepath.Join(string(f), name) }

// Newest returns the handoff with the latest time in its name.
func (f Folder) Newest() (string, error) {
	entries, err := os.ReadDir(string(f))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return "", fmt.Errorf("list the handoffs: %w", err)
	}
	for _, entry := range slices.Backward(entries) {
		if _, ok := writtenAt(entry.Name()); ok && !entry.IsDir() {
			return f.join(entry.Name()), nil
		}
	}
	return "", ErrNone
}

// writtenAt returns the time in the name of a handoff file. ok is false for any other name.
func writtenAt(path string) (at time.Time, ok bool) {
	at, err := time.Parse(nameLayout, filepath.Base(path))
	return at, err == nil && at.Format(nameLayout) == filepath.Base(path)
}

// Take returns the newest handoff if it is recent and complete, and only to the first conversation that asks.
func (f Folder) Take(now time.Time) (string, error) {
	path, err := f.Newest()
	if errors.Is(err, ErrNone) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	name := filepath.Base(path)
	at, _ := writtenAt(name)
	taken, _ := os.ReadFile(f.join(takenName)) // without that file, none was taken
	if string(taken) == name || now.Sub(at).Abs() > maxAge || !isComplete(path) {
		return "", nil
	}
	if err := textfile.Replace(f.join(takenName), []byte(name)); err != nil {
		return path, err
	}
	return path, f.ignoreInGit()
}

// ignoreInGit keeps the folder out of git, also in a project that has no other use for .dotclaude/.
func (f Folder) ignoreInGit() error {
	ignore := f.join(".gitignore")
	if !textfile.Exists(string(f)) || textfile.Exists(ignore) {
		return nil
	}
	return textfile.Replace(ignore, []byte("*\n"))
}
