// Package jsonedit changes single values of a JSON file and leaves every other byte as it was.
package jsonedit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// Path is the keys that lead from the top of a document to a value.
type Path []string

func (p Path) String() string { return strings.Join(p, ".") }

// Document is a JSON object with its layout. Of a repeated key, the last one counts, as in JavaScript.
type Document struct {
	name     string
	source   []byte
	root     hujson.Value
	encoding encoding.Encoding
	layout   layout
	blank    bool
}

// Fault is something wrong at one place in a file.
type Fault struct {
	File         string
	Line, Column int
	Cause        string
}

func (f *Fault) Error() string {
	return fmt.Sprintf("%s: line %d, column %d: %s", f.File, f.Line, f.Column, f.Cause)
}

// Parse reads strict JSON whose top is an object. Blank text is an empty object. Any error is a *Fault.
func Parse(name string, data []byte) (*Document, error) {
	d := &Document{name: name, source: data, encoding: encoding.Nop}
	for mark, marked := range map[string]encoding.Encoding{
		"\xef\xbb\xbf": unicode.UTF8BOM,
		"\xff\xfe":     unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM),
	} {
		if bytes.HasPrefix(data, []byte(mark)) {
			d.encoding = marked
			d.source, _ = marked.NewDecoder().Bytes(data) // bad input becomes U+FFFD, which the check below finds
		}
	}
	if again, _ := d.encoding.NewEncoder().Bytes(d.source); !utf8.Valid(d.source) || !bytes.Equal(again, data) {
		return nil, d.faultAt(max(0, bytes.IndexRune(d.source, utf8.RuneError)), "not UTF-8 text; save the file as UTF-8")
	}
	if d.blank = len(bytes.Trim(d.source, " \t\r\n")) == 0; d.blank {
		d.source = []byte("{}\n")
	}
	if err := json.Unmarshal(d.source, new(json.RawMessage)); err != nil {
		return nil, d.syntaxFault(err)
	}
	var err error
	if d.root, err = hujson.Parse(d.source); err != nil {
		return nil, d.faultAt(0, err.Error())
	}
	if d.root.Value.Kind() != '{' {
		return nil, d.Fault(nil, "the file must hold one JSON object, in { }")
	}
	d.layout = layoutOf(d.root, d.source)
	return d, nil
}

// syntaxFault names the slips of people who edit JSON by hand.
func (d *Document) syntaxFault(err error) *Fault {
	offset := len(d.source)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = max(0, int(syntax.Offset)-1)
	}
	before, rest := bytes.TrimSpace(d.source[:offset]), string(d.source[offset:])
	found, _ := utf8.DecodeRuneInString(rest)
	cause := err.Error()
	switch {
	case strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*"):
		cause = "JSON has no comments"
	case strings.ContainsRune("}]", found) && bytes.HasSuffix(before, []byte(",")):
		cause, offset = "a comma stands after the last item", bytes.LastIndexByte(d.source[:offset], ',')
	case strings.HasPrefix(rest, "<<<<<<<"):
		cause = "a git conflict marker"
	case found >= utf8.RuneSelf && found != utf8.RuneError:
		cause = fmt.Sprintf("%q (%U) cannot stand here; use straight quotes and plain spaces", found, found)
	}
	return d.faultAt(offset, "invalid JSON: "+cause)
}

// Fault returns an error that points at a value as it was read.
func (d *Document) Fault(path Path, cause string) *Fault {
	return d.faultAt(d.find(path).StartOffset, cause)
}

func (d *Document) faultAt(offset int, cause string) *Fault {
	before := d.source[:offset]
	column := utf8.RuneCount(before[bytes.LastIndexAny(before, "\r\n")+1:]) + 1
	breaks := bytes.Count(before, []byte("\n")) + bytes.Count(before, []byte("\r")) - bytes.Count(before, []byte("\r\n"))
	return &Fault{File: d.name, Line: breaks + 1, Column: column, Cause: cause}
}

// Blank reports whether the text held no JSON at all.
func (d *Document) Blank() bool { return d.blank }

// Bytes returns the document in the encoding that it was read in.
func (d *Document) Bytes() []byte {
	data, _ := d.encoding.NewEncoder().Bytes(d.root.Pack()) // each encoding holds all of Unicode
	return data
}

// Raw returns the text of a value as it stands in the file, or "" if there is none.
func (d *Document) Raw(path Path) string {
	value := d.find(path)
	if value == nil {
		return ""
	}
	return string(hujson.Value{Value: value.Value}.Pack())
}

// Text returns the string at a path, or "" for anything else.
func (d *Document) Text(path Path) string { return text(d.find(path)) }

// Texts returns one string for each item of the array at a path, with "" for an item of another type.
func (d *Document) Texts(path Path) []string {
	var texts []string
	if value := d.find(path); value != nil && value.Value.Kind() == '[' {
		for _, item := range value.Value.(*hujson.Array).Elements {
			texts = append(texts, text(&item))
		}
	}
	return texts
}

func text(value *hujson.Value) string {
	if value == nil || value.Value.Kind() != '"' {
		return ""
	}
	return value.Value.(hujson.Literal).String()
}

func (d *Document) find(path Path) *hujson.Value {
	value := &d.root
	for _, key := range path {
		object, ok := value.Value.(*hujson.Object)
		if !ok {
			return nil
		}
		i := index(object, key)
		if i < 0 {
			return nil
		}
		value = &object.Members[i].Value
	}
	return value
}

func index(object *hujson.Object, key string) int {
	for i, member := range slices.Backward(object.Members) {
		if text(&member.Name) == key {
			return i
		}
	}
	return -1
}
