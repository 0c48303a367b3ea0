package testreport

import (
	"errors"
	"strconv"
	"strings"
)

// markerWord starts the comment by which a loop over test files names the next one.
const markerWord = "file: "

// tapReader splits lines into TAP documents, and follows the "# file:" markers between them.
type tapReader struct {
	results *builder
	mayDie  bool // on standard output, a document ends early when its runner dies
	found   bool

	doc      *tapDocument // the one that is being read
	file     string       // from the last marker
	loaded   bool         // a test or a plan has followed that marker
	doubtful []string     // the comments from a marker on, which belong to the document if it goes on
}

// inDocument reports whether a document has announced itself and not ended, so that every line is its own.
func (t *tapReader) inDocument() bool { return t.doc != nil && t.doc.versioned && !t.doc.isComplete() }

func (t *tapReader) sawOtherReport() { t.loaded = true }

func (t *tapReader) line(line string) error {
	if t.doc != nil && t.doc.takeDiagnostics(line) {
		return nil
	}
	if isTAPVersion(line) {
		err := t.endDocument()
		t.doc = &tapDocument{versioned: true}
		return err
	}
	if file, ok := fileMarker(line); ok {
		return t.marker(file)
	}
	text := strings.TrimLeft(line, " ")
	indent := len(line) - len(text)
	if point, ok := parseTAPPoint(text); ok {
		return t.point(point, indent)
	}
	if count, ok := parseTAPPlan(text); ok {
		return t.plan(count, indent)
	}
	switch {
	case strings.HasPrefix(text, "Bail out!") && t.doc != nil:
		t.doc.bailedOut = true
	case strings.HasPrefix(text, "#") && t.doc != nil:
		t.comment(strings.TrimSpace(text[1:]), indent)
	case t.doc != nil:
		t.doc.addText(line, indent)
	}
	return nil
}

// isTAPVersion and fileMarker look at the end of the line too, since a print may have left its start filled.
func isTAPVersion(line string) bool {
	line = strings.TrimRight(line, " ")
	isVersion := strings.HasSuffix(line, "TAP version 13") || strings.HasSuffix(line, "TAP version 14")
	_, isPoint := parseTAPPoint(line)
	return isVersion && !isPoint && line[0] != ' ' && line[0] != '#'
}

func fileMarker(line string) (string, bool) {
	before, file, ok := strings.Cut(line, "# "+markerWord)
	if !ok || before != "" && (before[0] == ' ' || before[0] == '#') {
		return "", false
	}
	_, isPoint := parseTAPPoint(line)
	file = strings.TrimSpace(file)
	return file, !isPoint && file != ""
}

// marker handles a "# file:" line. Inside a document it may as well be the name of a tape test, or a print
// that node:test made a comment. It is a marker if nothing more of the document follows.
func (t *tapReader) marker(file string) error {
	t.doubtful = append(t.doubtful, markerWord+file)
	if t.inDocument() {
		return nil
	}
	return t.endDocument()
}

func (t *tapReader) comment(text string, indent int) {
	if len(t.doubtful) > 0 && indent == 0 {
		t.doubtful = append(t.doubtful, text)
		return
	}
	t.doc.addComment(text, indent)
}

func (t *tapReader) point(point *tapPoint, indent int) error {
	if err := t.continueDocument(indent == 0 && point.number == 1); err != nil {
		return err
	}
	return t.doc.addPoint(point, indent)
}

func (t *tapReader) plan(count, indent int) error {
	if indent == 0 && t.doc != nil && t.doc.planned {
		if err := t.endDocument(); err != nil {
			return err
		}
	}
	if err := t.continueDocument(false); err != nil {
		return err
	}
	t.doc.addPlan(count, indent)
	return nil
}

// continueDocument makes sure of a document for a point or a plan. TAP 12 has no line that starts one.
func (t *tapReader) continueDocument(isFirstPoint bool) error {
	if t.doc != nil && isFirstPoint && t.doc.isComplete() {
		if err := t.endDocument(); err != nil {
			return err
		}
	}
	if t.doc == nil {
		t.doc = &tapDocument{}
	}
	for _, comment := range t.doubtful {
		t.doc.addComment(comment, 0)
	}
	t.doubtful = nil
	return nil
}

// endDocument adds the tests of the open document, if any, and then acts on the markers that followed it.
func (t *tapReader) endDocument() error {
	doc := t.doc
	t.doc = nil
	if doc != nil && doc.isTAP(t.file != "") {
		if err := t.checkWhole(doc); err != nil {
			return err
		}
		t.found = true
		count := addTAPTests(t.results, doc, t.file)
		t.loaded = t.loaded || count > 0 || doc.planned
	}
	for _, comment := range t.doubtful {
		if file, ok := strings.CutPrefix(comment, markerWord); ok {
			t.endFile()
			t.file, t.loaded, t.found = t.results.root.relative(file), false, true
		}
	}
	t.doubtful = nil
	return nil
}

// checkWhole tells a document that was cut off from one whose runner died. The second is plausible only on
// standard output: for a file in a loop, for tape, and where the plan came first.
func (t *tapReader) checkWhole(doc *tapDocument) error {
	switch {
	case doc.inYAML:
		return errors.New("the TAP is cut off inside a YAML block")
	case doc.isComplete(), t.mayDie && (t.file != "" || doc.planned || doc.isTape()):
		return nil
	case doc.planned:
		return errors.New("the TAP is cut off: it has fewer tests than its plan")
	}
	return errors.New(`the TAP is cut off: it has no plan, such as "1..5"`)
}

func (t *tapReader) endFile() {
	if t.file != "" && !t.loaded {
		t.results.addUnbuilt(t.file)
	}
}

func (t *tapReader) end() error {
	err := t.endDocument()
	t.endFile()
	return err
}

// parseTAPPlan reads "1..5" and "1..0 # SKIP why".
func parseTAPPlan(text string) (int, bool) {
	rest, ok := strings.CutPrefix(text, "1..")
	if !ok {
		return 0, false
	}
	digits, _, _ := strings.Cut(rest, "#")
	count, err := strconv.Atoi(strings.TrimSpace(digits))
	return count, err == nil && count >= 0
}

// parseTAPPoint reads a line such as "not ok 3 - adds # TODO later".
func parseTAPPoint(text string) (*tapPoint, bool) {
	rest, failed := strings.CutPrefix(text, "not ")
	rest, ok := strings.CutPrefix(rest, "ok")
	// Without -json, go test prints "ok  \tpackage".
	if !ok || rest != "" && rest[0] != ' ' || strings.HasPrefix(rest, "  \t") {
		return nil, false
	}
	point := &tapPoint{outcome: Passed}
	if failed {
		point.outcome = Failed
	}
	rest = strings.TrimSpace(rest)
	if digits, after, _ := strings.Cut(rest, " "); isDigits(digits) {
		point.number, _ = strconv.Atoi(digits) // too large a number is as good as the largest
		rest = after
	}
	if rest == "-" || strings.HasPrefix(rest, "- ") {
		point.dashed, rest = true, rest[1:]
	}
	point.opensBlock = strings.HasSuffix(rest, " {")
	name, excused := splitDirective(rest)
	if excused {
		point.outcome = Skipped
	}
	point.name = strings.TrimSpace(name)
	return point, true
}

// splitDirective unescapes a description and cuts off its directive. excused is true for SKIP and TODO.
func splitDirective(text string) (description string, excused bool) {
	var name strings.Builder
	name.Grow(len(text))
	for i := 0; i < len(text); i++ {
		switch {
		case text[i] == '\\' && i+1 < len(text) && (text[i+1] == '\\' || text[i+1] == '#'):
			i++
		case text[i] == '#' && (i == 0 || text[i-1] == ' '):
			directive := strings.ToLower(strings.TrimLeft(text[i+1:min(i+16, len(text))], " "))
			if strings.HasPrefix(directive, "skip") || strings.HasPrefix(directive, "todo") {
				return name.String(), true
			}
			if strings.HasPrefix(directive, "time=") {
				return name.String(), false
			}
		}
		name.WriteByte(text[i])
	}
	return name.String(), false
}
