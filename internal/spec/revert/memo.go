package revert

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"os"

	"dotclaude/internal/spec/journal"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/textfile"
)

// memo is what was learned from the history of one HEAD.
type memo struct {
	Removals journal.Removals
	// Undone has the verdict on the work behind each loss that was examined.
	Undone map[string]bool
}

// FindNoting is [Find] without a base. It notes in a file what it learned from the history, and then reads only the
// commits that are new. That file may be deleted at any time.
func FindNoting(ctx context.Context, repository git.Git, note string, files []string) (map[string]Revert, error) {
	head, err := repository.Commit(ctx, "HEAD")
	if err != nil || head == "" {
		return nil, err
	}
	var m memo
	noted, _ := os.ReadFile(note) // the whole history is then read
	if json.Unmarshal(noted, &m) != nil || m.Undone == nil {
		m = memo{Undone: map[string]bool{}}
	}
	if m.Removals.Head != head {
		grew, err := m.Removals.MoveTo(ctx, repository, head)
		if err != nil {
			return nil, err
		}
		// A new commit may finish a revert, and one that has left the history may have been part of one.
		maps.DeleteFunc(m.Undone, func(_ string, undone bool) bool { return !undone || !grew })
	}
	losses, err := m.Removals.Losses(ctx, repository, files)
	if err != nil {
		return nil, err
	}
	reverts, err := amongLosses(ctx, repository, "", losses, m.Undone)
	if err != nil {
		return nil, err
	}
	text, err := json.Marshal(m)
	// The history of a shallow clone can grow while its HEAD stays.
	if err == nil && !bytes.Equal(text, noted) && !repository.IsShallow(ctx) {
		_ = textfile.Replace(note, text) // a read must work where nothing can be written
	}
	return reverts, err
}
