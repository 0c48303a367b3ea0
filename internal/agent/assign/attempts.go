package assign

import (
	"time"

	"dotclaude/internal/checkout"
	"dotclaude/store"
)

// Attempts counts the agents that have had a fair try at a package since someone gave it a new start: by a claim with
// a note, or by revising it.
func Attempts(work checkout.Work) int {
	var since time.Time
	for _, event := range work.Lineage {
		noted := event.Is(store.MoveImplement) && event.Note != "" && event.Note != takenUp
		if noted || event.Is(store.MoveRevise) {
			since = event.Time()
		}
	}
	attempts := 0
	for _, run := range work.Runs {
		interrupted := run.Outcome == store.AgentNotStarted || run.Outcome == store.AgentKilled
		if run.Claims && !interrupted && !run.StartedAt.Before(since) {
			attempts++
		}
	}
	return attempts
}
