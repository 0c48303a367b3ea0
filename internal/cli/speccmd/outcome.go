package speccmd

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/flow"
	"dotclaude/internal/project"
	"dotclaude/internal/sys/git"
	"dotclaude/store"
)

// step is one move as it is printed. From is empty for what is new.
type step struct {
	Command  string     `json:"command"`
	Change   string     `json:"change"`
	Package  string     `json:"package,omitempty"`
	From     string     `json:"from"`
	To       string     `json:"to"`
	SHA      string     `json:"sha,omitempty"`
	Verify   *store.Run `json:"verify,omitempty"`
	Verdict  string     `json:"verdict,omitempty"`
	Findings []string   `json:"findings,omitempty"`
	Decision string     `json:"decision,omitempty"`
	Note     string     `json:"note,omitempty"`

	Branch    string   `json:"branch,omitempty"`
	Merged    string   `json:"merged,omitempty"`
	Conflicts []string `json:"conflicts,omitempty"`
	DryRun    bool     `json:"dry_run,omitempty"`
	// Packages are the moves that a revision brought with it.
	Packages    []step   `json:"packages,omitempty"`
	Files       []string `json:"files,omitempty"`
	Specs       []string `json:"specs,omitzero"`
	Folder      string   `json:"folder,omitempty"`
	Undelivered []string `json:"undelivered,omitempty"`
	Unproven    []string `json:"unproven,omitempty"`
	Warnings    []string `json:"warnings,omitempty"`
	// Refused is set for a failed verify or merge, which is both a move and a refusal.
	Refused []store.Refusal `json:"refused,omitempty"`
}

func stepOf(verb string, change store.Change, e store.Event) step {
	return step{
		Command: verb, Change: change.ID, Package: e.Package, From: e.From, To: e.State, SHA: e.SHA, Verify: e.Verify, Verdict: e.Verdict,
		Findings: e.Findings, Decision: e.Decision, Note: e.Note, Branch: e.Branch, Merged: e.Merged, Conflicts: e.Conflicts,
	}
}

func (s step) print(p *command.Printer) {
	p.Line("%s: %s %s -> %s", s.Change, cmp.Or(s.Package, "change"), cmp.Or(s.From, "new"), paintState(p, s.To, s.To))
}

// warn writes a move's warnings, and the end of the output of a command that failed.
func warn(env *command.Env, o flow.Outcome) {
	for _, warning := range o.Warnings {
		env.Warn(warning)
	}
	if o.Evidence != nil && !o.Evidence.Passed() && !env.JSON {
		env.Notice(func(p *command.Printer) { printTail(p, "", o.Evidence.Output.Text) })
	}
}

func printTail(p *command.Printer, indent, output string) {
	const shown = 40
	if lines := strings.Split(strings.TrimRight(output, "\n"), "\n"); output != "" {
		p.Block(indent, strings.Join(lines[max(0, len(lines)-shown):], "\n"))
	}
}

// printPackageMove prints the package's own move, which is the last, and returns the move's error.
func printPackageMove(env *command.Env, verb string, o flow.Outcome, err error) error {
	warn(env, o)
	if len(o.Events) == 0 {
		return err
	}
	last := stepOf(verb, o.Change, o.Events[len(o.Events)-1])
	last.Warnings = o.Warnings
	for _, event := range o.Events[:len(o.Events)-1] {
		if event.Package == last.Package {
			// The revision that came with a claim is one step with it.
			last.From = event.From
		} else if event.Package != "" {
			last.Packages = append(last.Packages, stepOf(verb, o.Change, event))
		}
	}
	if refused, ok := errors.AsType[*store.Refused](err); ok {
		last.Refused, err = refused.Reasons, command.Printed(refused)
	}
	return errors.Join(err, env.Print(last, func(p *command.Printer) {
		for _, s := range append(last.Packages, last) {
			s.print(p)
		}
	}))
}

// printEachMove prints one line for each event.
func printEachMove(env *command.Env, verb string, o flow.Outcome, err error) error {
	warn(env, o)
	for _, event := range o.Events {
		s := stepOf(verb, o.Change, event)
		err = errors.Join(err, env.Print(s, s.print))
	}
	return err
}

// printChangeMove prints all that a move of a change did, as one JSON object.
func printChangeMove(env *command.Env, verb string, o flow.Outcome, err error) error {
	warn(env, o)
	if len(o.Events) == 0 && err != nil {
		return err
	}
	whole := step{
		Command: verb, Change: o.Change.ID, From: o.Change.State, To: o.Change.State,
		Files: o.Files, Undelivered: o.Undelivered, Unproven: o.Unproven, Warnings: o.Warnings,
	}
	if verb == "archive" {
		whole.Files, whole.Specs, whole.Folder = nil, append([]string{}, o.Files...), project.ChangesDir+"/"+o.Change.Folder
	}
	var steps []step
	for _, event := range o.Events {
		steps = append(steps, stepOf(verb, o.Change, event))
	}
	for _, s := range slices.Backward(steps) {
		if s.Package == "" {
			whole.From = s.From
		}
	}
	whole.Packages = slices.DeleteFunc(slices.Clone(steps), func(s step) bool { return s.Package == "" })
	return errors.Join(err, env.Print(whole, func(p *command.Printer) {
		for _, s := range steps {
			s.print(p)
		}
		if len(steps) == 0 {
			p.Line("%s: change is %s, and nothing was left to record", whole.Change, whole.To)
		}
		for _, file := range o.Files {
			p.Line("Wrote %s", file)
		}
		if len(o.Undelivered) > 0 {
			p.Line("Not delivered, since no done package satisfies it: %s", strings.Join(o.Undelivered, ", "))
		}
		printUnproven(p, o.Unproven)
		switch {
		case err != nil:
		case whole.Folder != "":
			p.Line("Moved the change to %s. Commit %s/ to share it.", whole.Folder, project.Dir)
		case whole.To == store.Draft:
			p.Line("Next: edit the files, then run: %s", o.Change.Next())
		case whole.To == store.Specified:
			p.Line("Next: write the briefs in packages/ (design.md has an example), then run: %s", o.Change.Next())
		}
	}))
}

func printUnproven(p *command.Printer, subjects []string) {
	if len(subjects) > 0 {
		p.Line("%s %s", p.Paint(command.Yellow, "History that skips a gate is unproven:"), strings.Join(subjects, ", "))
	}
}

func printDryRun(env *command.Env, pkg store.Package, evidence store.Evidence) error {
	s := step{Command: "verify", Change: pkg.Change.ID, Package: pkg.ID, From: pkg.State, To: pkg.State, SHA: evidence.SHA, Verify: evidence.Run, DryRun: true}
	return env.Print(s, func(p *command.Printer) {
		p.Line("%s: %s passes at %s; nothing was recorded", s.Change, s.Package, git.Short(s.SHA))
	})
}
