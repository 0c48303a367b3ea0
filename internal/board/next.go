package board

import (
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/view/steps"
)

// nextLine is a step in the header of a page. A finished subject has none.
func nextLine(step steps.Step) g.Node {
	if step.Kind == "" {
		return nil
	}
	return h.P(h.Class("next"), g.Text("Next "), stepInFull(step))
}

// stepInFull shows a step's commands with its reason. The reason comes first if something must be done before them.
func stepInFull(step steps.Step) g.Node {
	if step.Runnable() {
		return g.Group{command(step.Command), space(), h.Span(g.Text("because "), reasonText(step.Reason))}
	}
	if gate := gateCommand(step); gate != "" {
		step.Command = gate
	}
	text := step.Reason
	if isItsOwnCure(step) {
		text = strings.TrimSuffix(text, " "+step.Command)
	}
	reason := h.Span(h.Class("step-reason"), h.B(g.Text(string(step.Kind)+":")), space(), reasonText(text))
	return g.Group{reason, stepCommands(step)}
}

// isItsOwnCure reports whether a step's reason ends by naming its command, so that nothing comes before that.
func isItsOwnCure(step steps.Step) bool { return strings.HasSuffix(step.Reason, "run: "+step.Command) }

// gateCommand returns the command that ends the reason of a gate whose files need writing first, if one does.
func gateCommand(step steps.Step) string {
	if step.Kind != steps.Specify && step.Kind != steps.Plan {
		return ""
	}
	gate := cmdline.Spec(string(step.Kind), "")
	at := strings.LastIndex(step.Reason, "run: "+gate)
	if at < 0 {
		return ""
	}
	line := step.Reason[at+len("run: "):]
	if strings.Contains(strings.TrimPrefix(line, gate), " ") {
		return ""
	}
	return line
}

// reasonText shows what a reason has between backticks as code.
func reasonText(reason string) g.Node {
	parts := strings.Split(reason, "`")
	if len(parts)%2 == 0 {
		return userText(reason)
	}
	var nodes g.Group
	for i, part := range parts {
		if i%2 == 1 {
			nodes = append(nodes, verifyCommand(part))
		} else {
			nodes = append(nodes, g.Text(part))
		}
	}
	return g.El("bdi", nodes)
}

// stepCommands shows a step's choices, or else its command.
func stepCommands(step steps.Step) g.Node {
	var nodes g.Group
	for i, choice := range step.Choices {
		if i > 0 {
			nodes = append(nodes, space(), h.Span(g.Text("or")))
		}
		nodes = append(nodes, space(), command(choice))
	}
	switch {
	case len(nodes) > 0 || step.Command == "":
		return nodes
	case step.Kind == steps.Fix && !isItsOwnCure(step):
		return g.Group{space(), h.Span(g.Text("Then")), space(), command(step.Command)}
	}
	return g.Group{space(), command(step.Command)}
}

// atWork stands where a step would, while an agent or a process has the package.
func atWork(text string) g.Node { return h.Span(icon(runs.Running), g.Text(text)) }
