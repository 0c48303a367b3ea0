package specsync

import (
	"crypto/sha256"
	"encoding/json"

	"dotclaude/internal/sys/filestamp"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// note is what one sync leaves for the next. Its file starts with a checksum.
type note struct {
	// Program is the one that wrote it. Another might read the same files differently.
	Program filestamp.Stamp
	Store   store.Checkpoint
	Living  filestamp.Stamp
	// Changes has the settled changes, by the names of their journals.
	Changes map[string]entry
}

// entry is a change of the main checkout, and the state of its files.
type entry struct {
	Journal, Origin, ID, Folder string
	Files                       filestamp.Stamp
}

func (e entry) describes(change store.Change) bool {
	return e.Origin == change.Origin && e.Journal == change.Journal && e.ID == change.ID && change.Home == ""
}

// readNote returns an empty note unless the file is whole, and is the program's own.
func readNote(path string, program filestamp.Stamp) note {
	data, err := textfile.ReadFile(path)
	if err != nil || len(data) < sha256.Size || sha256.Sum256(data[sha256.Size:]) != [sha256.Size]byte(data) {
		return note{}
	}
	var n note
	if json.Unmarshal(data[sha256.Size:], &n) != nil || !program.Matches(n.Program) {
		return note{}
	}
	return n
}

// write passes over a failure. The earlier note then stays, and is still true of what has not changed.
func (n note) write(path string) {
	body, err := json.Marshal(n)
	if err == nil {
		sum := sha256.Sum256(body)
		_ = textfile.Replace(path, append(sum[:], body...))
	}
}
