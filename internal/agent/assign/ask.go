package assign

import "strings"

// The lines with which an agent's report asks for something that only a person can give.
const (
	needsLine = "Needs:"
	specLine  = "Spec:"
)

// Ask is such a line.
type Ask struct {
	Line string
	// ForFile says that it asks for a file outside `owns`, and not for a change to the spec.
	ForFile bool
}

// AskIn returns the last ask in an agent's report.
func AskIn(report string) (ask Ask, found bool) {
	const length = 500
	for line := range strings.Lines(report) {
		line = strings.Trim(strings.ReplaceAll(line, "**", ""), "`- \t\r\n")
		if strings.HasPrefix(line, needsLine) || strings.HasPrefix(line, specLine) {
			ask.Line = strings.ToValidUTF8(line[:min(len(line), length)], "")
			ask.ForFile = strings.HasPrefix(line, needsLine)
			found = true
		}
	}
	return ask, found
}
