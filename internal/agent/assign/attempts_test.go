package assign

import (
	"testing"

	"dotclaude/internal/checkout"
	"dotclaude/store"
)

func TestANoteFromAClockThatIsAheadGrantsNoEndlessAttempts(t *testing.T) {
	claim := store.Event{Move: string(store.MoveImplement), At: "2030-01-01T00:00:00.000Z"}
	claim.Spawn = true
	note := store.Event{Move: string(store.MoveImplement), At: "2099-01-01T00:00:00.000Z"}
	note.Note = "Try again."
	fair := store.AgentRun{Claims: true, Outcome: store.AgentCompleted}
	limited := store.AgentRun{Claims: true, Outcome: store.AgentLimited}
	work := checkout.Work{
		Lineage: []store.Event{claim, note, claim, claim, claim},
		Runs:    []store.AgentRun{fair, fair, {Outcome: store.AgentFailed}, limited, fair},
	}
	if got := Attempts(work); got != 2 {
		t.Errorf("counted %d attempts, want 2", got)
	}
}
