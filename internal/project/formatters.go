package project

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/sys/textfile"
)

// formatterFile turns one tool off below Dir.
type formatterFile struct {
	name, text string
	// prefixes start each name under which the tool looks for its settings. Ours would shadow some of them.
	prefixes []string
}

func formatterFiles() []formatterFile {
	const why = "# Keeps formatters off these files, which dotclaude compares with the text that passed its gates.\n"
	return []formatterFile{
		{".prettierrc", why + "requirePragma: true\n", []string{".prettierrc", "prettier.config."}},
		{".markdownlint.yaml", why + "default: false\n", []string{".markdownlint.", ".markdownlint-cli2."}},
	}
}

// missingFormatterFiles returns the files of the tools that have no settings in a checkout's Dir.
func missingFormatterFiles(root string) ([]formatterFile, error) {
	entries, err := os.ReadDir(filepath.Join(root, Dir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	exists := func(prefix string) bool {
		return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return strings.HasPrefix(e.Name(), prefix) })
	}
	isSetUp := func(file formatterFile) bool { return slices.ContainsFunc(file.prefixes, exists) }
	return slices.DeleteFunc(formatterFiles(), isSetUp), nil
}

// path is relative to a checkout.
func (f formatterFile) path() string { return Dir + "/" + f.name }

func (f formatterFile) write(root string) error {
	return textfile.Replace(filepath.Join(root, f.path()), []byte(f.text))
}

// writeFormatterFiles is for a new Dir, with which the files will be committed.
func writeFormatterFiles(root string) error {
	missing, err := missingFormatterFiles(root)
	if err != nil {
		return err
	}
	for _, file := range missing {
		if err := file.write(root); err != nil {
			return err
		}
	}
	return nil
}

// AddFormatterFiles gives a checkout whose Dir is in use the files that it lacks, and returns their paths.
//
// Every clone of such a project writes them, so git is told to ignore them: once one clone has committed them, a pull
// replaces an ignored file, and would stop at an untracked one.
func (p *Project) AddFormatterFiles(root string) ([]string, error) {
	missing, err := missingFormatterFiles(root)
	if err != nil {
		return nil, err
	}
	var written []string
	for _, file := range missing {
		if err := p.Here.Exclude("/" + file.path()); err != nil {
			return written, err
		}
		if err := file.write(root); err != nil {
			return written, err
		}
		written = append(written, file.path())
	}
	return written, nil
}

// YieldFormatterFile removes the file at path, relative to root, if AddFormatterFiles wrote it and nobody has edited
// it. It is for a merge that adds the file, and that replaces no ignored one.
func YieldFormatterFile(root, path string) error {
	for _, file := range formatterFiles() {
		if path != file.path() {
			continue
		}
		text, _ := os.ReadFile(filepath.Join(root, path)) // git reports a file that stays in the way
		if string(text) == file.text {
			return os.Remove(filepath.Join(root, path))
		}
	}
	return nil
}
