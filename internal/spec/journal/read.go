// Package journal reads and appends the JSON lines that carry a change's history through git.
package journal

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"strings"
	"syscall"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

const header = `{"schema":2}`

// LegacyFile is the original's log, in a change's folder. It is read and never written.
const LegacyFile = "events.jsonl"

// Log is the content of one file.
type Log struct {
	File string
	// Events are in file order, each once. Lines has the line of each, by id.
	Events []store.Event
	Lines  map[string]int
	Faults []textfile.Fault
	// Torn lists the lines that a crash cut short. They are dropped.
	Torn []int
}

// NameOf returns the name that a change had when its journal was started.
func NameOf(fileName string) string {
	name := strings.TrimSuffix(fileName, ".jsonl")
	if dash := strings.LastIndex(name, "-"); dash > 0 {
		return name[:dash]
	}
	return name
}

// Read reads the file, which is relative to root. name is the change's, from which a line without an
// id gets one. Where no file is, the log is empty.
func Read(root, file, name string) Log {
	opened, err := textfile.Open(filepath.Join(root, file))
	if err != nil {
		return unreadable(Log{File: file}, file, 1, err)
	}
	defer opened.Close()
	return Parse(opened, file, name)
}

// Parse reads a journal from a stream. file is for its faults.
func Parse(r io.Reader, file, name string) Log {
	log := Log{File: file, Lines: map[string]int{}}
	scanner := bufio.NewScanner(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	scanner.Buffer(nil, store.MaxEventSize+len("\r\n"))
	completer := newCompleter(name)
	number := 1
	for ; scanner.Scan(); number++ {
		// Old Mac line ends come as one line. JSON has no raw carriage return of its own.
		for line := range bytes.SplitSeq(scanner.Bytes(), []byte("\r")) {
			// A crash can leave zeros where a write had not reached the disk.
			line = bytes.Trim(line, " \t\x00\ufeff")
			if len(line) > 0 {
				log.addLine(completer, line, number)
			}
		}
	}
	return unreadable(log, file, number, scanner.Err())
}

// addLine records a line as an event, a torn line or a fault. It skips a header, and an event that the log has already.
func (l *Log) addLine(completer *completer, line []byte, number int) {
	event, err := parseLine(line)
	switch {
	case err != nil && torn(line):
		l.Torn = append(l.Torn, number)
	case err != nil:
		l.Faults = append(l.Faults, textfile.Fault{File: l.File, Line: number, Cause: err.Error()})
	case event != nil:
		isNew := completer.complete(event, line)
		if isNew && l.Lines[event.ID] == 0 {
			l.Events = append(l.Events, *event)
			l.Lines[event.ID] = number
		}
	}
}

// unreadable returns the log with a fault for the error of a read, if there is one. A missing file is no fault.
func unreadable(log Log, file string, line int, err error) Log {
	if err == nil || isNoFile(err) {
		return log
	}
	cause := "cannot be read: " + err.Error()
	if errors.Is(err, bufio.ErrTooLong) {
		cause = "the line is over the limit of 1 MiB"
	}
	log.Faults = append(log.Faults, textfile.Fault{File: file, Line: line, Cause: cause})
	return log
}

func isNoFile(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) || errors.Is(err, syscall.EISDIR)
}

// parseLine returns the line's event, or nil for a header.
func parseLine(line []byte) (*store.Event, error) {
	for _, marker := range []string{"<<<<<<<", "|||||||", "=======", ">>>>>>>"} {
		if bytes.HasPrefix(line, []byte(marker)) {
			return nil, errors.New(textfile.ConflictCause + "; keep the lines of both sides and delete the markers")
		}
	}
	var parsed struct {
		Schema *int `json:"schema"`
		store.Event
	}
	if err := json.Unmarshal(line, &parsed); err != nil {
		return nil, fmt.Errorf("not an event in JSON: %w", err)
	}
	switch {
	case !utf8.Valid(line):
		return nil, errors.New("not UTF-8; save the file as UTF-8")
	case parsed.Schema != nil && *parsed.Schema != 2:
		return nil, fmt.Errorf("schema %d is unknown; this program reads schema 2", *parsed.Schema)
	case parsed.Schema != nil && parsed.State == "":
		return nil, nil
	}
	if err := check(&parsed.Event); err != nil {
		return nil, err
	}
	return &parsed.Event, nil
}

// torn reports whether a line is the start of a JSON object and no more.
func torn(line []byte) bool {
	err := json.NewDecoder(bytes.NewReader(line)).Decode(new(json.RawMessage))
	return bytes.HasPrefix(line, []byte("{")) && errors.Is(err, io.ErrUnexpectedEOF)
}
