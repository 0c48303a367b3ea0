package jsonedit

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"dotclaude/internal/text/jsonline"
)

// The edits here splice the text, and so leave each comment and trailing comma in its place. They address a child of
// an object or array by its index. Cut is the inverse of Add, but for the space inside a container that was empty.
// They must not follow Set, Delete, Insert or Remove on one document.

// Child is a member of an object, or an item of an array.
type Child struct {
	// Key is empty for an item.
	Key string
	// JSON is its value without comments.
	JSON string
	// Commented says that it has a comment inside, which Change and Cut would delete.
	Commented bool
}

// Children returns those of the object or array at a path, and none for anything else.
func (d *Document) Children(path Path) []Child {
	var children []Child
	for _, child := range d.spans(path) {
		value := child.value.Clone()
		value.Minimize()
		bare := string(value.Pack())
		// Outside of strings, only a comment has a slash.
		slashes := bytes.Count(d.source[child.start:child.value.EndOffset], []byte("/"))
		commented := slashes > strings.Count(child.key+bare, "/")
		children = append(children, Child{Key: child.key, JSON: bare, Commented: commented})
	}
	return children
}

// span is where a child stands.
type span struct {
	key   string
	start int
	value *hujson.Value
}

func (d *Document) spans(path Path) []span {
	container := d.find(path)
	if container == nil {
		return nil
	}
	var spans []span
	switch value := container.Value.(type) {
	case *hujson.Object:
		for i := range value.Members {
			member := &value.Members[i]
			spans = append(spans, span{stringValue(&member.Name), member.Name.StartOffset, &member.Value})
		}
	case *hujson.Array:
		for i := range value.Elements {
			spans = append(spans, span{"", value.Elements[i].StartOffset, &value.Elements[i]})
		}
	}
	return spans
}

// comma returns the offset of the comma after a child, or -1.
func (d *Document) comma(child span) int {
	at := child.value.EndOffset + len(child.value.AfterExtra)
	if d.source[at] != ',' {
		return -1
	}
	return at
}

// Add makes a child the last of the object or array at a path.
func (d *Document) Add(path Path, child Child) error {
	container, siblings := d.find(path), d.spans(path)
	text, err := d.layout.spaced(child.JSON, len(path)+1)
	if err != nil {
		return err
	}
	if container.Value.Kind() == '{' {
		text = jsonline.String(child.Key) + ":" + d.layout.afterColon + text
	}
	end := container.EndOffset - 1
	at, lineStart := d.spaceBefore(end), string(d.layout.lineStart(len(path)+1))
	if bytes.ContainsAny(d.source[at:end], "\r\n") && lineStart == "" {
		lineStart = string(d.source[at:end]) // a line comment may stand before it
	}
	switch {
	case len(siblings) == 0 && at == container.StartOffset+1:
		return d.splice(edit{at, end, lineStart + text + string(d.layout.lineStart(len(path)))})
	case len(siblings) == 0:
		return d.splice(edit{at, at, lineStart + text})
	}
	last := siblings[len(siblings)-1]
	if d.comma(last) >= 0 {
		return d.splice(edit{at, at, lineStart + text + ","})
	}
	return d.splice(edit{last.value.EndOffset, last.value.EndOffset, ","}, edit{at, at, lineStart + text})
}

// Change gives a child another value.
func (d *Document) Change(path Path, index int, value string) error {
	text, err := d.layout.spaced(value, len(path)+1)
	if err != nil {
		return err
	}
	old := d.spans(path)[index].value
	return d.splice(edit{old.StartOffset, old.EndOffset, text})
}

// Cut takes a child out, and keeps the comments around it.
func (d *Document) Cut(path Path, index int) error {
	siblings := d.spans(path)
	child := siblings[index]
	cut := edit{from: d.spaceBefore(child.start), to: child.value.EndOffset}
	rest := bytes.TrimLeft(d.source[cut.to:], ", \t")
	endsLine := rest[0] == '\n' || rest[0] == '\r'
	gapStart := d.find(path).StartOffset
	if index > 0 {
		gapStart = siblings[index-1].value.EndOffset
	}
	// Without its line end, a line comment before the child would take in what follows the child.
	if !endsLine && bytes.Contains(d.source[gapStart:child.start], []byte("//")) {
		cut.from = child.start
	}
	if after := d.comma(child); after >= 0 {
		return d.splice(cut, edit{from: after, to: after + 1})
	}
	if index > 0 {
		before := d.comma(siblings[index-1])
		return d.splice(edit{from: before, to: before + 1}, cut)
	}
	return d.splice(cut)
}

// Respell replaces the text of the value at a path, as Raw gives it.
func (d *Document) Respell(path Path, raw string) error {
	old := d.find(path)
	return d.splice(edit{old.StartOffset, old.EndOffset, raw})
}

// spaceBefore returns where the white space starts that ends at an offset, but looks back one line end at most.
func (d *Document) spaceBefore(offset int) int {
	before := bytes.TrimRight(d.source[:offset], " \t")
	return len(bytes.TrimSuffix(bytes.TrimSuffix(before, []byte("\n")), []byte("\r")))
}

// edit replaces a range of the source.
type edit struct {
	from, to int
	text     string
}

// splice makes edits that are in the order of the text, and reads the result.
func (d *Document) splice(edits ...edit) error {
	source := d.source
	for _, e := range slices.Backward(edits) {
		source = slices.Concat(source[:e.from], []byte(e.text), source[e.to:])
	}
	root, err := hujson.Parse(source)
	if err != nil {
		return fmt.Errorf("edit %s: %w", d.name, err)
	}
	d.source, d.root = source, root
	return nil
}

// Source returns the text after these edits, in UTF-8.
func (d *Document) Source() string { return string(d.source) }
