package speccmd

import (
	"cmp"
	"errors"
	"strings"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/flow"
	"dotclaude/internal/project"
	"dotclaude/internal/proof"
	"dotclaude/internal/sys/git"
	"dotclaude/store"
)

// Each of the functions that print a move's result takes the move's error, and returns it.

// printPackageMove prints a package's move, after any that a revision brought with it.
func printPackageMove(env *command.Env, result flow.Result, err error) error {
	warn(env, result)
	if len(result.Transitions) == 0 {
		return err
	}
	return env.PrintPartial(result, err, func(p *command.Printer) {
		printTransitions(p, result.Transitions...)
		printProof(p, "  ", result.Proof)
	})
}

func printDryRun(env *command.Env, result flow.Result, err error) error {
	warn(env, result)
	if err != nil {
		return err
	}
	return env.Print(result, func(p *command.Printer) {
		p.Line("%s: %s passes at %s; nothing was recorded", result.Change, result.Package, git.Short(result.SHA))
		printProof(p, "  ", result.Proof)
	})
}

func printProof(p *command.Printer, indent string, shown *store.Proof) {
	if shown == nil {
		return
	}
	for _, line := range proof.DescribeForReview(*shown) {
		p.Line("%s%s", indent, line)
	}
}

// printEachMove prints one line, or one JSON object, for each transition.
func printEachMove(env *command.Env, result flow.Result, err error) error {
	warn(env, result)
	for _, transition := range result.Transitions {
		printErr := env.Print(transition, func(p *command.Printer) { printTransitions(p, transition) })
		if printErr != nil {
			return errors.Join(err, printErr)
		}
	}
	return err
}

// printChangeMove prints all that a move of a change did, as one JSON object.
func printChangeMove(env *command.Env, result flow.Result, err error) error {
	warn(env, result)
	if len(result.Transitions) == 0 && err != nil {
		return err
	}
	printErr := env.Print(result, func(p *command.Printer) {
		printTransitions(p, result.Transitions...)
		if len(result.Transitions) == 0 {
			p.Line("%s: change is %s, and nothing was left to record", result.Change, result.To)
		}
		printFiles(p, result)
		if len(result.Undelivered) > 0 {
			p.Line("Not delivered, since no done package satisfies it: %s", strings.Join(result.Undelivered, ", "))
		}
		printUnproven(p, result.Unproven)
		if err == nil {
			printNextStep(p, result)
		}
	})
	return errors.Join(err, printErr)
}

// printReopen is printEachMove, with the files that leaving the archive changed.
func printReopen(env *command.Env, result flow.Result, err error) error {
	err = printEachMove(env, result, err)
	if env.JSON || !leftArchive(result) {
		return err
	}
	return errors.Join(err, env.Print(result, func(p *command.Printer) {
		printFiles(p, result.Transitions[0])
		printNextStep(p, result.Transitions[0])
	}))
}

func printFiles(p *command.Printer, result flow.Result) {
	printWritten(p, result.Files)
	printWritten(p, result.Specs)
	printWritten(p, result.ProofFiles)
	for _, file := range result.RemovedFiles {
		what := "test"
		if strings.HasPrefix(file, project.SpecsDir+"/") {
			what = "requirement"
		}
		p.Line("Removed %s, which has no %s left", file, what)
	}
}

func printNextStep(p *command.Printer, result flow.Result) {
	switch {
	case result.Folder != "":
		p.Line("Moved the change to %s. Commit %s/ to share it.", result.Folder, project.Dir)
	case result.To == store.StateDraft:
		p.Line("Next: edit the files, then run: %s", result.Next)
	case result.To == store.StateSpecified:
		p.Line("Next: write the briefs in packages/ (design.md has an example), then run: %s", result.Next)
	case result.To == store.StatePlanned:
		offerRun(p, result.Change)
	}
}

// offerRun tells a person how to have a change built. Scripts and agents, who read the piped text, do not get it.
func offerRun(p *command.Printer, change string) {
	if p.OnTerminal() {
		p.Line("To have agents build it, run: dotclaude run %s", change)
	}
}

func printTransitions(p *command.Printer, transitions ...flow.Result) {
	for _, t := range transitions {
		subject := cmp.Or(t.Package, "change")
		if t.From == t.To && p.OnTerminal() {
			p.Line("%s: %s %s, and is still %s", t.Change, subject, whatHappened(t), stateWord(p, t.To))
		} else {
			p.Line("%s: %s %s -> %s", t.Change, subject, cmp.Or(t.From, "new"), stateWord(p, t.To))
		}
	}
}

func printWritten(p *command.Printer, files []string) {
	for _, file := range files {
		p.Line("Wrote %s", file)
	}
}

func printUnproven(p *command.Printer, subjects []string) {
	if len(subjects) > 0 {
		p.Line("%s %s", p.Paint(command.Yellow, "History that skips a gate is unproven:"), strings.Join(subjects, ", "))
	}
}

// warn writes a move's warnings, and the end of the output of a command that failed.
func warn(env *command.Env, result flow.Result) {
	env.WarnEach(result.Warnings)
	if !env.JSON {
		env.Notice(func(p *command.Printer) { printTail(p, "", result.FailedOutput) })
	}
}

func printTail(p *command.Printer, indent, output string) {
	const shown = 40
	lines := strings.Split(strings.TrimRight(output, "\n"), "\n")
	p.Block(indent, strings.Join(lines[max(0, len(lines)-shown):], "\n"))
}
