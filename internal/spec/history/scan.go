// Package history works out what the files of a checkout say about each change, for a store to import.
package history

import (
	"iter"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/ident"
	"dotclaude/internal/spec/journal"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/natural"
)

// Tree lists the journals and change folders of one checkout.
type Tree struct {
	Root     string
	Journals []string
	// folders maps each lower-case change id to its folders below changes/, the unarchived one first.
	folders map[string][]string
	// Faults are folders whose names are no ids.
	Faults []textfile.Fault
}

// Scan lists a checkout. It opens no file.
func Scan(root string) *Tree {
	tree := &Tree{Root: root, Journals: Journals(root), folders: map[string][]string{}}
	slices.SortFunc(tree.Journals, natural.Compare)
	for _, parent := range []string{"", "archive"} {
		entries, _ := os.ReadDir(filepath.Join(root, project.ChangesDir, parent)) // no folder, no changes
		for _, entry := range entries {
			folder := path.Join(parent, entry.Name())
			switch id := IDOf(folder); {
			case folder == "archive" || entry.Type().IsRegular() || strings.HasPrefix(entry.Name(), "."):
			case !ident.Valid(id):
				tree.Faults = append(tree.Faults, textfile.Fault{File: path.Join(project.ChangesDir, folder), Line: 1, Cause: "the folder's name is no id: " + ident.Rule})
			default:
				tree.folders[strings.ToLower(id)] = append(tree.folders[strings.ToLower(id)], folder)
			}
		}
	}
	return tree
}

// Journals returns the file names of a checkout's journals, in no order.
func Journals(root string) []string {
	return slices.DeleteFunc(Names(filepath.Join(root, project.JournalDir)), func(name string) bool {
		return !strings.HasSuffix(name, ".jsonl") || !ident.Valid(journal.NameOf(name))
	})
}

// Names returns the names in a folder, in no order, or none if it cannot be read.
func Names(dir string) []string {
	opened, err := textfile.Open(dir)
	if err != nil {
		return nil
	}
	defer opened.Close()
	names, _ := opened.Readdirnames(-1)
	return names
}

// IDOf returns the id of the change in a folder below changes/.
func IDOf(folder string) string {
	if name, archived := strings.CutPrefix(folder, "archive/"); archived {
		return specfile.ArchivedID(name)
	}
	return folder
}

// Size returns about how many changes there are.
func (t *Tree) Size() int { return max(len(t.Journals), len(t.folders)) }

// Only narrows the tree to one change. It finds the journal by its name, or else by reading all.
func (t *Tree) Only(id string) *Tree {
	key := strings.ToLower(id)
	only := &Tree{Root: t.Root, folders: map[string][]string{key: t.folders[key]}}
	for _, byName := range []bool{true, false} {
		for _, name := range t.Journals {
			if strings.EqualFold(journal.NameOf(name), id) == byName && strings.EqualFold(t.readJournal(name).ID, id) {
				only.Journals = append(only.Journals, name)
			}
		}
		if len(only.Journals) > 0 {
			break
		}
	}
	return only
}

// Changes reads each change: first those with a journal, then the folders that have none.
// It reads ahead on all cores, and yields in a fixed order.
func (t *Tree) Changes() iter.Seq[*Source] {
	return func(yield func(*Source) bool) {
		claimed := map[string]bool{}
		for source := range ahead(t.Journals, t.fromJournal) {
			if len(source.Events) > 0 {
				claimed[source.Found], claimed[source.former] = true, true
			}
			if !yield(source) {
				return
			}
		}
		var rest []string
		for _, folders := range t.folders {
			rest = append(rest, slices.DeleteFunc(slices.Clone(folders), func(folder string) bool { return claimed[folder] })...)
		}
		slices.SortFunc(rest, natural.Compare)
		for source := range ahead(rest, t.fromFolder) {
			if !yield(source) {
				return
			}
		}
	}
}

func ahead(names []string, read func(string) *Source) iter.Seq[*Source] {
	return func(yield func(*Source) bool) {
		var pending []chan *Source
		for len(names)+len(pending) > 0 {
			for ; len(names) > 0 && len(pending) < 4*runtime.GOMAXPROCS(0); names = names[1:] {
				name, result := names[0], make(chan *Source, 1)
				go func() { result <- read(name) }()
				pending = append(pending, result)
			}
			if !yield(<-pending[0]) {
				return
			}
			pending = pending[1:]
		}
	}
}

// has reports whether there is a folder of that name below changes/. A change that one clone archived
// while another renamed it is in a folder with its old name.
func (t *Tree) has(folder string) bool {
	return folder != "" && slices.Contains(t.folders[strings.ToLower(IDOf(folder))], folder)
}
