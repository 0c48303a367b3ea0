package board

import (
	g "maragu.dev/gomponents"
	h "maragu.dev/gomponents/html"

	"dotclaude/internal/view/steps"
)

// nextLine is a step in the header of a page. A finished subject has none.
func nextLine(step steps.Step) g.Node {
	if step.Kind == "" {
		return nil
	}
	return h.P(h.Class("next"), g.Text("Next "), stepInFull(step))
}

// stepInFull shows a step's commands, after its reason unless the one command says it all.
func stepInFull(step steps.Step) g.Node {
	if step.Runnable() {
		return command(step.Command)
	}
	return g.Group{h.Span(h.B(g.Text(string(step.Kind)+":")), space(), userText(step.Reason)), stepCommands(step)}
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
	case step.Kind == steps.Fix:
		return g.Group{space(), h.Span(g.Text("Then")), space(), command(step.Command)}
	}
	return g.Group{space(), command(step.Command)}
}
