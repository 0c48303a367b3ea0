package setup

import (
	"bytes"
	"encoding/json"
	"slices"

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

// step is one edit, with what it takes to undo it: a value that was set, or an entry that was added.
type step struct {
	Path jsonedit.Path `json:"path"`
	// Old is the text that New replaced, byte for byte. It is empty for a new key.
	Old   string `json:"old,omitempty"`
	New   string `json:"new,omitempty"`
	Entry string `json:"entry,omitempty"`
	// Alone says that the entry went into an empty list.
	Alone bool `json:"alone,omitempty"`
}

// opens reports whether the step only made room for others.
func (s step) opens() bool { return s.New == "{}" || s.New == "[]" }

// editor changes a document and keeps account.
type editor struct {
	doc     *jsonedit.Document
	steps   []step
	changes []Change
}

func (e *editor) merge(wants []want) error {
	for _, w := range wants {
		merge := e.set
		if w.entries != nil {
			merge = e.add
		}
		if err := merge(w); err != nil {
			return err
		}
	}
	return nil
}

func (e *editor) set(w want) error {
	old, value := e.doc.Raw(w.path), jsonline.String(w.value)
	if jsonedit.Equal(old, value) {
		return nil
	}
	if err := e.open(w.path[:len(w.path)-1], "{}"); err != nil {
		return err
	}
	e.steps = append(e.steps, step{Path: w.path, Old: old, New: value})
	e.changes = append(e.changes, Change{Path: w.path.String(), Old: compact(old), New: compact(value), Reason: w.reason})
	return e.doc.Set(w.path, value)
}

func (e *editor) add(w want) error {
	present := e.doc.Texts(w.path)
	missing := slices.DeleteFunc(slices.Clone(w.entries), func(entry string) bool { return slices.Contains(present, entry) })
	if len(missing) == 0 {
		return nil
	}
	if err := e.open(w.path, "[]"); err != nil {
		return err
	}
	for _, entry := range missing {
		e.doc.Insert(w.path, entry, entry == defaults)
		e.steps = append(e.steps, step{Path: w.path, Entry: entry, Alone: len(present) == 0 && entry == missing[0]})
	}
	e.changes = append(e.changes, Change{Path: w.path.String(), Added: missing, Reason: w.reason})
	return nil
}

// open makes sure that a path holds a container of the same type as the empty one.
func (e *editor) open(path jsonedit.Path, empty string) error {
	old := e.doc.Raw(path)
	switch {
	case old == "":
		if err := e.open(path[:len(path)-1], "{}"); err != nil {
			return err
		}
	case old[0] != empty[0]:
		return e.doc.Fault(path, path.String()+" must be "+map[string]string{"{}": "an object, in { }", "[]": "a list, in [ ]"}[empty])
	case !jsonedit.Equal(old, empty):
		return nil
	}
	e.steps = append(e.steps, step{Path: path, Old: old, New: empty})
	return e.doc.SetRaw(path, empty)
}

// undo takes back the steps, the last first. It returns the paths that it leaves, because the user has changed them since.
func (e *editor) undo(steps []step) (kept []string, err error) {
	for _, s := range slices.Backward(steps) {
		current := e.doc.Raw(s.Path)
		switch {
		case s.Entry != "":
			e.remove(s)
			continue
		case !jsonedit.Equal(current, s.New):
			if current != "" && !s.opens() && !slices.Contains(kept, s.Path.String()) {
				kept = append(kept, s.Path.String())
			}
			continue
		// A status line that the user has made their own still needs its type.
		case s.Path.String() == "statusLine.type" && slices.Contains(kept, statusKey):
			continue
		case s.Old == "":
			e.doc.Delete(s.Path)
		default:
			if err := e.doc.SetRaw(s.Path, s.Old); err != nil {
				return nil, err
			}
		}
		if !s.opens() {
			e.changes = append(e.changes, Change{Path: s.Path.String(), Old: compact(current), New: compact(s.Old), Reason: "setup set it"})
		}
	}
	slices.Reverse(e.changes)
	return kept, nil
}

func (e *editor) remove(s step) {
	// Without this entry, rules that the user has added since would replace Claude Code's own.
	if s.Entry == defaults && s.Alone && len(e.doc.Texts(s.Path)) > 1 || !e.doc.Remove(s.Path, s.Entry) {
		return
	}
	if last := len(e.changes) - 1; last >= 0 && e.changes[last].Path == s.Path.String() {
		e.changes[last].Removed = slices.Insert(e.changes[last].Removed, 0, s.Entry)
		return
	}
	e.changes = append(e.changes, Change{Path: s.Path.String(), Removed: []string{s.Entry}, Reason: "setup added them"})
}

func compact(raw string) json.RawMessage {
	var out bytes.Buffer
	_ = json.Compact(&out, []byte(raw)) // an unset value stays empty
	return out.Bytes()
}
