package setup

import (
	"bytes"
	"encoding/json"
	"slices"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/jsonedit"
	"dotclaude/internal/text/jsonline"
)

// Change is one difference between a file and what it is to become.
type Change struct {
	Path string `json:"path"`
	// Old and New are the values of a key. The one that is missing is unset.
	Old json.RawMessage `json:"old,omitempty"`
	New json.RawMessage `json:"new,omitempty"`
	// Added and Removed are entries of a list.
	Added   []string `json:"added,omitempty"`
	Removed []string `json:"removed,omitempty"`
	Reason  string   `json:"reason"`
}

const (
	emptyObject = "{}"
	emptyList   = "[]"
)

// edit is a value that was set or an entry that was added, with what it takes to undo that.
type edit struct {
	Path jsonedit.Path `json:"path"`
	// Old is the text that New replaced, byte for byte. It is empty for a new key.
	Old   string `json:"old,omitempty"`
	New   string `json:"new,omitempty"`
	Entry string `json:"entry,omitempty"`
	// Alone says that the entry went into an empty list.
	Alone bool `json:"alone,omitempty"`
}

// addsContainer reports whether the edit only wrote an empty object or list, for later edits to fill.
func (e edit) addsContainer() bool { return e.New == emptyObject || e.New == emptyList }

// editor changes a document and lists what it did: as edits for the record, and as changes for the user.
type editor struct {
	doc     *jsonedit.Document
	edits   []edit
	changes []Change
}

func (e *editor) merge(wants []want) error {
	for _, w := range wants {
		var err error
		if w.entries != nil {
			err = e.addEntries(w)
		} else {
			err = e.setValue(w)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (e *editor) setValue(w want) error {
	old := e.doc.Raw(w.path)
	value := jsonline.String(w.value)
	if jsonedit.Equal(old, value) {
		return nil
	}
	if err := e.ensureContainer(w.path.Parent(), emptyObject); err != nil {
		return err
	}
	e.edits = append(e.edits, edit{Path: w.path, Old: old, New: value})
	change := Change{Path: w.path.String(), Old: compact(old), New: compact(value), Reason: w.reason}
	e.changes = append(e.changes, change)
	return e.doc.Set(w.path, value)
}

func (e *editor) addEntries(w want) error {
	present := e.doc.Texts(w.path)
	missing := lists.Filter(w.entries, func(entry string) bool { return !slices.Contains(present, entry) })
	if len(missing) == 0 {
		return nil
	}
	if err := e.ensureContainer(w.path, emptyList); err != nil {
		return err
	}
	for i, entry := range missing {
		goesFirst := entry == defaults
		e.doc.Insert(w.path, entry, goesFirst)
		e.edits = append(e.edits, edit{Path: w.path, Entry: entry, Alone: len(present) == 0 && i == 0})
	}
	e.changes = append(e.changes, Change{Path: w.path.String(), Added: missing, Reason: w.reason})
	return nil
}

// ensureContainer makes sure that there is an object or a list at the path, as empty is emptyObject or emptyList.
// One that is there but empty counts as an edit too, so that undo restores the space inside it.
func (e *editor) ensureContainer(path jsonedit.Path, empty string) error {
	old := e.doc.Raw(path)
	switch {
	case old == "":
		if err := e.ensureContainer(path.Parent(), emptyObject); err != nil {
			return err
		}
	case empty == emptyObject && old[0] != '{':
		return e.doc.Fault(path, path.String()+" must be an object, in { }")
	case empty == emptyList && old[0] != '[':
		return e.doc.Fault(path, path.String()+" must be a list, in [ ]")
	case !jsonedit.Equal(old, empty):
		return nil
	}
	e.edits = append(e.edits, edit{Path: path, Old: old, New: empty})
	return e.doc.SetRaw(path, empty)
}

// undo takes back the edits, the last first.
// It returns the paths that it leaves as they are, because the user has changed them since.
func (e *editor) undo(edits []edit) (kept []string, err error) {
	for _, done := range slices.Backward(edits) {
		path := done.Path.String()
		current := e.doc.Raw(done.Path)
		switch {
		case done.Entry != "":
			e.removeEntry(done)
		case !jsonedit.Equal(current, done.New):
			if current != "" && !done.addsContainer() && !slices.Contains(kept, path) {
				kept = append(kept, path)
			}
		case path == "statusLine.type" && slices.Contains(kept, statusKey):
			// A status line that the user has made their own still needs its type.
		default:
			if err := e.restoreValue(done, current); err != nil {
				return nil, err
			}
		}
	}
	slices.Reverse(e.changes)
	return kept, nil
}

// retire undoes some of the recorded edits, and returns those that are still to be undone.
func (e *editor) retire(recorded []edit, selected func(edit) bool) ([]edit, error) {
	kept, err := e.undo(lists.Filter(recorded, selected))
	if err != nil {
		return nil, err
	}
	remains := func(done edit) bool { return !selected(done) || slices.Contains(kept, done.Path.String()) }
	return lists.Filter(recorded, remains), nil
}

func (e *editor) restoreValue(done edit, current string) error {
	if !done.addsContainer() {
		e.changes = append(e.changes, Change{
			Path:   done.Path.String(),
			Old:    compact(current),
			New:    compact(done.Old),
			Reason: "setup set it",
		})
	}
	if done.Old == "" {
		e.doc.Delete(done.Path)
		return nil
	}
	return e.doc.SetRaw(done.Path, done.Old)
}

func (e *editor) removeEntry(done edit) {
	// Without this entry, rules that the user has added since would replace Claude Code's own.
	if done.Entry == defaults && done.Alone && len(e.doc.Texts(done.Path)) > 1 {
		return
	}
	removed := e.doc.Remove(done.Path, done.Entry)
	if !removed {
		return
	}
	path := done.Path.String()
	if len(e.changes) == 0 || e.changes[len(e.changes)-1].Path != path {
		e.changes = append(e.changes, Change{Path: path, Reason: "setup added them"})
	}
	change := &e.changes[len(e.changes)-1]
	change.Removed = slices.Insert(change.Removed, 0, done.Entry)
}

func compact(raw string) json.RawMessage {
	var out bytes.Buffer
	_ = json.Compact(&out, []byte(raw)) // an unset value stays empty
	return out.Bytes()
}
