package assign

import (
	"slices"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/checkout"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/view/steps"
	"dotclaude/store"
)

// Attempts counts the agents that have had a fair try at a package since someone claimed it with a note of their own.
func Attempts(work checkout.Work) int {
	builders := lists.Filter(work.Runs, func(run store.AgentRun) bool { return run.Claims })
	// Each began with a claim. That places it in the history with no clock, which may have been another machine's.
	claims := 0
	for _, event := range slices.Backward(work.Lineage) {
		if event.Is(store.MoveImplement) && isOwnNote(event.Note) {
			builders = builders[max(0, len(builders)-claims):]
			break
		}
		if event.Spawn {
			claims++
		}
	}
	return len(lists.Filter(builders, func(run store.AgentRun) bool { return !runs.Interrupted(run) }))
}

// isOwnNote reports whether someone wrote the note, and did not just take the one that dotclaude gives.
func isOwnNote(note string) bool { return note != "" && note != takenUp && note != steps.NoCommitNote }

// CutOff reports whether the last agent that worked on a package was interrupted, and no verify has come since.
func CutOff(work checkout.Work) bool {
	last, found := lists.FindLast(work.Runs, func(run store.AgentRun) bool {
		return run.Claims && (run.Outcome != store.AgentNotStarted || run.Worktree != "")
	})
	return found && runs.Interrupted(last) && last.StartedAt.After(work.LastVerify.Time())
}

// FailedReviews counts the reviewers that had a fair try at the verified work, and gave no report.
func FailedReviews(work checkout.Work) int {
	return len(lists.Filter(work.Runs, func(run store.AgentRun) bool {
		failed := run.Outcome != store.AgentCompleted && !runs.Interrupted(run)
		return !run.Claims && failed && !run.StartedAt.Before(work.Verified.Time())
	}))
}
