package jsonedit

import (
	"bytes"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"dotclaude/internal/text/jsonline"

	"github.com/tailscale/hujson"
)

// Each edit here has an inverse that gives back the same bytes: Set and Delete, Insert and Remove.
// The exception is the space inside a container that was empty, which Raw and SetRaw carry.

// layout is how a file spaces its values. With no line end, it is all on one line.
type layout struct{ lineEnd, indent, afterColon string }

func layoutOf(root hujson.Value, source []byte) layout {
	found := layout{lineEnd: "\n", indent: "  ", afterColon: " "}
	if bytes.Contains(source, []byte("\r\n")) {
		found.lineEnd = "\r\n"
	}
	if members := root.Value.(*hujson.Object).Members; len(members) > 0 {
		found.lineEnd, found.indent = lastLine(members[len(members)-1].Name.BeforeExtra)
		if len(members[0].Value.BeforeExtra) == 0 {
			found.afterColon = ""
		}
	}
	return found
}

// lastLine splits white space into its last line end and the indentation after that.
func lastLine(space hujson.Extra) (lineEnd, indent string) {
	before := strings.TrimRight(string(space), " \t")
	for _, end := range []string{"\r\n", "\n", "\r"} {
		if strings.HasSuffix(before, end) {
			return end, string(space[len(before):])
		}
	}
	return "", ""
}

// line returns the space that starts a line at a depth.
func (l layout) line(depth int) hujson.Extra {
	return hujson.Extra(l.lineEnd + strings.Repeat(l.indent, depth))
}

// after returns the space between a comma and a new item, given the space before its neighbour.
func (l layout) after(neighbour hujson.Extra) hujson.Extra {
	if lineEnd, indent := lastLine(neighbour); lineEnd != "" {
		return hujson.Extra(lineEnd + indent)
	}
	return hujson.Extra(l.afterColon)
}

// Equal reports whether two JSON texts hold the same value.
func Equal(a, b string) bool {
	var first, second any
	return json.Unmarshal([]byte(a), &first) == nil && json.Unmarshal([]byte(b), &second) == nil && reflect.DeepEqual(first, second)
}

// Set writes JSON text at a path, spaced like the rest of the file. The parent must be an object.
func (d *Document) Set(path Path, value string) error {
	var spaced bytes.Buffer
	if d.layout.lineEnd == "" {
		return d.SetRaw(path, value)
	}
	if err := json.Indent(&spaced, []byte(value), strings.Repeat(d.layout.indent, len(path)), d.layout.indent); err != nil {
		return err
	}
	return d.SetRaw(path, strings.ReplaceAll(spaced.String(), "\n", d.layout.lineEnd))
}

// SetRaw writes JSON text at a path as it is. A new key comes last in its parent, which must be an object.
func (d *Document) SetRaw(path Path, raw string) error {
	parsed, err := hujson.Parse([]byte(raw))
	if err != nil {
		return err
	}
	if value := d.find(path); value != nil {
		value.Value = parsed.Value
		return nil
	}
	parent := d.find(path[:len(path)-1]).Value.(*hujson.Object)
	before := d.layout.line(len(path))
	if last := len(parent.Members) - 1; last >= 0 {
		before = d.layout.after(parent.Members[last].Name.BeforeExtra)
	} else {
		parent.AfterExtra = d.layout.line(len(path) - 1)
	}
	parent.Members = append(parent.Members, hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: before, Value: hujson.Literal(jsonline.String(path[len(path)-1]))},
		Value: hujson.Value{BeforeExtra: hujson.Extra(d.layout.afterColon), Value: parsed.Value},
	})
	return nil
}

// Delete removes the key at a path, which must exist.
func (d *Document) Delete(path Path) {
	parent := d.find(path[:len(path)-1]).Value.(*hujson.Object)
	i := index(parent, path[len(path)-1])
	if i == 0 && len(parent.Members) > 1 {
		parent.Members[1].Name.BeforeExtra = parent.Members[0].Name.BeforeExtra
	}
	if parent.Members = slices.Delete(parent.Members, i, i+1); len(parent.Members) > 0 {
		parent.Members[len(parent.Members)-1].Value.AfterExtra = nil // space there would print as a trailing comma
	}
}

// Insert puts a string into the array at a path, as its first item or its last.
func (d *Document) Insert(path Path, item string, first bool) {
	array := d.find(path).Value.(*hujson.Array)
	value := hujson.Value{Value: hujson.Literal(jsonline.String(item))}
	switch items := array.Elements; {
	case len(items) == 0:
		value.BeforeExtra, array.AfterExtra = d.layout.line(len(path)+1), d.layout.line(len(path))
		array.Elements = append(items, value)
	case first:
		value.BeforeExtra, items[0].BeforeExtra = items[0].BeforeExtra, d.layout.after(items[0].BeforeExtra)
		array.Elements = slices.Insert(items, 0, value)
	default:
		value.BeforeExtra = d.layout.after(items[len(items)-1].BeforeExtra)
		array.Elements = append(items, value)
	}
}

// Remove takes a string out of the array at a path, and reports whether it was there.
func (d *Document) Remove(path Path, item string) bool {
	i := slices.Index(d.Texts(path), item)
	if i < 0 {
		return false
	}
	array := d.find(path).Value.(*hujson.Array)
	if i == 0 && len(array.Elements) > 1 {
		array.Elements[1].BeforeExtra = array.Elements[0].BeforeExtra
	}
	if array.Elements = slices.Delete(array.Elements, i, i+1); len(array.Elements) > 0 {
		array.Elements[len(array.Elements)-1].AfterExtra = nil // as in Delete
	}
	return true
}
