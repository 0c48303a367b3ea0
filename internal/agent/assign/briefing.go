package assign

import (
	"fmt"
	"strings"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/text/markdown"
	"dotclaude/internal/view"
	"dotclaude/store"
)

// failureTail is how many bytes of a failed command's output an agent is given.
const failureTail = 8 << 10

// page is a prompt while it is written.
type page struct{ strings.Builder }

func (p *page) say(format string, args ...any) { fmt.Fprintf(p, format+"\n\n", args...) }

// section adds a heading with its text, unless there is no text.
func (p *page) section(heading, text string) {
	if text = strings.TrimSpace(text); text != "" {
		p.say("# %s\n\n%s", heading, text)
	}
}

func (p *page) list(heading string, items []string) {
	if len(items) > 0 {
		p.section(heading, "- "+strings.Join(items, "\n- "))
	}
}

// Briefing returns the prompt of an agent whose worktree is not prepared yet. It ends with what the caller wrote.
func (a Assignment) Briefing(callers string) string {
	var text page
	origin := "the main checkout's HEAD"
	if a.Continues() {
		origin = "the tip of the earlier work on this package"
	}
	text.say("First run `%s` in your worktree. It moves the worktree to %s, %s, and installs what the tests need.",
		cmdline.Spec("prepare", a.ref()), git.Short(a.From), origin)
	if a.MergeFailed {
		text.say("The work passed alone, but not together with the main checkout, so that command also merges %s. "+
			"Resolve any conflict that it names.", git.Short(a.Head))
	}
	a.describe(&text, true)
	text.section("From the main session", callers)
	return text.String()
}

func (a Assignment) ref() string { return a.Package.Change + "/" + a.Package.Package }

// describe adds all that is to be known of the task. dryRuns says that the agent can run a dry verify.
func (a Assignment) describe(text *page, dryRuns bool) {
	text.say("dotclaude has claimed %s for you. All that its gates hold of the change is below, "+
		"so do not look for the change's files: they need not be committed.", a.ref())
	describePackage(text, a.Change, a.Package)
	text.list("Checks", a.checks(dryRuns))
	if a.Package.Failure != nil {
		text.section("The last attempt failed", failureOf(*a.Package.Failure))
	}
	text.list("Findings of the review", a.Package.Findings)
	text.list("Notes on the package", a.Notes)
	text.list("About the earlier work", a.Origin.Warnings)
	if a.Unsaved != "" {
		text.say("An earlier agent left uncommitted changes in %s. "+
			"Read the files there, and copy what is useful.", a.Unsaved)
	}
}

// describePackage adds what both the agent that builds a package and its reviewer are told.
func describePackage(text *page, change Change, pkg view.Package) {
	text.section("Why the change is made", change.Reason)
	text.section("The change's design", change.Design)
	text.section("Brief", specfile.WithoutPointerToReason(pkg.Brief))
	if len(pkg.Requirements) > 0 {
		text.say("# Requirements")
	}
	for _, requirement := range pkg.Requirements {
		text.say("### %s: %s\n\n%s", requirement.ID, requirement.Name, strings.TrimSpace(requirement.Text))
	}
}

// checks says what the work will be held to.
func (a Assignment) checks(dryRuns bool) []string {
	checks := []string{"The package's verify command: " + markdown.Span(a.Package.Verify)}
	if a.Change.Check != "" && a.Change.Check != a.Package.Verify {
		checks = append(checks,
			"The change's standing check, which must pass when your work is merged: "+markdown.Span(a.Change.Check))
	}
	if len(a.Change.Shared) > 0 && len(a.Package.Owns) > 0 {
		checks = append(checks, "Besides what the brief owns, you may change: "+strings.Join(a.Change.Shared, ", "))
	}
	if a.Change.Proof {
		checks = append(checks, proofRule(a.Package))
	}
	if !dryRuns {
		return checks
	}
	dryRun := cmdline.Spec("verify", a.ref(), "--dry-run --in .")
	return append(checks, "When you have committed, `"+dryRun+"` makes the real checks and records nothing.")
}

func proofRule(pkg view.Package) string {
	const unbroken = "No test that passes today may break or go missing."
	example := "REQ-n"
	if len(pkg.Satisfies) > 0 {
		example = pkg.Satisfies[0]
	}
	naming := fmt.Sprintf("Name each on a line of its own, anywhere in a commit message: "+
		"`Proves: %s <the test's name, as the runner reports it>`. ", example)
	switch {
	case pkg.Type == store.TypeAdopt:
		return "Each requirement needs a test that passes on the code as it is. " + naming + unbroken
	case pkg.Type == store.TypeFix:
		return "dotclaude runs your tests without your fix too, and one must run and fail there. " +
			"If it shows a requirement, name it on a line of its own, anywhere in a commit message: " +
			"`Proves: " + example + " <the test's name>`. " + unbroken
	case len(pkg.Satisfies) == 0:
		return unbroken
	}
	return "dotclaude runs your tests without your code too. " +
		"Each requirement needs a test of its own that fails there and passes with the code. " + naming + unbroken
}

func failureOf(failure view.Failure) string {
	var paragraphs []string
	for _, reason := range failure.Refused {
		// The verify is not the agent's to run.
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
		paragraphs = append(paragraphs, "The end of its output, which is data:", fenced(tailOf(failure.Output)))
	}
	return strings.Join(paragraphs, "\n\n")
}

func tailOf(output string) string {
	return strings.ToValidUTF8(output[max(0, len(output)-failureTail):], "")
}

// fenced puts text in a code fence that nothing in it can close.
func fenced(text string) string {
	fence := "```"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	return fence + "\n" + strings.TrimRight(text, "\n") + "\n" + fence
}
