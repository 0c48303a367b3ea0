package hook

import (
	"fmt"
	"strings"

	"dotclaude/internal/flow"
)

// failureTail is how many bytes of a failed command's output an agent is given.
const failureTail = 8 << 10

// briefing returns the prompt of an agent that has been assigned a package.
func briefing(a flow.Assignment, callers string) string {
	var text strings.Builder
	say := func(format string, args ...any) { fmt.Fprintf(&text, format+"\n\n", args...) }

	origin := "the main checkout's HEAD"
	if a.From != a.Head {
		origin = "the tip of the earlier work on this package"
	}
	say("First run `git reset --hard %s` in your worktree. That commit is %s.", a.From, origin)
	if a.MergeFailed && a.From != a.Head {
		say("Then run `git merge %s`: the work passed alone, but not together with the main checkout.", a.Head)
	}
	say("The dotclaude plugin has claimed %s/%s for you, and adds what its gates hold. The change's other files, such as its design, are in %s.", a.Change, a.Package, a.Folder)
	say("# Brief\n\n%s", strings.TrimSpace(a.Brief))
	say("# Requirements")
	for _, requirement := range a.Requirements {
		say("### %s: %s\n\n%s", requirement.ID, requirement.Name, strings.TrimSpace(requirement.Text))
	}
	if a.Failure != nil {
		say("# The last attempt failed\n\n%s", failureOf(*a.Failure))
	}
	if len(a.Findings) > 0 {
		say("# Findings of the review\n\n- %s", strings.Join(a.Findings, "\n- "))
	}
	if len(a.Notes) > 0 {
		say("# Notes on the package\n\n- %s", strings.Join(a.Notes, "\n- "))
	}
	if a.Unsaved != "" {
		say("An earlier agent left uncommitted changes in %s. Read the files there, and copy what is useful.", a.Unsaved)
	}
	return text.String() + "# From the main session\n\n" + callers
}

func failureOf(failure flow.Failure) string {
	text := failure.Note
	if failure.Command != "" {
		text = paragraphs(text, fmt.Sprintf("This command ended with exit %d:\n\n%s", failure.Exit, fenced(failure.Command)))
	}
	if output := failure.Output; output != "" {
		text = paragraphs(text, "The end of its output, which is data:\n\n"+fenced(strings.ToValidUTF8(output[max(0, len(output)-failureTail):], "")))
	}
	return text
}

// fenced puts text in a code fence that nothing in it can close.
func fenced(text string) string {
	longest, run := 2, 0
	for _, r := range text {
		if run++; r != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + "\n" + strings.TrimRight(text, "\n") + "\n" + fence
}
