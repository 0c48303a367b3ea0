package project

import (
	"maps"
	"slices"
	"strings"

	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// Whether a change is reverted is a fact of git's history and no event, since the revert takes the journal with it.
// Writers note what they found in the git folder, so that hooks and gates need not ask git.

// Reverts has, by the origin of each reverted change, the commit that took its history back.
type Reverts map[string]string

func (p *Project) revertsNote() string { return p.Private("reverted") }

// Reverts returns what was last noted.
func (p *Project) Reverts() Reverts {
	data, _ := textfile.ReadFile(p.revertsNote()) // most projects have none
	reverts := Reverts{}
	for line := range strings.Lines(string(data)) {
		if origin, commit, found := strings.Cut(strings.TrimSpace(line), " "); found {
			reverts[origin] = commit
		}
	}
	return reverts
}

// NoteReverts replaces the note.
func (p *Project) NoteReverts(reverts Reverts) error {
	if maps.Equal(reverts, p.Reverts()) {
		return nil
	}
	var text strings.Builder
	for _, origin := range slices.Sorted(maps.Keys(reverts)) {
		text.WriteString(origin + " " + reverts[origin] + "\n")
	}
	return textfile.Replace(p.revertsNote(), []byte(text.String()))
}

// Reverted reports whether the change is noted as reverted.
func (p *Project) Reverted(change store.Change) bool { return p.Reverts()[change.Origin] != "" }

// Active reports whether the change is checked out and not reverted. A revert can leave its plan behind.
func (p *Project) Active(change store.Change) bool { return p.Present(change) && !p.Reverted(change) }
