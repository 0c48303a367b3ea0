// Package frontmatter reads the block between two "---" lines at the top of a Markdown file.
//
// Real front matter is often not YAML, so a block that does not parse is read key by key, and a
// key that does not parse alone is taken as typed. No scalar is retyped: `id: 1.10` is that text.
package frontmatter

import (
	"errors"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Document is a file split into its front matter and its body. Lines count from 1.
type Document struct {
	// Start is the line of the opening "---", or 0 if there is no front matter.
	Start int
	// Unclosed is set when an opening "---" has no partner. The whole text is then the body.
	Unclosed bool
	// Fields are in file order, repeated keys included.
	Fields []Field
	// YAMLError says why the block as a whole is not a YAML mapping. The fields are read regardless.
	YAMLError error
	// Stray lists the lines that neither start a key nor are indented below one.
	Stray    []int
	Body     string
	BodyLine int
}

// Parse reads text as textfile.Decode returns it. It never fails.
func Parse(text string) Document {
	doc, block := cut(text)
	if doc.Start > 0 {
		doc.readFields(block)
	}
	return doc
}

// Body returns what follows the front matter, without reading its keys.
func Body(text string) string {
	doc, _ := cut(text)
	return doc.Body
}

// cut finds the lines between the two "---".
func cut(text string) (doc Document, block []string) {
	lines := strings.SplitAfter(text, "\n")
	doc = Document{Body: text, BodyLine: 1}
	open := slices.IndexFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" })
	if open < 0 || !isFence(lines[open]) {
		return doc, nil
	}
	length := slices.IndexFunc(lines[open+1:], isFence)
	if length < 0 {
		doc.Unclosed = true
		return doc, nil
	}
	doc.Start = open + 1
	doc.BodyLine = open + length + 3
	doc.Body = strings.Join(lines[open+length+2:], "")
	return doc, lines[open+1 : open+1+length]
}

// ParseBare reads a whole file of keys, which needs no "---" lines.
func ParseBare(text string) Document {
	var doc Document
	block := strings.SplitAfter(text, "\n")
	for i, line := range block {
		if isFence(line) || strings.TrimSpace(line) == "..." {
			block[i] = "\n"
		}
	}
	doc.readFields(block)
	return doc
}

// Field returns the last field with the key. A missing one is the zero Field, whose Line is 0.
func (d Document) Field(key string) Field {
	for _, field := range slices.Backward(d.Fields) {
		if field.Key == key {
			return field
		}
	}
	return Field{}
}

func isFence(line string) bool { return strings.TrimRight(line, " \t\n") == "---" }

// parseMapping returns the keys and values of a YAML mapping, in turn.
func parseMapping(text string) ([]*yaml.Node, error) {
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(text), &root); err != nil {
		return nil, err
	}
	if len(root.Content) == 0 {
		return nil, nil
	}
	if root.Content[0].Kind != yaml.MappingNode {
		return nil, errors.New("not a list of `key: value` lines")
	}
	return root.Content[0].Content, nil
}

// readFields reads the block as YAML, and key by key if that fails.
func (d *Document) readFields(block []string) {
	d.YAMLError = d.readYAML(block)
	if d.YAMLError != nil {
		d.readKeyByKey(block)
	}
}

func (d *Document) readYAML(block []string) error {
	text := strings.Join(block, "")
	pairs, err := parseMapping(text)
	if err != nil {
		return err
	}
	// YAML also breaks lines at U+0085 and U+2028, which would put its line numbers past ours.
	if strings.ContainsAny(text, "\u0085\u2028\u2029") {
		return errors.New("holds a Unicode line separator")
	}
	for i := 0; i < len(pairs); i += 2 {
		key, value := pairs[i], pairs[i+1]
		// The field is block[first:end]: from its key's line up to the next key's, and at least one line.
		first := min(key.Line, len(block)) - 1
		end := len(block)
		if i+2 < len(pairs) {
			nextKey := pairs[i+2]
			end = min(max(nextKey.Line-1, first+1), len(block))
		}
		_, raw, _ := strings.Cut(strings.Join(block[first:end], ""), ":")
		d.Fields = append(d.Fields, Field{Key: key.Value, Line: d.Start + first + 1, raw: raw, node: value})
	}
	return nil
}

func (d *Document) readKeyByKey(block []string) {
	for i, line := range block {
		number := d.Start + i + 1
		trimmed := strings.TrimSpace(line)
		key, raw, isKey := cutKey(line)
		switch {
		case isKey:
			d.Fields = append(d.Fields, Field{Key: key, Line: number, raw: raw})
		case len(d.Fields) > 0:
			d.Fields[len(d.Fields)-1].raw += line
			if trimmed != "" && !strings.ContainsAny(line[:1], " \t#-]") {
				d.Stray = append(d.Stray, number)
			}
		case trimmed != "" && trimmed[0] != '#':
			d.Stray = append(d.Stray, number)
		}
	}
	for i, field := range d.Fields {
		d.Fields[i].node = parseValue(field.raw)
	}
}

// parseValue returns the YAML value of one key, or nil if the text is not one.
func parseValue(raw string) *yaml.Node {
	// Editors indent with tabs, which YAML forbids.
	raw = strings.ReplaceAll(raw, "\n\t", "\n  ")
	pairs, err := parseMapping("key: " + raw)
	if err != nil || len(pairs) != 2 {
		return nil
	}
	return pairs[1]
}

// cutKey splits a line that starts a top-level key. The space after the colon may be missing, except in a URL.
func cutKey(line string) (key, rest string, ok bool) {
	const keyCharacters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."
	key, rest, hasColon := strings.Cut(line, ":")
	key = strings.TrimRight(key, " \t")
	isName := key != "" && key[0] != '-' && strings.Trim(key, keyCharacters) == ""
	isURL := strings.HasPrefix(rest, "//")
	return key, rest, hasColon && isName && !isURL
}
