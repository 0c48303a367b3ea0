package git

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/sys/textfile"
)

// Exclude adds the patterns that info/exclude lacks. Unlike a .gitignore, it applies on every branch.
func (c Checkout) Exclude(patterns ...string) error {
	path := c.excludeFile()
	old, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	text := string(old)
	present := strings.Split(strings.ReplaceAll(text, "\r", ""), "\n")
	for _, pattern := range patterns {
		if slices.Contains(present, pattern) {
			continue
		}
		if text != "" && !strings.HasSuffix(text, "\n") {
			text += "\n"
		}
		text += pattern + "\n"
	}
	if text == string(old) {
		return nil
	}
	return textfile.Replace(path, []byte(text))
}

// Unexclude takes a pattern's line out of info/exclude.
func (c Checkout) Unexclude(pattern string) error {
	old, err := os.ReadFile(c.excludeFile())
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	var kept strings.Builder
	for line := range strings.Lines(string(old)) {
		if strings.TrimRight(line, "\r\n") != pattern {
			kept.WriteString(line)
		}
	}
	return textfile.Replace(c.excludeFile(), []byte(kept.String()))
}

func (c Checkout) excludeFile() string { return filepath.Join(c.CommonDir, "info", "exclude") }
