package kit

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"dotclaude/internal/sys/textfile"
)

// fileLimit is the size of the largest settings file, in bytes.
const fileLimit = 16 * textfile.MiB

// content is that of a file which may not exist.
type content struct {
	data   []byte
	exists bool
}

func readContent(path string) (content, error) {
	data, err := textfile.ReadBytes(path, fileLimit)
	switch {
	case !errors.Is(err, fs.ErrNotExist):
		return content{data: data, exists: true}, err
	case textfile.Exists(path):
		return content{}, fmt.Errorf("%s is a link to a file that does not exist; mend or delete it", path)
	}
	return content{}, nil
}

// digest is "" for no file.
func (c content) digest() string {
	if !c.exists {
		return ""
	}
	return digest(c.data)
}

func (c content) writeTo(path string) error {
	if c.exists {
		return textfile.Replace(path, c.data)
	}
	return os.Remove(path)
}

// change is that of one file.
type change struct {
	path          string
	before, after content
}

// apply makes all changes, or none.
func apply(changes []change) error {
	for i, c := range changes {
		err := c.after.writeTo(c.path)
		if err == nil {
			continue
		}
		for _, done := range slices.Backward(changes[:i]) {
			err = errors.Join(err, done.before.writeTo(done.path))
		}
		return err
	}
	return nil
}

// missingFolders returns those that the changes will make, relative to folder.
func missingFolders(folder string, changes []change) []string {
	var folders []string
	for _, c := range changes {
		for dir := filepath.Dir(c.path); !textfile.Exists(dir); dir = filepath.Dir(dir) {
			relative, _ := filepath.Rel(folder, dir) // both are absolute
			folders = append(folders, relative)
		}
	}
	return folders
}

// removeEmpty removes those of the folders, which are relative to folder, that have nothing in them.
func removeEmpty(folder string, folders []string) {
	var paths []string
	for _, name := range folders {
		paths = append(paths, filepath.Join(folder, name))
	}
	slices.Sort(paths)
	for _, path := range slices.Backward(paths) {
		_ = syscall.Rmdir(path) // fails for one that is in use, or is now a link
	}
}
