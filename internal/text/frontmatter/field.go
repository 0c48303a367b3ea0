package frontmatter

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Field is one top-level key with its value.
type Field struct {
	Key  string
	Line int
	raw  string     // everything after the colon, up to the next key
	node *yaml.Node // nil if the value is not YAML
}

// IsYAML reports whether the value parses as YAML.
func (f Field) IsYAML() bool { return f.node != nil }

// IsList reports whether the value is a YAML list, in block or flow form.
func (f Field) IsList() bool { return f.is(yaml.SequenceNode) }

// IsBlockList reports whether the value is a list of "- " lines. Unlike `[ -f x ]`, that is no command.
func (f Field) IsBlockList() bool { return f.IsList() && f.node.Style&yaml.FlowStyle == 0 }

func (f Field) is(kind yaml.Kind) bool { return f.node != nil && f.node.Kind == kind }

// Raw returns the value as typed, with its line breaks.
func (f Field) Raw() string { return strings.TrimSpace(f.raw) }

// Text returns a scalar as YAML reads it, and any other value as typed, less one pair of enclosing quotes.
func (f Field) Text() string {
	if f.is(yaml.ScalarNode) && f.node.Style&yaml.TaggedStyle == 0 && f.node.Anchor == "" {
		return strings.TrimSpace(f.node.Value)
	}
	return unquote(f.folded())
}

// Command returns a shell command. Quotes around the whole and blocks read as in YAML. Anything
// else is the rest of the line, since `#`, `[`, `!` and `: ` all mean something to the shell.
func (f Field) Command() string {
	if f.isDelimited() {
		return strings.TrimSpace(f.node.Value)
	}
	return f.folded()
}

// JoinsLines reports whether Command makes one line of several that are neither quoted nor a block.
func (f Field) JoinsLines() bool { return len(f.lines()) > 1 && f.Command() == f.folded() }

// List returns the items of a list. Any other value is split at the commas that are outside braces.
func (f Field) List() []string {
	var items []string
	switch {
	case f.IsList():
		for _, item := range f.node.Content {
			items = append(items, itemText(item))
		}
	case f.node != nil:
		items = SplitCommas(f.Text())
	case strings.HasPrefix(f.Raw(), "- "):
		for _, line := range f.lines() {
			items = append(items, unquote(strings.TrimSpace(strings.TrimPrefix(line, "-"))))
		}
	default:
		text := f.folded()
		if strings.HasPrefix(text, "[") && strings.HasSuffix(text, "]") {
			text = text[1 : len(text)-1]
		}
		for _, item := range SplitCommas(text) {
			items = append(items, unquote(item))
		}
	}
	return items
}

// Map returns the entries of a nested mapping, or nil if the value is none.
func (f Field) Map() map[string]string {
	if !f.is(yaml.MappingNode) {
		return nil
	}
	entries := map[string]string{}
	for pair := range slices.Chunk(f.node.Content, 2) {
		key, value := pair[0], pair[1]
		entries[key.Value] = itemText(value)
	}
	return entries
}

// NestedKeys returns the keys of a nested mapping whose values are themselves lists or mappings.
func (f Field) NestedKeys() []string {
	if !f.is(yaml.MappingNode) {
		return nil
	}
	var keys []string
	for pair := range slices.Chunk(f.node.Content, 2) {
		key, value := pair[0], pair[1]
		if value.Kind == yaml.SequenceNode || value.Kind == yaml.MappingNode {
			keys = append(keys, key.Value)
		}
	}
	return keys
}

// SplitCommas splits text at the commas outside braces, and drops empty items.
func SplitCommas(text string) []string {
	var items []string
	depth := 0
	start := 0
	for i := range len(text) + 1 {
		switch {
		case i == len(text), text[i] == ',' && depth == 0:
			item := strings.TrimSpace(text[start:i])
			if item != "" {
				items = append(items, item)
			}
			start = i + 1
		case text[i] == '{':
			depth++
		case text[i] == '}' && depth > 0:
			depth--
		}
	}
	return items
}

func itemText(node *yaml.Node) string {
	if node.Kind == yaml.ScalarNode {
		return node.Value
	}
	text, _ := yaml.Marshal(node) // a node that was just parsed encodes
	return strings.TrimSpace(string(text))
}

// lines returns the value's lines, trimmed, without blank lines and comment lines.
func (f Field) lines() []string {
	var lines []string
	for line := range strings.Lines(f.raw) {
		line = strings.TrimSpace(line)
		if line != "" && line[0] != '#' {
			lines = append(lines, line)
		}
	}
	return lines
}

// folded returns the value's lines joined by spaces.
func (f Field) folded() string { return strings.Join(f.lines(), " ") }

func unquote(text string) string {
	if len(text) >= 2 && (text[0] == '"' || text[0] == '\'') && text[len(text)-1] == text[0] {
		return text[1 : len(text)-1]
	}
	return text
}
