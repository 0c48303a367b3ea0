package testreport

import (
	"fmt"
	"strings"
)

// tapPoint is an "ok" or "not ok" line, with its diagnostics and subtests.
type tapPoint struct {
	name       string
	outcome    Outcome
	output     string
	children   []*tapPoint
	number     int  // 0 if it has none
	comments   int  // how many of the document's comments precede it
	dashed     bool // a dash precedes the name
	opensBlock bool // the line ends in "{", so its subtests follow it, as Vitest writes them
	isSuite    bool // a describe block
	isProcess  bool // it has an exit code, so node:test means a file by it
}

// tapLevel is the points of one indentation that still wait for their parent.
type tapLevel struct {
	indent  int
	points  []*tapPoint
	planned bool // without a plan, indented lines that look like points are part of a message
}

// tapDocument builds the tree of one document from its lines.
type tapDocument struct {
	versioned   bool
	planned     bool
	planIsLast  bool
	plan        int
	bailedOut   bool
	hasSubtests bool     // a "# Subtest" comment, which node:test writes for every test
	comments    []string // the other comments, up to the plan

	points []*tapPoint // at the top
	nested []tapLevel  // by rising indentation

	last       *tapPoint // the point that diagnostics belong to
	lastIndent int
	inYAML     bool
	yamlIndent int
	budget     outputBudget
}

func (d *tapDocument) isComplete() bool {
	inSubtest := len(d.nested) > 0 && d.nested[0].planned
	return d.bailedOut || d.planned && (d.planIsLast || len(d.points) >= d.plan && !inSubtest)
}

// isTAP reports whether this is more than other output with a line that starts with "ok".
func (d *tapDocument) isTAP(marked bool) bool {
	numbered := len(d.points) > 0 && d.points[0].number > 0
	return d.versioned || d.planned && (len(d.points) > 0 || d.plan == 0) || numbered && (marked || d.bailedOut)
}

// isTape reports whether comments name the tests, and the points are their assertions.
func (d *tapDocument) isTape() bool {
	if !d.versioned || d.hasSubtests || len(d.comments) == 0 {
		return false
	}
	points := withoutPrints(d.points)
	return len(points) == 0 || points[0].comments > 0 && !points[0].dashed
}

// withoutPrints leaves out the points without a number if others have one: a test printed them.
func withoutPrints(points []*tapPoint) []*tapPoint {
	var numbered []*tapPoint
	for _, point := range points {
		if point.number > 0 {
			numbered = append(numbered, point)
		}
	}
	if len(numbered) == 0 {
		return points
	}
	return numbered
}

func (d *tapDocument) addPoint(point *tapPoint, indent int) error {
	if d.bailedOut || d.planIsLast {
		return nil
	}
	point.children = d.takeChildren(indent)
	point.comments = len(d.comments)
	d.last, d.lastIndent = point, indent
	if indent == 0 {
		d.points = append(d.points, point)
		return nil
	}
	level := d.level(indent)
	level.points = append(level.points, point)
	if len(d.nested) > maxNesting {
		return fmt.Errorf("its subtests are nested more than %d deep", maxNesting)
	}
	return nil
}

// takeChildren closes the levels deeper than indent, and returns the points of the outermost of them.
func (d *tapDocument) takeChildren(indent int) []*tapPoint {
	var children []*tapPoint
	for len(d.nested) > 0 && d.nested[len(d.nested)-1].indent > indent {
		if level := d.nested[len(d.nested)-1]; level.planned {
			children = level.points
		}
		d.nested = d.nested[:len(d.nested)-1]
	}
	return children
}

// level returns the innermost level, which it opens if it has less than this indentation.
func (d *tapDocument) level(indent int) *tapLevel {
	if len(d.nested) == 0 || d.nested[len(d.nested)-1].indent < indent {
		d.nested = append(d.nested, tapLevel{indent: indent})
	}
	return &d.nested[len(d.nested)-1]
}

func (d *tapDocument) addPlan(count, indent int) {
	d.last = nil
	d.takeChildren(indent)
	if indent > 0 {
		d.level(indent).planned = true
		return
	}
	d.planned, d.plan, d.planIsLast = true, count, len(d.points) > 0
}

func (d *tapDocument) addComment(comment string, indent int) {
	switch {
	case comment == "Subtest" || strings.HasPrefix(comment, "Subtest:"):
		d.hasSubtests, d.last = true, nil
		// Node 24 passes on the "1..0" of a file in which a filter matched nothing, and then goes on.
		if d.planned && d.plan == 0 {
			d.planned, d.planIsLast = false, false
		}
	case d.versioned && indent == 0 && !d.planned && !d.hasSubtests:
		d.comments, d.last = append(d.comments, comment), nil
	default:
		d.addOutput(comment)
	}
}

// addText takes a line that is no point, plan or comment.
func (d *tapDocument) addText(line string, indent int) {
	switch text := strings.TrimSpace(line); {
	case text == "}":
		d.closeBlock(indent)
	case d.last != nil && indent > d.lastIndent && text == "---":
		d.inYAML, d.yamlIndent = true, indent
	case indent > d.lastIndent:
		d.addOutput(line[d.lastIndent:]) // Mocha indents the message
	}
}

// closeBlock gives the subtests before a "}" to the point that opened the block.
func (d *tapDocument) closeBlock(indent int) {
	siblings := d.points
	for _, level := range d.nested {
		if level.indent == indent {
			siblings = level.points
		}
	}
	if len(siblings) == 0 || !siblings[len(siblings)-1].opensBlock {
		return
	}
	parent := siblings[len(siblings)-1]
	parent.name = strings.TrimSuffix(parent.name, " {")
	parent.children, parent.isSuite, parent.opensBlock = d.takeChildren(indent), true, false
}

// takeDiagnostics consumes a line of an open YAML block. Only three plain keys matter, so the block is not parsed,
// and one that is not valid YAML, as tape's often are, does no harm.
func (d *tapDocument) takeDiagnostics(line string) bool {
	if !d.inYAML {
		return false
	}
	text := strings.TrimLeft(line, " ")
	indent := len(line) - len(text)
	switch {
	case text == "":
		return true
	case indent < d.yamlIndent:
		d.inYAML = false
		return false
	case indent > d.yamlIndent:
		d.addOutput(line[d.yamlIndent:])
		return true
	}
	key, value, _ := strings.Cut(text, ":")
	value = strings.Trim(value, ` '"`)
	switch strings.TrimRight(key, " ") {
	case "...":
		d.inYAML = false
	case "type":
		d.last.isSuite = value == "suite"
	case "exitCode":
		d.last.isProcess = true
	case "failureType":
		if value == nodeCancelled && d.last.outcome == Failed {
			d.last.outcome = NotRun
		}
	case "duration_ms":
	default:
		d.addOutput(text)
	}
	return true
}

func (d *tapDocument) addOutput(line string) {
	if d.last != nil && d.last.outcome == Failed && !d.budget.spent() {
		d.last.output = d.budget.extend(d.last.output, line+"\n")
	}
}
