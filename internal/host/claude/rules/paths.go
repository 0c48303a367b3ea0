package rules

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"dotclaude/internal/text/frontmatter"
)

// This file reads `paths` as Claude Code does, quirks included, because that decides what loads.
// Package frontmatter reads what the author meant; the two are compared in accidents.go.

var (
	// The block opens on the first line and ends at the next three dashes, wherever they stand.
	blockPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\A---\s*\n((?s:.*?))---`) })
	entryPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([A-Za-z_-]+):\s+(.+)$`) })
)

// hostPaths returns the patterns that Claude Code takes from a rule's text, and the text below them.
// With an error it takes none.
func hostPaths(text string) (patterns []string, body string, err error) {
	match := blockPattern().FindStringSubmatch(text)
	if match == nil {
		return nil, text, nil
	}
	// The leading line break stands for the opening dashes, so that YAML's line numbers are the file's.
	block := "\n" + match[1]
	body = text[len(match[0]):]
	value, err := pathsValue(block)
	if err != nil {
		value, err = pathsValue(repair(block))
	}
	if err != nil {
		return nil, body, errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
	}
	return patternsIn(value, map[*yaml.Node]bool{}), body, nil
}

// pathsValue returns the value of the last `paths` key, or nil.
func pathsValue(block string) (*yaml.Node, error) {
	var root yaml.Node
	if err := yaml.Unmarshal([]byte(block), &root); err != nil {
		return nil, err
	}
	if len(root.Content) == 0 {
		return nil, nil
	}
	if root.Content[0].Kind != yaml.MappingNode {
		return nil, errors.New("not a list of `key: value` lines")
	}
	var paths *yaml.Node
	for pair := range slices.Chunk(root.Content[0].Content, 2) {
		key, value := pair[0], pair[1]
		// The YAML specification asks for this indentation. Claude Code's parser insists, and ours does not.
		for _, item := range value.Content {
			if value.Style&yaml.FlowStyle != 0 && item.Column <= key.Column {
				return nil, fmt.Errorf("line %d: indent the items of the list", item.Line)
			}
		}
		if key.Value == "paths" {
			paths = value
		}
	}
	return paths, nil
}

// repair is Claude Code's second try: it indents with spaces, and quotes each one-line value that has
// YAML's special characters. It does not look at list items.
func repair(block string) string {
	lines := strings.Split(block, "\n")
	for i, line := range lines {
		rest := strings.TrimLeft(line, "\t")
		lines[i] = strings.Repeat("  ", len(line)-len(rest)) + rest
		entry := entryPattern().FindStringSubmatch(line)
		if entry == nil {
			continue
		}
		key, value := entry[1], entry[2]
		if needsQuotes(value) {
			lines[i] = key + ": " + strconv.Quote(value)
		}
	}
	return strings.Join(lines, "\n")
}

func needsQuotes(value string) bool {
	first, last := value[0], value[len(value)-1]
	if first == last && (first == '"' || first == '\'') {
		return false
	}
	if first == '[' && last == ']' && yaml.Unmarshal([]byte(value), new(yaml.Node)) == nil {
		return false
	}
	return strings.ContainsAny(value, "{}[]*&#!|>%@`") || strings.Contains(value, ": ")
}

// patternsIn returns the strings in a value, at any depth of lists, split at commas.
// Each node is read once, so aliases can neither loop nor multiply.
func patternsIn(node *yaml.Node, seen map[*yaml.Node]bool) []string {
	if node == nil || seen[node] {
		return nil
	}
	seen[node] = true
	var patterns []string
	switch node.Kind {
	case yaml.AliasNode:
		return patternsIn(node.Alias, seen)
	case yaml.SequenceNode:
		for _, item := range node.Content {
			patterns = append(patterns, patternsIn(item, seen)...)
		}
	case yaml.ScalarNode:
		switch node.ShortTag() {
		case "!!null", "!!bool", "!!int", "!!float":
			return nil
		default:
			return frontmatter.SplitCommas(node.Value)
		}
	}
	return patterns
}
