package main

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
)

// findings collects what one check found. A lost field shows in many calls, so it keeps the first of each kind.
type findings struct {
	// compared counts the calls, or whatever else the check looked at.
	compared int
	// kinds is in the order of first appearance.
	kinds  []string
	first  map[string]string
	counts map[string]int
}

func newFindings() *findings {
	return &findings{first: map[string]string{}, counts: map[string]int{}}
}

func (f *findings) add(kind, message string) {
	if f.counts[kind] == 0 {
		f.kinds = append(f.kinds, kind)
		f.first[kind] = message
	}
	f.counts[kind]++
}

var listIndex = regexp.MustCompile(`\[\d+\]`)

// compareCalls compares two runs of the same commands. If this build's run was cut short, it compares what there is.
func (f *findings) compareCalls(where string, released, current []call, ids *idPairs) {
	for i := range min(len(released), len(current)) {
		command := released[i].command
		if ids != nil && subcommand(command) == "search" {
			continue // random ids order the hits of equal rank, so two projects cannot agree
		}
		f.compared++
		for _, d := range compareCall(released[i], current[i], ids) {
			kind := subcommand(command) + " " + listIndex.ReplaceAllString(d.field, "[]")
			field := cmp.Or(d.field, "the output")
			f.add(kind, fmt.Sprintf("`dotclaude %s` (%s): %s %s", command, where, field, d.problem))
		}
	}
}

// subcommand returns a command line without the arguments that name a subject. A query is kept whole.
func subcommand(command string) string {
	words := strings.Fields(command)
	switch words[0] {
	case "sql":
		return command
	case "spec", "skill", "setup", "handoff", "rules":
		return strings.Join(words[:min(2, len(words))], " ")
	}
	return words[0]
}

// messages returns one line for each kind.
func (f *findings) messages() []string {
	var lines []string
	for _, kind := range f.kinds {
		line := f.first[kind]
		more := f.counts[kind] - 1
		if more > 0 {
			line += fmt.Sprintf(" (and %d more like it)", more)
		}
		lines = append(lines, line)
	}
	return lines
}
