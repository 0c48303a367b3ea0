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

// jestFile is an element of testResults in the output of `jest --json`. Vitest's JSON has the same shape.
type jestFile struct {
	Name             string `json:"name"`
	Status           string `json:"status"`
	Message          string `json:"message"`
	AssertionResults []struct {
		AncestorTitles  []string `json:"ancestorTitles"`
		Title           string   `json:"title"`
		Status          string   `json:"status"`
		Failing         bool     `json:"failing"` // test.failing, which "passes" when its body fails
		FailureMessages []string `json:"failureMessages"`
	} `json:"assertionResults"`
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

// readJest reads one document, a test file at a time, and leaves what follows it.
func readJest(results *builder, in *bufio.Reader) error {
	source := &lookahead{in: in}
	decoder := json.NewDecoder(source)
	err := readJestObject(results, decoder)
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the JSON of Jest is cut off")
	}
	if err != nil {
		return fmt.Errorf("the JSON of Jest is malformed: %w", err)
	}
	unused, err := io.Copy(io.Discard, decoder.Buffered())
	source.release(int(unused))
	return err
}

func readJestObject(results *builder, decoder *json.Decoder) error {
	if _, err := decoder.Token(); err != nil {
		return err
	}
	hasResults := false
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return err
		}
		if key == "testResults" {
			hasResults = true
			err = readJestFiles(results, decoder)
		} else {
			err = decoder.Decode(new(json.RawMessage))
		}
		if err != nil {
			return err
		}
	}
	if _, err := decoder.Token(); err != nil {
		return err
	}
	if !hasResults {
		return errors.New("it has no testResults")
	}
	return nil
}

func readJestFiles(results *builder, decoder *json.Decoder) error {
	opening, err := decoder.Token()
	if err != nil {
		return err
	}
	if opening != json.Delim('[') {
		return errors.New("testResults is not a list")
	}
	for decoder.More() {
		var file jestFile
		if err := decoder.Decode(&file); err != nil {
			return err
		}
		file.addTo(results)
	}
	_, err = decoder.Token()
	return err
}

func (f jestFile) addTo(results *builder) {
	file := results.root.relative(f.Name)
	if len(f.AssertionResults) == 0 && f.Status == "failed" && !saysFileHasNoTests(f.Message) {
		results.addUnbuilt(file)
	}
	for _, result := range f.AssertionResults {
		name := cmp.Or(result.Title, unnamed)
		id := joinID(file, joinID(result.AncestorTitles...), name)
		test := Test{ID: id, Name: name, Unit: file, File: file, Outcome: Skipped}
		switch {
		case result.Status == "failed":
			test.Outcome = Failed
		case result.Status == "passed" && !result.Failing:
			test.Outcome = Passed
		}
		results.add(test, strings.Join(result.FailureMessages, "\n"))
	}
}

// saysFileHasNoTests recognizes how Jest and Vitest fail a file that did load.
func saysFileHasNoTests(message string) bool {
	return strings.Contains(message, "Your test suite must contain at least one test") ||
		strings.Contains(message, "No test suite found in file")
}
