package hook_test

import (
	"strings"
	"testing"

	"dotclaude/internal/agent/handoff"
)

// A conversation that resumes a handoff is told both texts.
func TestTheSessionsStartAndAResumedHandoffAgreeOnWhatMayBegin(t *testing.T) {
	r := planned(t, 1)
	start := r.hook("SessionStart", fields{"source": "clear"}).Get("hookSpecificOutput.additionalContext").Str
	r.contains(start, "/dotclaude:implement", handoff.OnlyWhatWasAsked)
	r.lacks(start, "begin with")

	r.write("handoff.md", "## Goal\nFinish it.\n## Constraints\nNone\n## State\nPlanned.\n"+
		"## Next step\nImplement P1.\n## Ruled out\nNone\n")
	instructions, rest, _ := strings.Cut(r.run("handoff", "resume", "handoff.md"), "<handoff>")
	r.contains(instructions, handoff.OnlyWhatWasAsked, "begin with Next step", "If Next step goes beyond them")
	r.contains(rest, "not what the user asked for", "<state>")
}
