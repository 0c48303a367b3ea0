package history

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/ident"
	"dotclaude/internal/spec/journal"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// Source is one change as the files describe it. It has no events if its journal has none or its folder is empty.
type Source struct {
	store.History
	// Found is the folder below changes/ that contains its files, or empty.
	Found string
	// Logged is false if its events come from front matter alone.
	Logged bool
	// Logs are its journal, if it has one, and then the original's log.
	Logs []journal.Log
	// Conflicts are git's markers in its Markdown.
	Conflicts []textfile.Fault

	// former is the folder that its last rename has yet to move. It is no change of its own.
	former string
	// journaled says that it has a journal with events, and flawed that its Markdown has a fault.
	journaled, flawed bool
	// Place is where it was read.
	Place Place
}

// Place is enough to read a source again. A large project's sources are too big to keep.
type Place struct {
	tree *Tree
	// journal is empty for a folder that has none.
	journal, folder string
}

// Read reads the change as its files are now.
func (p Place) Read() *Source {
	if p.journal == "" {
		return p.tree.fromFolder(p.folder)
	}
	return p.tree.fromJournal(p.journal)
}

// Faults returns the lines of its logs that could not be read.
func (s *Source) Faults() []textfile.Fault {
	var faults []textfile.Fault
	for _, log := range s.Logs {
		faults = append(faults, log.Faults...)
	}
	return faults
}

func (s *Source) readLog(root, file, name string) {
	log := journal.Read(root, file, name)
	s.Logs = append(s.Logs, log)
	s.Events = append(s.Events, log.Events...)
}

func (t *Tree) readJournal(name string) *Source {
	s := &Source{History: store.History{ID: journal.NameOf(name), Journal: name}, Logged: true}
	s.readLog(t.Root, path.Join(project.JournalDir, name), s.ID)
	s.ID = s.Name()
	return s
}

func (t *Tree) fromJournal(name string) *Source {
	s := t.readJournal(name)
	s.Place = Place{tree: t, journal: name}
	if len(s.Events) == 0 {
		return s
	}
	s.Found = t.findFolder(s)
	if s.Found == "" {
		if folders := t.foldersOf(FormerName(name, s.Events)); len(folders) > 0 {
			s.former = folders[0]
		}
	}
	firstName := journal.NameOf(name)
	s.assemble(t.Root, firstName, firstName)
	return s
}

// findFolder returns the folder that one of the change's events names, else the first with its id, else "".
func (t *Tree) findFolder(s *Source) string {
	if t.has(s.ID) && s.Reopened() {
		return s.ID
	}
	for _, event := range slices.Backward(s.Events) {
		if t.has(event.Folder) {
			return event.Folder
		}
	}
	if folders := t.foldersOf(s.ID); len(folders) > 0 {
		return folders[0]
	}
	return ""
}

func (t *Tree) fromFolder(folder string) *Source {
	s := &Source{History: store.History{ID: ident.OfFolder(folder)}, Found: folder}
	s.Place = Place{tree: t, folder: folder}
	seed := s.ID
	if t.foldersOf(s.ID)[0] != folder {
		// The original lets a name be used again once it is archived.
		seed = folder
	}
	s.assemble(t.Root, s.ID, seed)
	s.Journal = store.JournalName(s.ID, s.Origin)
	return s
}

// assemble adds what the folder says to the journal's events. Lines without an id take theirs from
// name, and events that no line stands for take theirs from seed.
func (s *Source) assemble(root, name, seed string) {
	s.Folder = s.Found
	dir := path.Join(project.ChangesDir, cmp.Or(s.Found, s.ID))
	s.journaled = len(s.Events) > 0
	s.readLog(root, path.Join(dir, journal.LegacyFile), name)
	s.Logged = len(s.Events) > 0
	if !s.Logged && !textfile.Exists(filepath.Join(root, dir, "change.md")) {
		return
	}

	files := specfile.ReadChange(root, cmp.Or(s.Found, s.ID), s.ID)
	filler := filler{source: s, files: files, seed: seed, at: journal.Epoch}
	if date, ok := ident.ArchivedAt(path.Base(s.Found)); ok && s.Found != s.ID {
		filler.at = date.Format(store.TimeFormat)
	}
	filler.fill(s.journaled)
	s.Texts = files.Texts
	s.Requirements = files.Spec.Requirements
	s.Conflicts = files.Conflicts
	s.flawed = len(files.Faults) > 0
	// fill has made sure that the change has a first event.
	first := slices.IndexFunc(s.Events, func(e store.Event) bool { return e.Package == "" && e.Seq == 1 })
	s.Origin = s.Events[first].ID
}

// FormerName returns the name that a change had before its last rename, or "" if it had no other.
func FormerName(journalName string, events []store.Event) string {
	renames := store.Order(lists.Filter(events, func(e store.Event) bool { return e.Is(store.MoveRename) }))
	switch len(renames) {
	case 0:
		return ""
	case 1:
		return journal.NameOf(journalName)
	}
	return renames[len(renames)-2].Name
}

// HasFilesOf reports whether the source's folder has a file that passed a gate of the other change, and no gate of
// its own change.
func (s *Source) HasFilesOf(other *Source) bool {
	own := s.gatedDigests()
	return slices.ContainsFunc(other.gatedDigests(), func(digest string) bool {
		_, present := s.Texts[digest]
		return present && !slices.Contains(own, digest)
	})
}

func (s *Source) gatedDigests() []string {
	var digests []string
	for _, event := range s.Events {
		if event.Brief != nil {
			digests = append(digests, event.Brief.Digest)
		}
		if event.Spec != nil {
			digests = slices.AppendSeq(digests, maps.Values(event.Spec.Digests))
		}
	}
	return digests
}
