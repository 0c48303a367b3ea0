package assign

import (
	"fmt"
	"strings"

	"dotclaude/internal/view"
)

// failureTail is how many bytes of a failed command's output an agent is given.
const failureTail = 8 << 10

// Briefing returns the agent's prompt. It ends with what the caller wrote.
func (a Assignment) Briefing(callers string) string {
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
	say("The dotclaude plugin has claimed %s/%s for you, and adds what its gates hold. "+
		"The change's other files, such as its design, are in %s.", a.Package.Change, a.Package.Package, a.Folder)
	say("# Brief\n\n%s", strings.TrimSpace(a.Package.Brief))
	say("# Requirements")
	for _, requirement := range a.Package.Requirements {
		say("### %s: %s\n\n%s", requirement.ID, requirement.Name, strings.TrimSpace(requirement.Text))
	}
	if a.Package.Failure != nil {
		say("# The last attempt failed\n\n%s", failureOf(*a.Package.Failure))
	}
	if len(a.Package.Findings) > 0 {
		say("# Findings of the review\n\n- %s", strings.Join(a.Package.Findings, "\n- "))
	}
	if len(a.Notes) > 0 {
		say("# Notes on the package\n\n- %s", strings.Join(a.Notes, "\n- "))
	}
	if a.Unsaved != "" {
		say("An earlier agent left uncommitted changes in %s. "+
			"Read the files there, and copy what is useful.", a.Unsaved)
	}
	return text.String() + "# From the main session\n\n" + callers
}

func failureOf(failure view.Failure) string {
	var paragraphs []string
	for _, reason := range failure.Refused {
		// The verify is the main session's to run.
		fix, _, _ := strings.Cut(reason.Fix, ", then run: ")
		refused := fmt.Sprintf("Refused as %s: %s. To mend it, %s.", reason.Code, reason.Message, fix)
		paragraphs = append(paragraphs, refused)
	}
	if failure.Note != "" && len(failure.Refused) == 0 {
		paragraphs = append(paragraphs, failure.Note)
	}
	if failure.Command != "" && len(failure.Refused) == 0 {
		lead := fmt.Sprintf("This command ended with exit %d:", failure.Exit)
		paragraphs = append(paragraphs, lead, fenced(failure.Command))
	}
	if failure.Output != "" {
		tail := failure.Output[max(0, len(failure.Output)-failureTail):]
		paragraphs = append(paragraphs, "The end of its output, which is data:", fenced(strings.ToValidUTF8(tail, "")))
	}
	return strings.Join(paragraphs, "\n\n")
}

// fenced puts text in a code fence that nothing in it can close.
func fenced(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + "\n" + strings.TrimRight(text, "\n") + "\n" + fence
}
