package git

import (
	"context"
	"encoding/hex"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
	"golang.org/x/text/unicode/norm"

	"dotclaude/internal/sys/textfile"
)

// SurelyClean reports, without `git status`, that the checkout has nothing staged, no edit below the paths in edited
// and no untracked file below those in untracked. An empty list stands for the whole checkout.
//
// It reads no setting and no ignore rule, so false only means that git has to be asked. It is always false for a Git
// that is not [Git.Advisory].
func (g Git) SurelyClean(ctx context.Context, edited, untracked []string) bool {
	if g.cache == nil {
		return false
	}
	checkout, err := g.Checkout()
	if err != nil || checkout.Root != g.Dir {
		return false
	}
	head, known := checkout.readHead()
	if !known {
		return false
	}
	index, known := readIndexFile(filepath.Join(checkout.GitDir, "index"), len(head.Commit)/2)
	if !known || !index.tracksAll(g.Dir, scopeOf(untracked)) || !index.unedited(g.Dir, scopeOf(edited)) {
		return false
	}
	tree, err := g.cachedOutput(ctx, "rev-parse", head.Commit+"^{tree}")
	return err == nil && tree == index.tree+"\n"
}

// scope is some files and folders of a checkout. Each is composed (NFC) and ends in a slash. The whole checkout is "".
type scope []string

func scopeOf(paths []string) scope {
	var s scope
	for _, name := range paths {
		s = append(s, norm.NFC.String(path.Clean(name))+"/")
	}
	if len(s) == 0 || slices.Contains(s, "./") {
		return scope{""}
	}
	return s
}

// has reports whether a path is one of the scope's, or lies in one.
func (s scope) has(name string) bool {
	name = norm.NFC.String(name) + "/"
	return slices.ContainsFunc(s, func(own string) bool { return strings.HasPrefix(name, own) })
}

// liesIn reports whether one of the scope's paths is in the folder.
func (s scope) liesIn(folder string) bool {
	folder = norm.NFC.String(folder) + "/"
	return slices.ContainsFunc(s, func(own string) bool { return strings.HasPrefix(own, folder) })
}

// tracksAll reports whether the index has every file in the scope.
func (index indexFile) tracksAll(root string, s scope) bool {
	byPath := func(file indexedFile, name string) int { return strings.Compare(file.path, name) }
	err := filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || file == root {
			return err
		}
		name := strings.TrimPrefix(file, root+"/")
		matters := name != ".git" && (s.has(name) || s.liesIn(name))
		_, tracked := slices.BinarySearchFunc(index.files, name, byPath)
		switch {
		case entry.IsDir() && !matters:
			return fs.SkipDir
		case !entry.IsDir() && matters && !tracked:
			return fs.ErrExist
		}
		return nil
	})
	return err == nil
}

// unedited reports whether each tracked file in the scope is as git last saw it.
func (index indexFile) unedited(root string, s scope) bool {
	folders := map[string]bool{".": true}
	var stat unix.Stat_t
	for _, file := range index.files {
		if !s.has(file.path) {
			continue
		}
		// To git, a file whose folder has become a symlink is deleted.
		for folder := path.Dir(file.path); !folders[folder]; folder = path.Dir(folder) {
			if unix.Lstat(filepath.Join(root, folder), &stat) != nil || stat.Mode&unix.S_IFMT != unix.S_IFDIR {
				return false
			}
			folders[folder] = true
		}
		if unix.Lstat(filepath.Join(root, file.path), &stat) != nil || statOf(&stat) != file.stat {
			return false
		}
		if !file.hasMode(uint32(stat.Mode)) { //nolint:unconvert // it has 16 bits on macOS
			return false
		}
		// An edit in the moment in which git looked leaves the times as they were. git then compares the text, too.
		if int64(file.stat.modified) >= index.written && !file.hasItsText(root) {
			return false
		}
	}
	return true
}

// hasMode reports whether git would record a file's mode as the one in the index.
func (f indexedFile) hasMode(mode uint32) bool {
	const kindAndExecutable = unix.S_IFMT | unix.S_IXUSR
	if f.mode == unix.S_IFLNK {
		return mode&unix.S_IFMT == unix.S_IFLNK
	}
	return mode&kindAndExecutable == f.mode&kindAndExecutable
}

// hasItsText reports whether a small regular file has the very bytes of its blob.
func (f indexedFile) hasItsText(root string) bool {
	const maxSize = 1 << 20
	if f.mode == unix.S_IFLNK || f.stat.size > maxSize {
		return false
	}
	text, err := textfile.ReadFile(filepath.Join(root, f.path))
	return err == nil && IsBlob(text, hex.EncodeToString(f.blob))
}
