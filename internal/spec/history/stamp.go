package history

import (
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/ident"
	"dotclaude/internal/sys/filestamp"
	"dotclaude/store"
)

// Stamp covers a journal, and the folders of the changes with the id.
func (t *Tree) Stamp(clock filestamp.Clock, journal, id string) filestamp.Stamp {
	paths := []string{filepath.Join(t.Root, project.JournalDir, journal)}
	for _, folder := range t.foldersOf(id) {
		paths = append(paths, filepath.Join(t.Root, project.ChangesDir, folder))
	}
	// A change's files are in its folder, or in a folder of that.
	return clock.Of(2, paths...)
}

// Stampable reports whether the source is of a journal, was read without a fault, and depends on no file that
// [Tree.Stamp] leaves out for its id.
func (s *Source) Stampable() bool {
	namesOtherFolder := func(e store.Event) bool {
		return e.Folder != "" && !strings.EqualFold(ident.OfFolder(e.Folder), s.ID)
	}
	return s.journaled && s.Found != "" && !s.flawed && len(s.Faults()) == 0 &&
		!slices.ContainsFunc(s.Events, namesOtherFolder)
}

// Without returns the tree without some journals. found has the folder of each, which is then no change of its own.
func (t *Tree) Without(found map[string]string) *Tree {
	rest := *t
	rest.passed = found
	rest.Journals = slices.DeleteFunc(slices.Clone(t.Journals), func(name string) bool { return found[name] != "" })
	return &rest
}
