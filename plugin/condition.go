package plugin

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// form is the way in which a host gets the texts. A text can ask for it with a condition.
type form int

const (
	// asPlugin is for Claude Code, where a hook claims a package, briefs its agent and makes the worktree.
	asPlugin form = iota
	// asKit is for every other host.
	asKit
)

// choose keeps the branch of each condition that is true on the host. A marker alone on its line takes the line along.
func choose(text string, host form) (string, error) {
	var chosen strings.Builder
	var open []bool // for each condition around this place, whether its present branch is taken
	write := func(part string) {
		if !slices.Contains(open, false) {
			chosen.WriteString(part)
		}
	}
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "<!-- ") && strings.Index(line, " -->") == len(line)-len(" -->\n") &&
			!strings.HasPrefix(line, "<!-- include: ") {
			line = strings.TrimSuffix(line, "\n")
		}
		for line != "" {
			before, rest, found := strings.Cut(line, "<!-- ")
			write(before)
			if !found {
				break
			}
			var marker string
			marker, line, _ = strings.Cut(rest, " -->")
			switch {
			case marker == "if: plugin":
				open = append(open, host == asPlugin)
			case marker == "else" && len(open) > 0:
				open[len(open)-1] = !open[len(open)-1]
			case marker == "end" && len(open) > 0:
				open = open[:len(open)-1]
			case strings.HasPrefix(marker, "include: "):
				write("<!-- " + marker + " -->")
			default:
				return "", fmt.Errorf("the marker %q cannot stand here", marker)
			}
		}
	}
	if len(open) > 0 {
		return "", errors.New("a condition has no end")
	}
	return chosen.String(), nil
}
