package runcmd

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/runner"
	"dotclaude/internal/text/phrase"
	"dotclaude/internal/view/report"
	"dotclaude/store"
)

func printEvent(p *command.Printer, event runner.Event) {
	if event.Kind == runner.Begun {
		return
	}
	at := p.Paint(command.Dim, event.At.Local().Format(time.TimeOnly))
	p.Line("%s %s %s", at, p.Paint(command.Bold, cmp.Or(event.Package, "change")), eventText(event))
}

func eventText(event runner.Event) string {
	switch event.Kind {
	case runner.Started:
		if event.Host == "" {
			return event.Step + " starts"
		}
		return fmt.Sprintf("%s starts on %s; log: %s", stepName(event), event.Host, event.Log)
	case runner.Ended:
		text := stepName(event) + ": " + event.Message
		if cost := costText(event.Cost); cost != "" {
			text += " (" + cost + ")"
		}
		return text
	default:
		return waitText(event)
	}
}

func stepName(event runner.Event) string {
	if event.Attempt == 0 {
		return event.Step
	}
	return fmt.Sprintf("%s (attempt %d)", event.Step, event.Attempt)
}

func waitText(event runner.Event) string {
	if event.Until.IsZero() {
		return "waits: " + event.Message
	}
	return "waits until " + event.Until.Local().Format("Mon 15:04:05 MST") + ": " + event.Message
}

func noticeLine(event runner.Event) string {
	if event.Package == "" {
		return event.Message
	}
	return event.Package + ": " + event.Message
}

// costText is empty for a cost that no host reported.
func costText(cost runner.Cost) string {
	var parts []string
	if cost.Dollars > 0 {
		parts = append(parts, report.Dollars(cost.Dollars))
	}
	if cost.Tokens > 0 {
		parts = append(parts, report.Number(cost.Tokens)+" tokens")
	}
	return strings.Join(parts, ", ")
}

func printResult(p *command.Printer, r runner.Result) {
	packages := phrase.Count(r.Packages, "package")
	state := "is " + string(r.State)
	if r.Reached && r.State == store.StateImplementing && r.Done == r.Packages {
		state = "is ready to accept"
	}
	summary := fmt.Sprintf("%s %s, with %d of %s done", r.Change, state, r.Done, packages)
	if cost := costText(r.Cost); cost != "" {
		summary += ", for " + cost
	}
	switch {
	case r.Reached:
		p.Line("%s %s.", p.Paint(command.Green, "Reached "+string(r.Until)+":"), summary)
	case r.Interrupted:
		p.Line("%s %s. The agents are ended, and their work is kept.", p.Paint(command.Yellow, "Interrupted:"), summary)
	default:
		p.Line("%s %s.", p.Paint(command.Red, "Stopped before "+string(r.Until)+":"), summary)
	}
	for _, caveat := range r.Caveats {
		p.Line("%s passed with %s: %s", caveat.Package, caveat.Reason, caveat.Command)
	}
	if len(r.Refused) > 0 {
		p.Line("Refused tool calls (`run.allow` in config.yaml allows a command):")
	}
	for _, call := range slices.Compact(slices.Clone(r.Refused)) {
		p.Line("  %s %s: %s", call.Package, call.Role, call.Call)
	}
	printNeeds(p, r.Needs)
	for _, waiting := range r.Waiting {
		p.Line("%s waits: %s", cmp.Or(waiting.Package, "The change"), waiting.Reason)
	}
	switch {
	case r.Next == "":
	case len(r.Needs) > 0:
		p.Line("Then, to go on: %s", r.Next)
	default:
		p.Line("Next: %s", r.Next)
	}
}

func printNeeds(p *command.Printer, needs []runner.Need) {
	if len(needs) > 0 {
		p.Line("Needs a person:")
	}
	for _, need := range needs {
		p.Line("  %s: %s", p.Paint(command.Bold, cmp.Or(need.Package, "change")), need.Reason)
		if need.Log != "" {
			p.Line("    log: %s", need.Log)
		}
		printCommands(p, "    ", need)
	}
}

func printCommands(p *command.Printer, indent string, need runner.Need) {
	if need.Command != "" {
		p.Line("%srun: %s", indent, need.Command)
	}
	for _, choice := range need.Choices {
		if choice != need.Command {
			p.Line("%s or: %s", indent, choice)
		}
	}
}

func printPlan(p *command.Printer, plan runner.Plan) {
	p.Line("A run of %s would go until %s, with at most %s at once. Nothing was started.",
		plan.Change, plan.Until, phrase.Count(plan.Jobs, "agent"))
	printNeeds(p, plan.Needs)
	for _, pkg := range plan.Packages {
		name := p.Paint(command.Bold, pkg.Package)
		switch {
		case pkg.Need != nil:
			p.Line("%s (round %d) needs a person: %s", name, pkg.Round, pkg.Need.Reason)
			printCommands(p, "  ", *pkg.Need)
		case pkg.Waits != "":
			p.Line("%s (round %d) first waits: %s", name, pkg.Round, pkg.Waits)
		default:
			p.Line("%s (round %d)", name, pkg.Round)
		}
		for _, step := range pkg.Steps {
			p.Line("  %s: %s", step.Step, step.Command)
		}
	}
	for _, closing := range plan.Closing {
		p.Line("Then: %s", closing)
	}
}
