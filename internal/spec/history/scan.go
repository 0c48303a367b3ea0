// Package history works out what the files of a checkout say about each change, for a store to import.
package history

import (
	"iter"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/ident"
	"dotclaude/internal/spec/journal"
	"dotclaude/internal/sys/lists"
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
	// passed has the folder of each journal that is left out.
	passed map[string]string
}

// Scan lists a checkout. It opens no file.
func Scan(root string) *Tree {
	tree := &Tree{Root: root, Journals: Journals(root), folders: map[string][]string{}}
	slices.SortFunc(tree.Journals, natural.Compare)
	for _, parent := range []string{"", "archive"} {
		entries, _ := os.ReadDir(filepath.Join(root, project.ChangesDir, parent)) // no folder, no changes
		for _, entry := range entries {
			folder := path.Join(parent, entry.Name())
			if folder != "archive" && !entry.Type().IsRegular() && !strings.HasPrefix(entry.Name(), ".") {
				tree.addFolder(folder)
			}
		}
	}
	return tree
}

func (t *Tree) addFolder(folder string) {
	id := ident.OfFolder(folder)
	if !ident.Valid(id) {
		cause := "the folder's name is no id: " + ident.Rule
		t.Faults = append(t.Faults, textfile.Fault{File: path.Join(project.ChangesDir, folder), Line: 1, Cause: cause})
		return
	}
	key := strings.ToLower(id)
	t.folders[key] = append(t.folders[key], folder)
}

// foldersOf returns the folders of the changes with that id, in any case.
func (t *Tree) foldersOf(id string) []string { return t.folders[strings.ToLower(id)] }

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

// Size returns about how many changes there are.
func (t *Tree) Size() int { return max(len(t.Journals), len(t.folders)) }

// Only narrows the tree to one change. It finds the journal by its name, or else by reading all.
func (t *Tree) Only(id string) *Tree {
	isNamedSo := func(name string) bool { return strings.EqualFold(journal.NameOf(name), id) }
	isOfChange := func(name string) bool { return strings.EqualFold(t.readJournal(name).ID, id) }
	journals := lists.Filter(t.Journals, func(name string) bool { return isNamedSo(name) && isOfChange(name) })
	if len(journals) == 0 {
		journals = lists.Filter(t.Journals, func(name string) bool { return !isNamedSo(name) && isOfChange(name) })
	}
	folders := map[string][]string{strings.ToLower(id): t.foldersOf(id)}
	return &Tree{Root: t.Root, Journals: journals, folders: folders}
}

// Among narrows the tree to the journals and folders with those names, which are in lower case.
func (t *Tree) Among(names map[string]bool) *Tree {
	some := &Tree{Root: t.Root, Faults: t.Faults, folders: maps.Clone(t.folders)}
	isNamed := func(name string) bool { return names[strings.ToLower(journal.NameOf(name))] }
	some.Journals = lists.Filter(t.Journals, isNamed)
	maps.DeleteFunc(some.folders, func(id string, _ []string) bool { return !names[id] })
	return some
}

// Changes reads each change: first those with a journal, then the folders that have none.
// It reads ahead on all cores, and yields in a fixed order.
func (t *Tree) Changes() iter.Seq[*Source] {
	return func(yield func(*Source) bool) {
		journaled := map[string]bool{}
		for _, folder := range t.passed {
			journaled[folder] = true
		}
		for source := range readAhead(t.Journals, t.fromJournal) {
			if len(source.Events) > 0 {
				journaled[source.Found] = true
				journaled[source.former] = true
			}
			if !yield(source) {
				return
			}
		}
		for source := range readAhead(t.foldersExcept(journaled), t.fromFolder) {
			if !yield(source) {
				return
			}
		}
	}
}

// Reread reads the changes at those places again, as [Tree.Changes] does.
func Reread(places []Place) iter.Seq[*Source] { return readAhead(places, Place.Read) }

// foldersExcept returns the other folders, sorted.
func (t *Tree) foldersExcept(excluded map[string]bool) []string {
	var rest []string
	for _, folders := range t.folders {
		for _, folder := range folders {
			if !excluded[folder] {
				rest = append(rest, folder)
			}
		}
	}
	slices.SortFunc(rest, natural.Compare)
	return rest
}

// readAhead yields the source of each name in order, while goroutines read the next few.
func readAhead[Name any](names []Name, read func(Name) *Source) iter.Seq[*Source] {
	return func(yield func(*Source) bool) {
		window := 4 * runtime.GOMAXPROCS(0)
		var pending []chan *Source
		started := 0
		for range names {
			for started < len(names) && len(pending) < window {
				name := names[started]
				result := make(chan *Source, 1)
				go func() { result <- read(name) }()
				pending = append(pending, result)
				started++
			}
			source := <-pending[0]
			pending = pending[1:]
			if !yield(source) {
				return
			}
		}
	}
}

// has reports whether there is a folder of that name below changes/. A change that one clone archived
// while another renamed it is in a folder with its old name.
func (t *Tree) has(folder string) bool {
	return folder != "" && slices.Contains(t.foldersOf(ident.OfFolder(folder)), folder)
}

// HasOrphan reports whether there are more folders of changes with the id than journals that account for them.
func (t *Tree) HasOrphan(id string) bool {
	written := lists.Filter(t.foldersOf(id), func(folder string) bool {
		return len(Names(filepath.Join(t.Root, project.ChangesDir, folder))) > 0
	})
	hasEvents := func(name string) bool { return len(t.readJournal(name).Events) > 0 }
	return len(written) > 0 && len(written) > len(lists.Filter(t.Only(id).Journals, hasEvents))
}
