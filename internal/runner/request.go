package runner

import (
	"fmt"
	"math"

	"dotclaude/internal/agent/dispatch"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/text/input"
	"dotclaude/internal/view/steps"
)

// DefaultJobs is how many agents work at once, unless the user or the allowance says otherwise.
const DefaultJobs = 4

// End is how far a run takes a change.
type End string

// The ends.
const (
	UntilApprove End = "approve"
	UntilMerge   End = "merge"
	UntilArchive End = "archive"
)

// Ends lists the ends.
func Ends() []string { return []string{string(UntilApprove), string(UntilMerge), string(UntilArchive)} }

// Request says what to run, and within which bounds.
type Request struct {
	// Change may be empty where there is no doubt which is meant.
	Change string
	// Host replaces `run.host`, unless it is empty.
	Host           string
	Jobs, Attempts int
	// Budget is in dollars, for all that runners have spent on the change. It is nil if there is none.
	Budget *float64
	Until  End
	// Push lands each merge on the team's remote, where runners in other clones may work on the same change.
	Push bool
}

// Check turns down a request that makes no sense.
func (r Request) Check() error {
	switch {
	case r.Jobs < 1:
		return input.Errorf("--jobs must be 1 or more")
	case r.Attempts < 1:
		return input.Errorf("--attempts must be 1 or more")
	case r.Budget != nil && (*r.Budget < 0 || math.IsNaN(*r.Budget) || math.IsInf(*r.Budget, 0)):
		return input.Errorf("--budget must be a number of dollars, such as 20")
	case r.Push && r.Until == UntilApprove:
		return input.Errorf("--until approve merges nothing, so --push has nothing to push")
	case r.Until == "":
		return input.Errorf("--until is empty, and must be approve, merge or archive")
	}
	return input.OneOf("--until", string(r.Until), Ends()...)
}

// takes reports whether the runner runs the command of such a step itself.
func (r Request) takes(kind steps.Kind) bool {
	switch kind {
	case steps.Verify, steps.Sync:
		return true
	case steps.Merge:
		return r.Until != UntilApprove
	case steps.Accept, steps.Archive:
		return r.Until == UntilArchive
	default:
		return false
	}
}

// Line returns the command that makes the same request again.
func (r Request) Line(change string) string {
	if r.Budget == nil {
		return r.lineWithoutBudget(change)
	}
	return r.lineWithoutBudget(change) + fmt.Sprint(" --budget ", *r.Budget)
}

func (r Request) lineWithoutBudget(change string) string {
	line := cmdline.Run(change)
	if r.Host != "" {
		line += " --host " + r.Host
	}
	if r.Jobs != DefaultJobs {
		line += fmt.Sprint(" --jobs ", r.Jobs)
	}
	if r.Attempts != dispatch.DefaultAttempts {
		line += fmt.Sprint(" --attempts ", r.Attempts)
	}
	if r.Until != UntilMerge {
		line += " --until " + string(r.Until)
	}
	if r.Push {
		line += " --push"
	}
	return line
}
