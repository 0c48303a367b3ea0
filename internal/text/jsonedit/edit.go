package jsonedit

import (
	"encoding/json"
	"reflect"
	"slices"

	"github.com/tailscale/hujson"

	"dotclaude/internal/text/jsonline"
)

// Each edit here has an inverse that gives back the same bytes: Set and Delete, Insert and Remove.
// The exception is the space inside a container that was empty, which Raw and SetRaw carry.

// Equal reports whether two JSON texts stand for the same value. A text that is not JSON equals nothing.
func Equal(a, b string) bool {
	var first, second any
	if err := json.Unmarshal([]byte(a), &first); err != nil {
		return false
	}
	if err := json.Unmarshal([]byte(b), &second); err != nil {
		return false
	}
	return reflect.DeepEqual(first, second)
}

// Set writes JSON text at a path, spaced like the rest of the file. The parent must be an object.
func (d *Document) Set(path Path, value string) error {
	text, err := d.layout.spaced(value, len(path))
	if err != nil {
		return err
	}
	return d.SetRaw(path, text)
}

// SetRaw writes JSON text at a path as it is. A new key comes last in its parent, which must be an object.
func (d *Document) SetRaw(path Path, raw string) error {
	parsed, err := hujson.Parse([]byte(raw))
	if err != nil {
		return err
	}
	existing := d.find(path)
	if existing != nil {
		existing.Value = parsed.Value
		return nil
	}
	parent := d.find(path.Parent()).Value.(*hujson.Object)
	var before hujson.Extra
	if len(parent.Members) == 0 {
		before = d.layout.lineStart(len(path))
		parent.AfterExtra = d.layout.lineStart(len(path) - 1)
	} else {
		last := parent.Members[len(parent.Members)-1]
		before = d.layout.afterComma(last.Name.BeforeExtra)
	}
	parent.Members = append(parent.Members, hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: before, Value: hujson.Literal(jsonline.String(path[len(path)-1]))},
		Value: hujson.Value{BeforeExtra: hujson.Extra(d.layout.afterColon), Value: parsed.Value},
	})
	return nil
}

// Delete removes the key at a path, which must exist.
func (d *Document) Delete(path Path) {
	parent := d.find(path.Parent()).Value.(*hujson.Object)
	i := memberIndex(parent, path[len(path)-1])
	if i == 0 && len(parent.Members) > 1 {
		parent.Members[1].Name.BeforeExtra = parent.Members[0].Name.BeforeExtra
	}
	parent.Members = slices.Delete(parent.Members, i, i+1)
	if len(parent.Members) > 0 {
		parent.Members[len(parent.Members)-1].Value.AfterExtra = nil // space there would print as a trailing comma
	}
}

// Insert puts a string into the array at a path, as its first item or its last.
func (d *Document) Insert(path Path, item string, first bool) {
	array := d.find(path).Value.(*hujson.Array)
	items := array.Elements
	value := hujson.Value{Value: hujson.Literal(jsonline.String(item))}
	switch {
	case len(items) == 0:
		value.BeforeExtra = d.layout.lineStart(len(path) + 1)
		array.AfterExtra = d.layout.lineStart(len(path))
		array.Elements = append(items, value)
	case first:
		value.BeforeExtra = items[0].BeforeExtra
		items[0].BeforeExtra = d.layout.afterComma(items[0].BeforeExtra)
		array.Elements = slices.Insert(items, 0, value)
	default:
		value.BeforeExtra = d.layout.afterComma(items[len(items)-1].BeforeExtra)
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
	array.Elements = slices.Delete(array.Elements, i, i+1)
	if len(array.Elements) > 0 {
		array.Elements[len(array.Elements)-1].AfterExtra = nil // as in Delete
	}
	return true
}
