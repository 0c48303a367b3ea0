package mcp

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// codeSymlink refuses a move that could write through a link.
const codeSymlink store.Code = "symlink"

// checkNoLinks is for the tools that a host approves in advance. An agent can make a link inside its sandbox, and the
// server would write through it from outside.
func checkNoLinks(p *project.Project) error {
	for _, root := range []string{p.Main, p.Here.Root} {
		link, err := findLink(root)
		if err != nil {
			return fmt.Errorf("look for symlinks: %w", err)
		}
		if link != "" {
			return codeSymlink.Refuse(
				link+" is a symlink, through which a move could write outside the checkout",
				"put what it points to in its place, or make the move on the command line")
		}
	}
	return nil
}

// findLink returns a link at any place that a move writes, or "". Those are the spec folder, the files beside it
// except the config, and the folder that has them.
func findLink(root string) (link string, err error) {
	err = filepath.WalkDir(filepath.Join(root, project.Dir), func(path string, entry fs.DirEntry, err error) error {
		name, _ := filepath.Rel(root, path) // both are absolute
		// The usual file system of macOS ignores case.
		name = strings.ToLower(name)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return err // a folder that cannot be listed may still be written through
		case name == project.ConfigFile:
		case entry.Type()&fs.ModeSymlink != 0:
			link = path
			return fs.SkipAll
		case entry.IsDir() && name != project.Dir && !textfile.IsWithin(name, project.SpecDir):
			return fs.SkipDir
		}
		return nil
	})
	return link, err
}
