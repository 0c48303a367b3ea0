package main

import (
	"slices"
	"strings"
)

// leeway is what may differ in the JSON of one command. All other values must stay as they are.
type leeway struct {
	// words names the fields that advise a reader. Their wording may be corrected, so only their type counts.
	words []string
	// durations names the numbers that follow the clock. Only their type counts.
	durations []string
	// anyType names the fields, within those, that carry any JSON value. They must only be there.
	anyType []string
	// listKey, if set, is the field that identifies the items of a list that may grow.
	listKey string
}

// leewayFor returns the leeway of a command line. ownProjects says that each build wrote the project that it read.
func leewayFor(command string, ownProjects bool) leeway {
	l := leeway{words: []string{"next", "fix", "message", "problem", "warnings"}}
	if ownProjects {
		l.durations = []string{"duration_ms", "seconds", "median_seconds"}
	}
	is := func(prefix string) bool { return strings.HasPrefix(command, prefix) }
	switch {
	case is("report") && command != reportOnArchivedChange:
		// The time in a state that is not yet left grows from one call to the next.
		l.durations = []string{"seconds", "median_seconds"}
	case is("usage"), is("spec runs"):
		l.words = append(l.words, "reason")
	case is("search"):
		l.words = append(l.words, "skipped")
	case is("handoff resume"):
		l.words = append(l.words, "prompt")
	case is("install"):
		l.words = append(l.words, "version")
	case is("setup"):
		// The settings that setup proposes follow the commands and the host.
		l.words = append(l.words, "notices", "changes", "steps")
		l.anyType = []string{"old", "new"} // each has the type of its setting
		l.listKey = "plugin"
	case is("doctor"):
		l.listKey = "check"
	case is("sql --schema"):
		l.words = append(l.words, "meaning")
		l.listKey = "name"
	case is("skill starters"):
		l.words = append(l.words, "description")
		l.listKey = "name"
	}
	return l
}

// onlyTypeCounts reports whether a field may have any value of its type.
func (l leeway) onlyTypeCounts(key string, value any) bool {
	// A number is never advice: `warnings` is a count in `skill lint`.
	if _, isNumber := value.(float64); isNumber {
		return slices.Contains(l.durations, key)
	}
	return slices.Contains(l.words, key)
}
