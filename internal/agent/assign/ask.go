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
	// Path is the file outside `owns` that it asks for. It is empty if it asks for a change to the spec.
	Path string
}

// AskIn returns the last ask in an agent's report.
func AskIn(report string) (ask Ask, found bool) {
	const length = 500
	for line := range strings.Lines(report) {
		line = strings.Trim(strings.ReplaceAll(line, "**", ""), "`- \t\r\n")
		if strings.HasPrefix(line, needsLine) || strings.HasPrefix(line, specLine) {
			ask = Ask{Line: strings.ToValidUTF8(line[:min(len(line), length)], "")}
			if rest, forFile := strings.CutPrefix(ask.Line, needsLine); forFile {
				path, _, _ := strings.Cut(rest, ",")
				ask.Path = strings.Trim(path, "` ")
			}
			found = true
		}
	}
	return ask, found
}
