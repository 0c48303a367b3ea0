package testreport

import (
	"maps"
	"slices"
	"strings"
)

const (
	maxOutput      = 2 << 10 // of one test's message
	maxTotalOutput = 4 << 20 // of all messages in a report
)

// builder collects what the readers of the formats find.
type builder struct {
	tests      []Test
	index      map[string]int // of tests, by ID
	unbuilt    map[string]bool
	outputs    map[string]string
	outputSize int
}

func newBuilder() *builder {
	return &builder{index: map[string]int{}, unbuilt: map[string]bool{}, outputs: map[string]string{}}
}

func (b *builder) add(test Test, output string) {
	if test.Outcome == Failed && b.outputs[test.ID] == "" && b.outputSize < maxTotalOutput {
		b.outputs[test.ID] = output[:min(len(output), maxOutput)]
		b.outputSize += len(b.outputs[test.ID])
	}
	i, seen := b.index[test.ID]
	if !seen {
		b.index[test.ID] = len(b.tests)
		b.tests = append(b.tests, test)
		return
	}
	if b.tests[i].Outcome == Passed || test.Outcome == Failed {
		b.tests[i].Outcome = test.Outcome
	}
}

func (b *builder) report() *Report {
	slices.SortFunc(b.tests, func(x, y Test) int { return strings.Compare(x.ID, y.ID) })
	return &Report{b.tests, slices.Sorted(maps.Keys(b.unbuilt)), b.outputs}
}
