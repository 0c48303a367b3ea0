package jsonedit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"
)

// Fault is something wrong at one place in a file.
type Fault struct {
	File         string
	Line, Column int
	Cause        string
}

func (f *Fault) Error() string {
	return fmt.Sprintf("%s: line %d, column %d: %s", f.File, f.Line, f.Column, f.Cause)
}

// Fault returns an error that points at a value as it was read.
func (d *Document) Fault(path Path, cause string) *Fault {
	return d.faultAt(d.find(path).StartOffset, cause)
}

func (d *Document) faultAt(offset int, cause string) *Fault {
	before := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(d.source[:offset]))
	lineStart := strings.LastIndexByte(before, '\n') + 1
	return &Fault{
		File:   d.name,
		Line:   strings.Count(before, "\n") + 1,
		Column: utf8.RuneCountInString(before[lineStart:]) + 1,
		Cause:  cause,
	}
}

// commentedFault reads the place out of the text of hujson's error, which has no fields.
func (d *Document) commentedFault(err error) *Fault {
	place, cause, _ := strings.Cut(strings.TrimPrefix(err.Error(), "hujson: "), ": ")
	fault := &Fault{File: d.name, Line: 1, Column: 1, Cause: "invalid JSON: " + cause}
	_, _ = fmt.Sscanf(place, "line %d, column %d", &fault.Line, &fault.Column) // else it points at the start
	return fault
}

// syntaxFault rewords a syntax error for the mistakes that people make when they edit JSON by hand.
func (d *Document) syntaxFault(err error) *Fault {
	offset := len(d.source)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = max(0, int(syntax.Offset)-1)
	}
	before := bytes.TrimSpace(d.source[:offset])
	rest := string(d.source[offset:])
	found, _ := utf8.DecodeRuneInString(rest)
	cause := err.Error()
	switch {
	case strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*"):
		cause = "JSON has no comments"
	case strings.ContainsRune("}]", found) && bytes.HasSuffix(before, []byte(",")):
		cause = "a comma stands after the last item"
		offset = bytes.LastIndexByte(d.source[:offset], ',')
	case strings.HasPrefix(rest, "<<<<<<<"):
		cause = "a git conflict marker"
	case found >= utf8.RuneSelf && found != utf8.RuneError:
		cause = fmt.Sprintf("%q (%U) cannot stand here; use straight quotes and plain spaces", found, found)
	}
	return d.faultAt(offset, "invalid JSON: "+cause)
}
