package why

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/text/input"
)

// Question is the absolute path of a file, and its lines from First to Last. With no First it is all of them.
type Question struct {
	File        string
	First, Last int
}

// ParseQuestion reads a place as compilers and grep print it: path, path:12 or path:12-30. A column or a colon may
// follow the line. A relative path starts at dir, which is absolute.
func ParseQuestion(dir, place string) (Question, error) {
	whole := textfile.JoinRelative(dir, place)
	if _, isRequirement := specfile.Number(strings.ToUpper(place)); isRequirement && !textfile.Exists(whole) {
		history := cmdline.Spec("history", place)
		return Question{}, fmt.Errorf("%s: no such file; for a requirement, run: %s", place, history)
	}
	if textfile.Exists(whole) || !strings.Contains(place, ":") {
		return Question{File: whole}, nil
	}
	file, lines := splitPlace(dir, place)
	from, to, isRange := strings.Cut(lines, "-")
	if !isRange {
		to = from
	}
	first, _ := strconv.Atoi(from) // what is no number is 0
	last, _ := strconv.Atoi(to)
	if first < 1 || last < first {
		return Question{}, input.Errorf("%q names no lines; write path:12 or path:12-30", place)
	}
	return Question{File: textfile.JoinRelative(dir, file), First: first, Last: last}, nil
}

// splitPlace cuts at the first colon that follows an existing path, or else at the last, since a file's name may
// contain colons.
func splitPlace(dir, place string) (file, lines string) {
	parts := strings.Split(place, ":")
	file = parts[0]
	for _, part := range parts[1 : len(parts)-1] {
		if textfile.Exists(textfile.JoinRelative(dir, file)) {
			return file, part
		}
		file += ":" + part
	}
	return file, parts[len(parts)-1]
}

// relativeFile returns the path relative to the checkout at root. It fails unless that is a regular file in there.
func relativeFile(root, path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", fmt.Errorf("%s: no such file", path)
	}
	info, err := os.Stat(resolved)
	if err != nil || !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is no file; name one, such as main.go:12", path)
	}
	if checkout, err := git.Locate(filepath.Dir(resolved)); err == nil && textfile.SamePlace(checkout.Root, root) {
		root = checkout.Root // as the path spells it
	}
	relative, err := filepath.Rel(root, resolved)
	if err != nil || !filepath.IsLocal(relative) {
		return "", fmt.Errorf("%s is outside the repository %s", path, root)
	}
	return relative, nil
}
