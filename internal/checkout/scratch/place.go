package scratch

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
)

// Folders returns the folders that have a scratch checkout of the repository. There is one for each TMPDIR that was
// used: a sandbox has its own.
func Folders(p *project.Project) []string {
	return lists.Filter(recorded(p), func(root string) bool {
		// A copy of the project has the original's record.
		return filepath.Base(root) == rootName(p) && isOwnFolder(root)
	})
}

func recordFile(p *project.Project) string { return p.Private("scratch-folders") }

func recorded(p *project.Project) []string {
	record, _ := os.ReadFile(recordFile(p)) // there is none before the first use
	return strings.Split(string(record), "\n")
}

// rootName differs between users, between repositories, and between a project and its copy.
func rootName(p *project.Project) string {
	digest := sha256.Sum256(fmt.Appendf(nil, "%d %s", os.Getuid(), p.Here.CommonDir))
	return fmt.Sprintf("dotclaude-scratch-%x", digest[:8])
}

// claimRoot makes or finds the private folder, and records where it is.
func claimRoot(p *project.Project, home string) (string, error) {
	parent, err := parentFolder(p, home)
	if err != nil {
		return "", err
	}
	root := filepath.Join(parent, rootName(p))
	if err := os.Mkdir(root, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", fmt.Errorf("make the scratch checkout, whose place TMPDIR sets: %w", err)
	}
	// In a shared /tmp, anyone may have taken the name first.
	if !isOwnFolder(root) {
		return "", fmt.Errorf("%s is the place of the scratch checkout, but is no folder of yours; "+
			"remove it, or set TMPDIR to another folder", root)
	}
	if err := os.Chmod(root, 0o700); err != nil {
		return "", err
	}
	folders := Folders(p)
	if slices.Contains(folders, root) {
		return root, nil
	}
	return root, textfile.Replace(recordFile(p), []byte(strings.Join(append(folders, root), "\n")+"\n"))
}

// parentFolder chooses a folder outside the checkouts: inside one, build tools would find its files and pass falsely.
func parentFolder(p *project.Project, home string) (string, error) {
	choices := []string{"/tmp"}
	if temp := p.Getenv("TMPDIR"); temp != "" {
		choices = []string{temp, filepath.Join(p.Getenv("HOME"), ".cache"), "/tmp"}
	}
	for _, choice := range choices {
		dir, err := filepath.EvalSymlinks(choice)
		if err != nil || !filepath.IsAbs(dir) {
			continue
		}
		contains := func(checkout string) bool { return textfile.IsWithin(dir, checkout) }
		if !slices.ContainsFunc([]string{home, p.Main, p.Here.Root}, contains) {
			return dir, nil
		}
	}
	return "", errors.New("the scratch checkout has no place; set TMPDIR to a folder outside the project")
}

// isFolder reports whether a path is a folder, and no link to one.
func isFolder(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}

func isOwnFolder(path string) bool {
	info, err := os.Lstat(path)
	if err != nil || !info.IsDir() {
		return false
	}
	stat, known := info.Sys().(*syscall.Stat_t)
	return known && int(stat.Uid) == os.Getuid()
}
