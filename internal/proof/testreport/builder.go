package testreport

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

const (
	maxOutput      = 2 << 10 // of one test's message
	maxTotalOutput = 4 << 20 // of all messages in a report

	// unnamed is the name of all tests without one. Their numbers would shift when a test is added.
	unnamed = "(unnamed)"
)

// builder collects what the readers of the formats find, and cleans their ids.
type builder struct {
	root    rootSpellings
	tests   []Test
	index   map[string]int // of tests, by ID
	unbuilt map[string]bool
	outputs map[string]string
	budget  outputBudget
}

func newBuilder(root string) *builder {
	return &builder{
		root:    spellingsOf(root),
		index:   map[string]int{},
		unbuilt: map[string]bool{},
		outputs: map[string]string{},
	}
}

func (b *builder) clean(text string) string { return oneLine(b.root.strip(text)) }

// add records a result. The output is kept only for a failure.
func (b *builder) add(test Test, output string) {
	if test.Outcome == NotRun {
		return
	}
	test.ID = cmp.Or(b.clean(test.ID), unnamed)
	test.Name = cmp.Or(b.clean(test.Name), unnamed)
	test.Unit, test.File = oneLine(test.Unit), oneLine(test.File)
	// Sharing the id's bytes frees the line or the document that the name was cut from.
	if strings.HasSuffix(test.ID, test.Name) {
		test.Name = test.ID[len(test.ID)-len(test.Name):]
	}
	if test.Outcome == Failed && b.outputs[test.ID] == "" {
		b.addOutput(test.ID, output)
	}
	if i, seen := b.index[test.ID]; seen {
		b.tests[i] = merged(b.tests[i], test)
		return
	}
	b.index[test.ID] = len(b.tests)
	b.tests = append(b.tests, test)
}

func (b *builder) addOutput(id, output string) {
	if output == "" || b.budget.spent() {
		return
	}
	// Twice the limit leaves room for what the cleaning takes out.
	output = strings.TrimSpace(printable(b.root.strip(output[:min(len(output), 2*maxOutput)])))
	b.outputs[id] = strings.ToValidUTF8(b.budget.extend("", output), "")
}

// merged joins two tests of one id. The result does not depend on their order.
func merged(a, b Test) Test {
	if a.Outcome == Passed || b.Outcome == Failed {
		a.Outcome = b.Outcome
	}
	a.Name = min(a.Name, b.Name)
	if a.Unit != b.Unit {
		a.Unit = ""
	}
	if a.File != b.File {
		a.File = ""
	}
	return a
}

func (b *builder) addUnbuilt(unit string) { b.unbuilt[cmp.Or(oneLine(unit), wholeProject)] = true }

func (b *builder) report() *Report {
	slices.SortFunc(b.tests, func(x, y Test) int { return strings.Compare(x.ID, y.ID) })
	return &Report{b.tests, slices.Sorted(maps.Keys(b.unbuilt)), b.outputs}
}

// outputBudget counts the bytes of the messages that are held in memory.
type outputBudget struct{ used int }

func (o *outputBudget) spent() bool { return o.used >= maxTotalOutput }

// extend returns a copy of the message with as much more as the limits allow.
func (o *outputBudget) extend(message, more string) string {
	room := min(len(more), maxOutput-len(message), maxTotalOutput-o.used)
	if room <= 0 {
		return message
	}
	o.used += room
	return message + strings.Clone(more[:room])
}
