package testreport

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
)

// jestReader reads the output of `jest --json` a test at a time. Vitest's JSON has the same shape.
type jestReader struct {
	results *builder
	decoder *json.Decoder
	budget  outputBudget
}

// jestTest is a test whose file is not known yet: Jest writes that last.
type jestTest struct {
	path, title, output string
	outcome             Outcome
}

// jestStart returns where Jest's JSON starts in the line that was peeked from in, or -1.
// A test may have left the start of the line filled.
func jestStart(line []byte, in *bufio.Reader) int {
	// Indented JSON has its first key on the next line.
	if string(bytes.TrimRight(line, "\r\n")) == "{" {
		ahead, _ := in.Peek(min(in.Buffered(), 64))
		if jestKeyStart(bytes.Join(bytes.Fields(ahead), nil)) == 0 {
			return 0
		}
	}
	return jestKeyStart(line)
}

func jestKeyStart(text []byte) int {
	if start := bytes.Index(text, []byte(`{"numFailedTestSuites"`)); start >= 0 {
		return start
	}
	return bytes.Index(text, []byte(`{"numTotalTestSuites"`))
}

// readJest reads one document, and leaves what follows it.
func readJest(results *builder, in *bufio.Reader) error {
	source := &lookahead{in: in}
	reader := jestReader{results: results, decoder: json.NewDecoder(source)}
	err := reader.readDocument()
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the JSON of Jest is cut off")
	}
	if err != nil {
		return fmt.Errorf("the JSON of Jest is malformed: %w", err)
	}
	unused, err := io.Copy(io.Discard, reader.decoder.Buffered())
	source.release(int(unused))
	return err
}

// each calls read for each element of the list that comes next, or for each key of the object.
func (j *jestReader) each(opening json.Delim, read func() error) error {
	token, err := j.decoder.Token()
	if err != nil {
		return err
	}
	if token != opening {
		return fmt.Errorf("found %v in place of %v", token, opening)
	}
	for j.decoder.More() {
		if err := read(); err != nil {
			return err
		}
	}
	_, err = j.decoder.Token()
	return err
}

// eachField calls read with each key of the object that comes next. read must consume the value.
func (j *jestReader) eachField(read func(key json.Token) error) error {
	return j.each('{', func() error {
		key, err := j.decoder.Token()
		if err != nil {
			return err
		}
		return read(key)
	})
}

func (j *jestReader) skipValue() error { return j.decoder.Decode(new(json.RawMessage)) }

func (j *jestReader) readDocument() error {
	hasResults := false
	err := j.eachField(func(key json.Token) error {
		if key != "testResults" {
			return j.skipValue()
		}
		hasResults = true
		return j.each('[', j.readFile)
	})
	if err == nil && !hasResults {
		return errors.New("it has no testResults")
	}
	return err
}

func (j *jestReader) readFile() error {
	var name, status, message string
	var tests []jestTest
	err := j.eachField(func(key json.Token) error {
		switch key {
		case "name":
			return j.decoder.Decode(&name)
		case "status":
			return j.decoder.Decode(&status)
		case "message":
			return j.decoder.Decode(&message)
		case "assertionResults":
			return j.each('[', func() error {
				test, err := j.readTest()
				tests = append(tests, test)
				return err
			})
		}
		return j.skipValue()
	})
	if err != nil {
		return err
	}
	file := j.results.root.relative(name)
	if len(tests) == 0 && status == "failed" && !saysFileHasNoTests(message) {
		j.results.addUnbuilt(file)
	}
	for _, test := range tests {
		id := joinID(file, test.path, test.title)
		j.results.add(Test{ID: id, Name: test.title, Unit: file, File: file, Outcome: test.outcome}, test.output)
	}
	return nil
}

func (j *jestReader) readTest() (jestTest, error) {
	var result struct {
		AncestorTitles  []string `json:"ancestorTitles"`
		Title           string   `json:"title"`
		Status          string   `json:"status"`
		Failing         bool     `json:"failing"` // test.failing, which "passes" when its body fails
		FailureMessages []string `json:"failureMessages"`
	}
	if err := j.decoder.Decode(&result); err != nil {
		return jestTest{}, err
	}
	test := jestTest{path: joinID(result.AncestorTitles...), title: cmp.Or(result.Title, unnamed), outcome: Skipped}
	switch {
	case result.Status == "failed":
		test.outcome, test.output = Failed, j.budget.extend("", strings.Join(result.FailureMessages, "\n"))
	case result.Status == "passed" && !result.Failing:
		test.outcome = Passed
	}
	return test, nil
}
