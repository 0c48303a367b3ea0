package board

import (
	"strings"

	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"dotclaude/internal/agent/runs"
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
	offer := step.Offer()
	reason := h.Span(h.Class("step-reason"), h.B(g.Text(string(step.Kind)+":")), space(), reasonText(offer.Reason))
	return g.Group{reason, stepCommands(offer)}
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
func stepCommands(offer steps.Offer) g.Node {
	var nodes g.Group
	for i, choice := range offer.Choices {
		if i > 0 {
			nodes = append(nodes, space(), h.Span(g.Text("or")))
		}
		nodes = append(nodes, space(), command(choice))
	}
	switch {
	case len(nodes) > 0 || offer.Command == "":
		return nodes
	case offer.Afterwards:
		return g.Group{space(), h.Span(g.Text("Then")), space(), command(offer.Command)}
	}
	return g.Group{space(), command(offer.Command)}
}

// atWork stands where a step would, while an agent or a process has the package.
func atWork(text string) g.Node { return h.Span(icon(runs.Running), g.Text(text)) }
