// Package tomledit adds and removes whole tables of a TOML file, and leaves every other byte as it was.
package tomledit

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/jsonline"
)

const byteOrderMark = "\ufeff"

// Document is a TOML file.
type Document struct {
	name, mark, text string
	values           map[string]any
}

// Parse reads a file. A fault in it is a *textfile.Fault.
func Parse(name string, data []byte) (*Document, error) {
	if textfile.IsUTF16(data) {
		return nil, &textfile.Fault{File: name, Line: 1, Cause: "is not UTF-8 text; save the file as UTF-8"}
	}
	text := strings.TrimPrefix(string(data), byteOrderMark)
	d := &Document{name: name, mark: string(data[:len(data)-len(text)])}
	if err := d.read(text); err != nil {
		return nil, err
	}
	return d, nil
}

func (d *Document) read(text string) error {
	values := map[string]any{}
	if err := toml.Unmarshal([]byte(text), &values); err != nil {
		cause := "invalid TOML: " + strings.TrimPrefix(err.Error(), "toml: ")
		fault := &textfile.Fault{File: d.name, Line: 1, Cause: cause}
		if placed, ok := errors.AsType[*toml.DecodeError](err); ok {
			fault.Line, _ = placed.Position()
		}
		return fault
	}
	d.text, d.values = text, values
	return nil
}

// Bytes returns the file.
func (d *Document) Bytes() []byte { return []byte(d.mark + d.text) }

// Value returns what stands at a path of keys, or nil.
func (d *Document) Value(path ...string) any {
	var value any = d.values
	for _, key := range path {
		table, _ := value.(map[string]any)
		value = table[key]
	}
	return value
}

// Append adds a table at the end. Its values are strings, numbers, booleans, arrays of those, and tables.
func (d *Document) Append(path []string, table map[string]any) error {
	lineEnd := "\n"
	if strings.Contains(d.text, "\r\n") {
		lineEnd = "\r\n"
	}
	block := strings.Join(append([]string{"[" + dotted(path) + "]"}, Lines(table)...), lineEnd)
	text := d.text + lineEnd + block + lineEnd
	switch {
	case d.text == "":
		text = block + lineEnd
	case !strings.HasSuffix(d.text, "\n"):
		text = d.text + lineEnd + lineEnd + block // the file still ends without one, which tells Remove
	}
	if d.read(text) == nil {
		return nil
	}
	return d.parentFault(path)
}

// CheckParents fails if an array stands on the way to a table. A header below [[name]] is valid TOML, but its table
// belongs to the array's last item, where Value does not find it.
func (d *Document) CheckParents(path []string) error {
	for depth := 1; depth < len(path); depth++ {
		if _, isArray := d.Value(path[:depth]...).([]any); isArray {
			fault := d.parentFault(path[:depth+1])
			fault.Cause = fmt.Sprintf("%[1]s is an array, and must be a table; write [%[1]s.<name>] for each item",
				dotted(path[:depth]))
			return fault
		}
	}
	return nil
}

// parentFault points at the value that is in the way of a table.
func (d *Document) parentFault(path []string) *textfile.Fault {
	fault := &textfile.Fault{File: d.name, Line: 1}
	for _, e := range d.expressions() {
		if len(e.path) < len(path) && hasPrefix(path, e.path) {
			fault.Line = strings.Count(d.text[:e.from], "\n") + 1
		}
	}
	fault.Cause = fmt.Sprintf("the table %s cannot be added to this value; write it as a [table]", dotted(path))
	return fault
}

// Remove takes out a table with all below it, and keeps any comment. It is the inverse of Append.
func (d *Document) Remove(path []string) error {
	text := d.text
	unended := !strings.HasSuffix(text, "\n")
	if unended {
		text += "\n"
	}
	for _, e := range slices.Backward(d.expressions()) {
		if !hasPrefix(e.path, path) {
			continue
		}
		before, after := strings.TrimRight(text[:e.from], " \t"), strings.TrimLeft(text[e.to:], " \t")
		if !strings.HasPrefix(after, "#") {
			_, after, _ = strings.Cut(after, "\n")
		}
		// The empty line above a header goes with it.
		if above := cutLineEnd(before); e.header && strings.HasSuffix(above, "\n") {
			before = above
		}
		text = before + after
	}
	if unended {
		text = cutLineEnd(text)
	}
	return d.read(text)
}

func cutLineEnd(text string) string {
	return strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r")
}

func hasPrefix(path, prefix []string) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}

// expression is a table's header, or a key with its value.
type expression struct {
	path     []string
	header   bool
	from, to int
}

func (d *Document) expressions() []expression {
	source := []byte(d.text)
	var parser unstable.Parser
	parser.Reset(source)
	var all []expression
	var table []string
	for parser.NextExpression() {
		node := parser.Expression()
		e := expression{header: node.Kind != unstable.KeyValue}
		for keys := node.Key(); keys.Next(); {
			e.path = append(e.path, string(keys.Node().Data))
			e.to = int(keys.Node().Raw.Offset + keys.Node().Raw.Length)
		}
		if e.header {
			table = e.path
			e.from = bytes.LastIndexByte(source[:e.to], '\n') + 1
			e.to = len(source) - len(bytes.TrimLeft(source[e.to:], " \t]"))
		} else {
			e.path = slices.Concat(table, e.path)
			e.from, e.to = int(node.Raw.Offset), int(node.Raw.Offset+node.Raw.Length)
		}
		all = append(all, e)
	}
	return all
}

// Lines returns a `key = value` line for each value of a table, with dotted keys for the tables in it.
func Lines(table map[string]any) []string {
	var own, nested []string
	for _, key := range slices.Sorted(maps.Keys(table)) {
		inner, isTable := table[key].(map[string]any)
		if !isTable {
			// JSON's values are TOML's too, but that TOML wants this one character escaped.
			value := strings.ReplaceAll(jsonline.String(table[key]), "\x7f", `\u007f`)
			own = append(own, dotted([]string{key})+" = "+value)
			continue
		}
		for _, line := range Lines(inner) {
			nested = append(nested, dotted([]string{key})+"."+line)
		}
	}
	return append(own, nested...)
}

func dotted(path []string) string {
	const bare = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
	keys := slices.Clone(path)
	for i, key := range keys {
		if key == "" || strings.Trim(key, bare) != "" {
			keys[i] = jsonline.String(key)
		}
	}
	return strings.Join(keys, ".")
}
