package testreport

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"dotclaude/internal/sys/textfile"
)

const maxReportSize = 256 << 20

// StdoutExtension ends the name of a report file that has a runner's standard output, and is read as such.
const StdoutExtension = ".stdout"

// Source says where one run of the tests left its results.
type Source struct {
	// Root is the checkout in which the tests ran. It is taken out of paths and ids.
	Root string
	// Stdout is the path of a file with the command's standard output alone.
	Stdout string
	// Files are the paths of report files, in any of the formats. If there are any, Stdout is not read.
	Files []string
}

// ErrNoReport means that the command gave nothing that looks like a report.
var ErrNoReport = errors.New("the command gave no test report")

// Read reads the results of one run. An error other than ErrNoReport names the file and what is wrong with it.
func Read(src Source) (*Report, error) {
	results := newBuilder(src.Root)
	for _, path := range src.Files {
		found, err := readFile(results, path, strings.HasSuffix(path, StdoutExtension))
		if err == nil && !found {
			err = errors.New("it is not JUnit XML, go test -json, TAP or Jest's JSON")
		}
		if err != nil {
			return nil, fmt.Errorf("read the test report %s: %w", path, err)
		}
	}
	if len(src.Files) > 0 {
		return results.report(), nil
	}
	if src.Stdout == "" {
		return nil, ErrNoReport
	}
	found, err := readFile(results, src.Stdout, true)
	if err != nil {
		return nil, fmt.Errorf("read the test report on standard output (%s): %w", src.Stdout, err)
	}
	if !found {
		return nil, ErrNoReport
	}
	return results.report(), nil
}

func readFile(results *builder, path string, isStdout bool) (found bool, err error) {
	file, err := textfile.Open(path)
	if err != nil {
		return false, err
	}
	defer file.Close()
	info, err := file.Stat()
	switch {
	case err != nil:
		return false, err
	case !info.Mode().IsRegular():
		return false, errors.New("it is not a regular file")
	case info.Size() > maxReportSize:
		return false, fmt.Errorf("it is larger than %d MiB; make the tests print less", maxReportSize>>20)
	case info.Size() == 0 && !isStdout:
		return false, errors.New("it is empty")
	}
	// A process that the tests left behind may still be appending.
	return readStream(results, io.LimitReader(file, info.Size()), info.Size(), isStdout)
}

// stream finds the reports in a text, which may hold several of them amid other output.
type stream struct {
	in         *bufio.Reader
	results    *builder
	events     goReader
	tap        tapReader
	startsFile bool // this is a report file, and only blank lines have been read
	found      bool // a JUnit or Jest document
}

// readStream reads every report in r, which has size bytes.
func readStream(results *builder, r io.Reader, size int64, isStdout bool) (found bool, err error) {
	in, err := decodedReader(r, size)
	if err != nil {
		return false, err
	}
	s := stream{
		in:         in,
		results:    results,
		events:     goReader{results: results, packages: map[string]*goPackage{}},
		tap:        tapReader{results: results, mayDie: isStdout},
		startsFile: !isStdout,
	}
	if err := s.read(); err != nil {
		return false, err
	}
	if err := s.events.end(); err != nil {
		return false, err
	}
	if err := s.tap.end(); err != nil {
		return false, err
	}
	return s.found || s.events.found || s.tap.found, nil
}

func (s *stream) read() error {
	atLineStart := true
	for {
		line, err := peekLine(s.in)
		if len(line) == 0 || err != nil {
			return err
		}
		start, readDocument := s.documentIn(line)
		s.startsFile = s.startsFile && len(bytes.TrimSpace(line)) == 0
		if readDocument != nil {
			_, _ = s.in.Discard(start) // these bytes are in the buffer
			if err := readDocument(); err != nil {
				return err
			}
			s.found, atLineStart = true, true
			s.tap.sawOtherReport()
			continue
		}
		if atLineStart {
			if err := s.readLine(withoutColor(string(bytes.TrimRight(line, "\r\n")))); err != nil {
				return err
			}
		}
		atLineStart = line[len(line)-1] == '\n'
		_, _ = s.in.Discard(len(line)) // these bytes are in the buffer
	}
}

func (s *stream) readLine(line string) error {
	if !s.tap.inDocument() {
		isEvent, err := s.events.line(line)
		if isEvent {
			s.tap.sawOtherReport()
			return err
		}
	}
	return s.tap.line(line)
}

// documentIn returns where a JUnit or Jest document starts in the line, and the function that reads it.
func (s *stream) documentIn(line []byte) (int, func() error) {
	if s.tap.inDocument() {
		return 0, nil // whatever looks like one was printed by a test
	}
	if start := junitStart(line, s.startsFile); start >= 0 {
		return start, func() error { return readJUnit(s.results, s.in, s.tap.file) }
	}
	if start := jestStart(line, s.in); start >= 0 {
		return start, func() error { return readJest(s.results, s.in) }
	}
	return 0, nil
}
