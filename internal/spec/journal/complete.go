package journal

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strconv"
	"strings"

	"dotclaude/store"
)

// DerivedID returns an event id that depends on nothing but the parts, so every clone finds the same.
func DerivedID(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return hex.EncodeToString(sum[:10])
}

// FirstState returns the state in which the history of a package, or for "" of a change, starts.
func FirstState(pkg string) store.State {
	if pkg == "" {
		return store.StateDraft
	}
	return store.StatePlanned
}

// completer fills in the fields that the original did not write in its log. It takes the lines of one file, in order.
type completer struct {
	name string
	// subjects has the position of each package by its id, and that of the change under "".
	subjects map[string]position
	// repeats counts how often each line without an id has occurred.
	repeats map[string]int
}

// position is where a subject stands after the lines so far.
type position struct {
	state store.State
	seq   int64
	// line is the subject's last line, if that had no id.
	line string
}

func newCompleter(name string) *completer {
	return &completer{name: name, subjects: map[string]position{}, repeats: map[string]int{}}
}

// complete fills in the event's id, seq, origin state and move. It reports false for a line without
// an id that only repeats its subject's last one.
func (c *completer) complete(event *store.Event, line []byte) bool {
	last, started := c.subjects[event.Package]
	text := ""
	if event.ID == "" {
		text = string(line)
		if text == last.line {
			return false
		}
		// Counting equal lines, unlike a line number, gives the same id after a merge has added others.
		c.repeats[text]++
		event.ID = DerivedID(c.name, text, strconv.Itoa(c.repeats[text]))
	}
	if first := FirstState(event.Package); !started && !event.In(first) {
		// A planned package needs no line. Its first event is implied.
		last = position{state: first, seq: 1}
	}
	event.Seq = cmp.Or(event.Seq, last.seq+1)
	if event.Seq > 1 {
		event.From = cmp.Or(event.From, string(last.state))
	}
	event.Move = cmp.Or(event.Move, string(MoveTo(*event)))
	if event.Seq >= last.seq {
		c.subjects[event.Package] = position{state: store.State(event.State), line: text, seq: event.Seq}
	}
	return true
}
