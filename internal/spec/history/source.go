package history

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/journal"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// Source is one change as the files tell it. It has no events if its journal holds none or its folder is empty.
type Source struct {
	store.History
	// Found is the folder below changes/ that holds its files, or empty.
	Found string
	// Logged is false if its events come from front matter alone.
	Logged bool
	// Logs holds its journal, if it has one, and then the original's log.
	Logs []journal.Log
	// Conflicts are git's markers in its Markdown.
	Conflicts []textfile.Fault

	// former is the folder that its last rename has yet to move. It is no change of its own.
	former string
}

// Faults returns the lines of its logs that could not be read.
func (s *Source) Faults() (faults []textfile.Fault) {
	for _, log := range s.Logs {
		faults = append(faults, log.Faults...)
	}
	return faults
}

func (s *Source) readLog(root, file, name string) {
	log := journal.Read(root, file, name)
	s.Logs, s.Events = append(s.Logs, log), append(s.Events, log.Events...)
}

func (t *Tree) readJournal(name string) *Source {
	s := &Source{History: store.History{ID: journal.NameOf(name), Journal: name}, Logged: true}
	s.readLog(t.Root, path.Join(project.JournalDir, name), s.ID)
	s.ID = s.Name()
	return s
}

func (t *Tree) fromJournal(name string) *Source {
	s := t.readJournal(name)
	if len(s.Events) == 0 {
		return s
	}
	folders := t.folders[strings.ToLower(s.ID)]
	if i := slices.IndexFunc(s.Events, func(e store.Event) bool { return t.has(e.Folder) }); i >= 0 {
		s.Found = s.Events[i].Folder
	} else if len(folders) > 0 {
		s.Found = folders[0]
	} else if old := t.folders[strings.ToLower(FormerName(name, s.Events))]; len(old) > 0 {
		s.former = old[0]
	}
	s.assemble(t.Root, journal.NameOf(name), journal.NameOf(name))
	return s
}

func (t *Tree) fromFolder(folder string) *Source {
	s := &Source{History: store.History{ID: IDOf(folder)}, Found: folder}
	seed := s.ID
	if t.folders[strings.ToLower(s.ID)][0] != folder {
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
	journaled := len(s.Events) > 0
	s.readLog(root, path.Join(dir, journal.LegacyFile), name)
	s.Logged = len(s.Events) > 0
	if !s.Logged && !textfile.Exists(filepath.Join(root, dir, "change.md")) {
		return
	}

	files := specfile.ReadChange(root, cmp.Or(s.Found, s.ID), s.ID)
	filler := filler{source: s, files: files, seed: seed, at: journal.Epoch}
	if date, ok := specfile.ArchivedAt(path.Base(s.Found)); ok && s.Found != s.ID {
		filler.at = date.Format(store.TimeFormat)
	}
	filler.fill(journaled)
	s.Texts, s.Requirements, s.Conflicts = files.Texts, files.Spec.Requirements, files.Conflicts
	s.Origin = s.Events[slices.IndexFunc(s.Events, func(e store.Event) bool { return e.Package == "" && e.Seq == 1 })].ID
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

// HasFilesOf reports whether the source's folder has a file that passed a gate of the other change, and none of its own.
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
