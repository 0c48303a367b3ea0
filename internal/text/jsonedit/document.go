// Package jsonedit changes single values of a JSON file and leaves every other byte as it was.
package jsonedit

import (
	"bytes"
	"encoding/json"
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

// Parent returns the path of the object that has the last key. The path must not be empty.
func (p Path) Parent() Path { return p[:len(p)-1] }

// Document is a JSON object with its layout. Of a repeated key, the last one counts, as in JavaScript.
type Document struct {
	name     string
	source   []byte
	root     hujson.Value
	encoding encoding.Encoding
	layout   layout
	blank    bool
}

// Parse reads strict JSON whose top is an object. Blank text is an empty object. Any error is a *Fault.
func Parse(name string, data []byte) (*Document, error) {
	d := &Document{name: name, encoding: encodingOf(data)}
	if err := d.decode(data); err != nil {
		return nil, err
	}
	d.blank = len(bytes.Trim(d.source, " \t\r\n")) == 0
	if d.blank {
		d.source = []byte("{}\n")
	}
	// hujson accepts comments and trailing commas, so the strict parser reads the text first.
	if err := json.Unmarshal(d.source, new(json.RawMessage)); err != nil {
		return nil, d.syntaxFault(err)
	}
	root, err := hujson.Parse(d.source)
	if err != nil {
		return nil, d.faultAt(0, err.Error())
	}
	return d.withRoot(root)
}

// ParseCommented is Parse for JSON that may have comments and trailing commas.
func ParseCommented(name string, data []byte) (*Document, error) {
	d := &Document{name: name, encoding: encodingOf(data)}
	if err := d.decode(data); err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(d.source)) == 0 {
		return Parse(name, data)
	}
	root, err := hujson.Parse(d.source)
	if err != nil {
		return nil, d.commentedFault(err)
	}
	return d.withRoot(root)
}

// withRoot completes a document with its parsed source.
func (d *Document) withRoot(root hujson.Value) (*Document, error) {
	d.root = root
	if root.Value.Kind() != '{' {
		return nil, d.Fault(nil, "the file must hold one JSON object, in { }")
	}
	d.layout = layoutOf(root, d.source)
	return d, nil
}

// encodingOf returns the encoding that a byte order mark names. Without a mark the bytes are used as they are.
func encodingOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM)
	}
	return encoding.Nop
}

// decode sets the source to the file's text in UTF-8. It fails unless that text encodes to the same bytes again.
func (d *Document) decode(data []byte) error {
	d.source, _ = d.encoding.NewDecoder().Bytes(data) // bad input becomes U+FFFD, which the check below finds
	encoded, _ := d.encoding.NewEncoder().Bytes(d.source)
	if utf8.Valid(d.source) && bytes.Equal(encoded, data) {
		return nil
	}
	offset := max(0, bytes.IndexRune(d.source, utf8.RuneError))
	return d.faultAt(offset, "not UTF-8 text; save the file as UTF-8")
}

// Blank reports whether the text had no JSON at all.
func (d *Document) Blank() bool { return d.blank }

// Bytes returns the document in the encoding that it was read in.
func (d *Document) Bytes() []byte {
	data, _ := d.encoding.NewEncoder().Bytes(d.root.Pack()) // each encoding covers all of Unicode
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
func (d *Document) Text(path Path) string { return stringValue(d.find(path)) }

// Texts returns one string for each item of the array at a path, with "" for an item of another type.
func (d *Document) Texts(path Path) []string {
	value := d.find(path)
	if value == nil || value.Value.Kind() != '[' {
		return nil
	}
	var texts []string
	for _, item := range value.Value.(*hujson.Array).Elements {
		texts = append(texts, stringValue(&item))
	}
	return texts
}

func stringValue(value *hujson.Value) string {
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
		i := memberIndex(object, key)
		if i < 0 {
			return nil
		}
		value = &object.Members[i].Value
	}
	return value
}

func memberIndex(object *hujson.Object, key string) int {
	for i, member := range slices.Backward(object.Members) {
		if stringValue(&member.Name) == key {
			return i
		}
	}
	return -1
}
