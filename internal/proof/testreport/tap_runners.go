package testreport

import (
	"cmp"
	"strings"
)

// tapTests turns the points of a document into tests.
type tapTests struct {
	results *builder
	count   int
}

// addTAPTests adds the tests of a document that followed the marker of a file, if any, and returns their number.
func addTAPTests(results *builder, doc *tapDocument, markedFile string) int {
	t := tapTests{results: results}
	if doc.isTape() {
		t.addTape(doc, markedFile)
		return t.count
	}
	var failedFiles []string
	for _, point := range withoutPrints(doc.points) {
		file, title, _ := strings.Cut(point.name, " > ")
		switch {
		case title != "" && namesTestFile(file, markedFile) && !doc.hasSubtests: // Vitest's tap-flat
			file = results.root.relative(file)
			point.name = afterLast(title, " > ")
			t.add(point, file, joinID(file, strings.TrimSuffix(strings.TrimSuffix(title, point.name), " > ")))
		case standsForFile(point, doc, markedFile):
			file = cmp.Or(markedFile, results.root.relative(point.name))
			t.addAll(point.children, file, file)
			if point.outcome != Passed && point.outcome != Skipped && len(point.children) == 0 {
				failedFiles = append(failedFiles, file)
			}
		default:
			t.add(point, markedFile, markedFile)
		}
	}
	// A file that reported tests did load, and died later. Only a marker shows whose tests they are.
	if markedFile == "" || t.count == 0 {
		for _, file := range failedFiles {
			results.addUnbuilt(file)
		}
	}
	return t.count
}

func standsForFile(point *tapPoint, doc *tapDocument, markedFile string) bool {
	if doc.hasSubtests && point.isSuite {
		return false // describe("cart.test.js")
	}
	return doc.hasSubtests && point.isProcess || doc.versioned && namesTestFile(point.name, markedFile)
}

func (t *tapTests) addAll(points []*tapPoint, file, parentID string) {
	for _, point := range withoutPrints(points) {
		t.add(point, file, parentID)
	}
}

func (t *tapTests) add(point *tapPoint, file, parentID string) {
	name := cmp.Or(point.name, unnamed)
	id := joinID(parentID, name)
	t.addAll(point.children, file, id)
	t.count++
	if point.isSuite || point.outcome == Failed && isMochaHook(name) {
		return
	}
	t.results.add(Test{ID: id, Name: name, Unit: file, File: file, Outcome: point.outcome}, point.output)
}

// addTape makes a test of each comment that has assertions after it.
func (t *tapTests) addTape(doc *tapDocument, file string) {
	assertions := withoutPrints(doc.points)
	for i, comment := range doc.comments {
		test := tapPoint{name: comment}
		for len(assertions) > 0 && assertions[0].comments == i+1 {
			test.takeAssertion(assertions[0])
			assertions = assertions[1:]
		}
		if directive, name, _ := strings.Cut(comment, " "); directive == "SKIP" || directive == "TODO" {
			test.name, test.outcome = name, Skipped
		} else if i == len(doc.comments)-1 && !doc.planned {
			test.outcome, test.output = Failed, cmp.Or(test.output, "the process ended during this test")
		}
		t.add(&test, file, file)
	}
}

// takeAssertion counts an assertion toward a tape test. The test is skipped only if all its assertions are.
func (p *tapPoint) takeAssertion(assertion *tapPoint) {
	switch {
	case p.outcome == Failed:
	case assertion.outcome == Failed:
		p.outcome, p.output = Failed, assertion.name+"\n"+assertion.output
	case p.outcome != Passed:
		p.outcome = assertion.outcome
	}
}
