package kit

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// recordFile is in the host's folder.
const recordFile = "dotclaude-install.json"

// record is what the installs have written, so that a later one changes that and nothing else.
// Its paths are relative to the host's folder.
type record struct {
	Program string `json:"program"`
	// Files has the digest of each whole file.
	Files   map[string]string `json:"files"`
	Entries []Entry           `json:"entries"`
	// Origins is by settings file.
	Origins map[string]*origin `json:"origins"`
	// Folders are those that were made.
	Folders []string `json:"folders"`
}

// origin is what a settings file was like, as far as taking the entries out does not bring that back.
type origin struct {
	// Absent says that there was no file. Blank has the bytes of one that had no JSON yet.
	Absent bool    `json:"absent,omitempty"`
	Blank  *[]byte `json:"blank,omitempty"`
	// Containers are the objects and lists that were missing or empty, outermost first.
	Containers []container `json:"containers,omitempty"`
}

type container struct {
	Path []string `json:"path"`
	// Was is its text, or "" if it was missing.
	Was string `json:"was,omitempty"`
}

func newRecord() record { return record{Files: map[string]string{}, Origins: map[string]*origin{}} }

func readRecord(folder string) (r record, found bool, err error) {
	path := filepath.Join(folder, recordFile)
	r = newRecord()
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return r, false, nil
	}
	if err != nil {
		return r, false, err
	}
	err = json.Unmarshal(data, &r)
	if err == nil {
		err = r.check()
	}
	if err != nil {
		return r, true, fmt.Errorf("%s is damaged: %w; delete it, and install again", path, err)
	}
	return r, true, nil
}

func (r record) check() error {
	for name := range r.Files {
		if !filepath.IsLocal(name) {
			return fmt.Errorf("%q is not in that folder", name)
		}
	}
	for _, entry := range r.Entries {
		if !filepath.IsLocal(entry.File) || len(entry.Path) == 0 {
			return fmt.Errorf("an entry for %q has no place in that folder", entry.File)
		}
	}
	return nil
}

func (r record) bytes() []byte {
	data, _ := json.MarshalIndent(r, "", "  ") // it has only text, numbers, lists and maps
	return append(data, '\n')
}

func digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }
