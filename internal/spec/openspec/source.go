package openspec

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"dotclaude/internal/spec/ident"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/textfile"
)

// source is OpenSpec's folder. Its files are named by slash-separated paths, relative to it.
type source struct{ dir string }

// list names the files and the folders at any depth. A link counts as a file.
func (s source) list() (files, folders []string, err error) {
	ignored := []string{".DS_Store", ".gitkeep", "Thumbs.db"}
	err = fs.WalkDir(os.DirFS(s.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir():
			folders = append(folders, name)
		case !slices.Contains(ignored, entry.Name()):
			files = append(files, name)
		}
		return nil
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, nil, err
	}
	return files, folders, nil
}

// isHidden reports whether a part of the path starts with a dot.
func isHidden(name string) bool { return strings.Contains("/"+name, "/.") }

// readBytes reads a regular file. A link could lead anywhere, so it is not followed.
func (s source) readBytes(file string) ([]byte, error) {
	fullPath := filepath.Join(s.dir, file)
	if info, err := os.Lstat(fullPath); err == nil && !info.Mode().IsRegular() {
		return nil, &textfile.Fault{File: file, Line: 1, Cause: "is a link, or no regular file"}
	}
	data, err := textfile.ReadBytes(fullPath, specfile.MaxFileSize)
	fault := textfile.AsFault(err)
	if fault != nil {
		fault.File = file
	}
	return data, err
}

func (s source) readText(file string) (string, error) {
	data, err := s.readBytes(file)
	if err != nil {
		return "", err
	}
	return textfile.Decode(file, data)
}

// capabilityOf returns the capability of a file below a specs/ folder, if it is a spec.
func capabilityOf(specs, file string) (string, bool) {
	folder, inside := strings.CutPrefix(path.Dir(file), specs+"/")
	return slug(folder), inside && !isHidden(folder) && path.Base(file) == "spec.md"
}

// changeFolderOf returns changes/<name> or changes/archive/<name>, for a file that lies below one of them.
func changeFolderOf(file string) (string, bool) {
	parent := "changes/"
	if isArchived(file) {
		parent = "changes/archive/"
	}
	rest, inParent := strings.CutPrefix(file, parent)
	name, _, inFolder := strings.Cut(rest, "/")
	return parent + name, inParent && inFolder && !isHidden(name)
}

func isArchived(name string) bool { return strings.HasPrefix(name, "changes/archive/") }

// slug turns a name into an id. If that leaves no valid id, or drops letters beyond ASCII, a digest is added.
func slug(name string) string {
	if ident.Valid(name) {
		return name
	}
	isSeparator := func(r rune) bool { return !ident.Valid("a" + string(r)) }
	id := strings.Join(strings.FieldsFunc(name, isSeparator), "-")
	id = strings.TrimLeft(fmt.Sprintf("%.80s", id), "._-")
	beyondASCII := strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII })
	if ident.Valid(id) && !beyondASCII {
		return id
	}
	digest := specfile.Digest(name)[:6]
	if id == "" {
		return digest
	}
	return id + "-" + digest
}
