package testreport

import (
	"bufio"
	"bytes"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
)

// junitCase is a testcase element. What it stands for depends on the runner; see junit_runners.go.
type junitCase struct {
	name, class, file string
	outcome           Outcome
	problemType       string // the type attribute of its failure or error
	message           string // the start of that element's message, or else of its text
	output            string
}

// junitSuite is a testsuite or testsuites element.
type junitSuite struct {
	name, file string
	path       string // the names of the testsuite elements down to this one, as in an id
	cases      []junitCase
}

type junitReader struct {
	results    *builder
	decoder    *xml.Decoder
	markedFile string // from a "# file:" line before the document
	rootName   string
	budget     outputBudget
}

// maxNesting bounds the depth of suites in XML and of subtests in TAP, whose readers recurse.
const maxNesting = 200

// junitStart returns where JUnit XML starts in the line, or -1.
// At the start of a report file, any XML counts.
func junitStart(line []byte, startsFile bool) int {
	if startsFile && bytes.HasPrefix(bytes.TrimLeft(line, " \t"), []byte("<")) {
		return 0
	}
	// Amid other output, only the root element tells a report from other XML. Mocha's may follow an unfinished line.
	start := bytes.Index(line, []byte("<testsuite"))
	if start <= 0 {
		return start
	}
	isMocha := bytes.HasPrefix(line[start:], []byte(`<testsuite name="Mocha Tests"`))
	if isMocha || bytes.HasPrefix(line, []byte("<?xml")) {
		return start
	}
	return -1
}

// readJUnit reads one document, and leaves what follows it.
func readJUnit(results *builder, in *bufio.Reader, markedFile string) error {
	decoder := xml.NewDecoder(&legalXML{in: in})
	// decodedReader has acted on the declared encoding.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	reader := junitReader{results: results, decoder: decoder, markedFile: markedFile}
	err := reader.readRoot()
	if _, isSyntax := errors.AsType[*xml.SyntaxError](err); isSyntax {
		return fmt.Errorf("the XML is malformed or cut off: %w", err)
	}
	return err
}

func (j *junitReader) readRoot() error {
	for {
		token, err := j.decoder.Token()
		if errors.Is(err, io.EOF) {
			return errors.New("the XML is cut off: it has no element")
		}
		if err != nil {
			return err
		}
		root, ok := token.(xml.StartElement)
		if !ok {
			continue
		}
		if !isSuite(root) {
			return fmt.Errorf("it is not JUnit XML: its root is <%s>, not <testsuites> or <testsuite>", root.Name.Local)
		}
		j.rootName = attribute(root, "name")
		return j.readSuite(root, "", 0)
	}
}

func isSuite(element xml.StartElement) bool {
	return element.Name.Local == "testsuite" || element.Name.Local == "testsuites"
}

func attribute(element xml.StartElement, name string) string {
	for _, attr := range element.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}

// eachChild calls read for each child of the open element, up to its end. read must consume the child.
func (j *junitReader) eachChild(read func(xml.StartElement) error) error {
	for {
		token, err := j.decoder.Token()
		if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.EndElement:
			return nil
		case xml.StartElement:
			if err := read(token); err != nil {
				return err
			}
		}
	}
}

func (j *junitReader) readSuite(element xml.StartElement, parentPath string, depth int) error {
	if depth > maxNesting {
		return fmt.Errorf("its suites are nested more than %d deep", maxNesting)
	}
	suite := junitSuite{name: attribute(element, "name"), file: attribute(element, "file"), path: parentPath}
	if element.Name.Local == "testsuite" {
		suite.path = joinID(parentPath, suite.name)
	}
	err := j.eachChild(func(child xml.StartElement) error {
		if isSuite(child) {
			return j.readSuite(child, suite.path, depth+1)
		}
		if child.Name.Local != "testcase" {
			return j.decoder.Skip()
		}
		testCase, err := j.readCase(child)
		suite.cases = append(suite.cases, testCase)
		return err
	})
	if err != nil {
		return err
	}
	j.addSuite(suite)
	return nil
}

func (j *junitReader) readCase(element xml.StartElement) (junitCase, error) {
	c := junitCase{
		name:    attribute(element, "name"),
		class:   attribute(element, "classname"),
		file:    attribute(element, "file"),
		outcome: Passed,
	}
	switch attribute(element, "status") {
	case "notrun", "skipped", "disabled":
		c.outcome = Skipped
	}
	isTodo := false
	// The attempts before the last have elements of their own, such as flakyFailure, and do not count.
	err := j.eachChild(func(child xml.StartElement) error {
		switch kind := child.Name.Local; {
		case (kind == "failure" || kind == "error") && c.outcome != Failed:
			return j.readProblem(child, &c)
		case kind == "skipped":
			isTodo = attribute(child, "type") == "todo"
			if c.outcome == Passed {
				c.outcome = Skipped
			}
		}
		return j.decoder.Skip()
	})
	if isTodo {
		c.outcome = Skipped
	}
	return c, err
}

func (j *junitReader) readProblem(element xml.StartElement, c *junitCase) error {
	var problem struct {
		Text []byte `xml:",chardata"`
	}
	if err := j.decoder.DecodeElement(&problem, &element); err != nil {
		return err
	}
	message, text := []byte(attribute(element, "message")), bytes.TrimSpace(problem.Text)
	if !bytes.Contains(text[:min(len(text), maxOutput)], message) {
		text = bytes.Join([][]byte{message, text}, []byte("\n"))
	}
	c.outcome, c.problemType = Failed, attribute(element, "type")
	c.message = string(text[:min(len(text), 100)])
	if len(message) > 0 {
		c.message = string(message[:min(len(message), 100)])
	}
	c.output = j.budget.extend("", string(text[:min(len(text), maxOutput)]))
	return nil
}
