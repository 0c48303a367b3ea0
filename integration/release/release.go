// Package release builds the released commits from git history, for the checks that compare this build with them.
package release

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"

	"dotclaude/internal/sys/git"
)

// ListFile names the released commits, relative to the root of the repository.
const ListFile = "integration/testdata/releases.txt"

// Build is a source tree in which `make build` has run.
type Build struct {
	// Name is what messages call it.
	Name string
	// Source is the absolute path of the tree.
	Source string
}

// Bin returns the folder of the build's commands.
func (b Build) Bin() string { return filepath.Join(b.Source, "bin") }

// Current returns the build of the working tree at root.
func Current(root string) Build { return Build{Name: "this build", Source: root} }

// Commits returns the released commits of the repository at root, oldest first. There is at least one.
func Commits(root string) ([]string, error) {
	text, err := os.ReadFile(filepath.Join(root, ListFile))
	if err != nil {
		return nil, err
	}
	fullID := regexp.MustCompile(`^[0-9a-f]{40}$`)
	var commits []string
	for line := range strings.Lines(string(text)) {
		line = strings.TrimSpace(line)
		if line == "" || strings.HasPrefix(line, "#") {
			continue
		}
		if !fullID.MatchString(line) {
			return nil, fmt.Errorf("%s: %q is not a full commit id", ListFile, line)
		}
		commits = append(commits, line)
	}
	if len(commits) == 0 {
		return nil, fmt.Errorf("%s names no commit", ListFile)
	}
	return commits, nil
}

// Make builds a commit of the repository at root, an absolute path, with that commit's own Makefile.
// The source is extracted under .cache/ once. The build runs each time, so that it has the present Go toolchain.
func Make(root, commit string) (Build, error) {
	build := Build{Name: "release " + git.Short(commit), Source: filepath.Join(root, ".cache", "releases", commit)}
	_, err := os.Stat(build.Source)
	if errors.Is(err, fs.ErrNotExist) {
		err = extract(root, commit, build.Source)
	}
	if err != nil {
		return Build{}, err
	}
	if _, err := run(build.Source, "make", "build", "VERSION="+git.Short(commit)); err != nil {
		return Build{}, fmt.Errorf("build %s: %w", build.Name, err)
	}
	return build, nil
}

// extract writes the commit's files into dir, which appears only once it is complete.
func extract(root, commit, dir string) error {
	if err := checkHistory(root, commit); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(dir), "extracting")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	archive := filepath.Join(scratch, "source.tar")
	if _, err := run(root, "git", "archive", "--prefix=source/", "--output="+archive, commit); err != nil {
		return err
	}
	if _, err := run(scratch, "tar", "-xf", archive); err != nil {
		return err
	}
	return os.Rename(filepath.Join(scratch, "source"), dir)
}

// checkHistory says why the repository lacks the commit, if it does.
func checkHistory(root, commit string) error {
	shallow, err := run(root, "git", "rev-parse", "--is-shallow-repository")
	if err != nil {
		return fmt.Errorf("the released commit %s is built from git history, so this needs a clone: %w", commit, err)
	}
	if _, err := run(root, "git", "cat-file", "-e", commit+"^{commit}"); err == nil {
		return nil
	}
	if shallow == "true" {
		return fmt.Errorf("this shallow clone lacks the released commit %s; run: git fetch --unshallow", commit)
	}
	return fmt.Errorf("this clone lacks the released commit %s; fetch it, or correct %s", commit, ListFile)
}

// run returns a command's trimmed output.
func run(dir, name string, args ...string) (string, error) {
	cmd := exec.Command(name, args...)
	cmd.Dir = dir
	output, err := cmd.CombinedOutput()
	text := strings.TrimSpace(string(output))
	if err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s", name, strings.Join(args, " "), err, text)
	}
	return text, nil
}
