// Package rules reads the Markdown files of a .claude/rules folder and says when Claude Code loads them.
package rules

import (
	"bytes"
	"strings"

	"dotclaude/internal/sys/textfile"
)

const maxFileSize = 4 * textfile.MiB

// Rule is one rule file, as Claude Code reads it.
type Rule struct {
	Globs []Glob
	// Unparsed says why Claude Code ignores the front matter, if it does.
	Unparsed error
	// Accidents are the ways in which the rule does not do what its author appears to mean.
	Accidents []string

	empty   bool
	matcher matcher
	// owners has, for each pattern of the matcher, its index in Globs.
	owners []int
}

// Glob is one entry of a rule's `paths`.
type Glob struct {
	Text string
	// Count is the number of patterns that its braces stand for.
	Count int
	// Expanded lists them. It is nil if they exceed the rule's budget; the glob then matches nothing.
	Expanded []string
}

// Read reads a rule file.
func Read(path string) (Rule, error) {
	data, err := textfile.ReadBytes(path, maxFileSize)
	if err != nil {
		return Rule{}, err
	}
	// Claude Code reads every rule as UTF-8, so UTF-16 reaches the model as noise.
	if bytes.IndexByte(data, 0) >= 0 {
		return Rule{}, &textfile.Fault{File: path, Line: 1, Cause: "is not UTF-8 text; save the file as UTF-8"}
	}
	return Parse(string(data)), nil
}

// Parse reads the content of a rule file.
func Parse(content string) Rule {
	text := strings.ToValidUTF8(content, "\ufffd")
	text = strings.TrimPrefix(text, "\ufeff")
	text = strings.ReplaceAll(text, "\r\n", "\n")
	patterns, body, err := hostPaths(text)
	rule := Rule{Globs: expandAll(patterns), Unparsed: err, empty: strings.TrimSpace(body) == ""}
	var expanded []string
	for i, glob := range rule.Globs {
		for _, pattern := range glob.Expanded {
			expanded = append(expanded, pattern)
			rule.owners = append(rule.owners, i)
		}
	}
	rule.matcher = newMatcher(expanded)
	rule.Accidents = rule.accidents(content, text)
	return rule
}

// expandAll expands each pattern that still fits the budget. One without braces costs nothing.
func expandAll(patterns []string) []Glob {
	var globs []Glob
	patternsLeft, bytesLeft := MaxPatterns, maxExpandedBytes
	for _, pattern := range patterns {
		terms := parseBraces(pattern)
		glob := Glob{Text: pattern, Count: count(terms)}
		// Each level of nesting copies the text, also one that offers no choice.
		copies := max(glob.Count, strings.Count(pattern, "{"))
		if len(terms) == 1 {
			glob.Expanded = []string{pattern}
		} else if glob.Count <= patternsLeft && copies*len(pattern) <= bytesLeft {
			glob.Expanded = expand(terms)
			patternsLeft -= glob.Count
			bytesLeft -= glob.Count * len(pattern)
		}
		globs = append(globs, glob)
	}
	return globs
}

// Always reports whether the rule loads in every session, whichever files are read.
func (r Rule) Always() bool {
	for _, glob := range r.Globs {
		if glob.Expanded == nil {
			return false
		}
		for _, pattern := range glob.Expanded {
			pattern = withoutTail(pattern)
			if pattern != "" && pattern != "**" {
				return false
			}
		}
	}
	return true
}

// Match returns the glob that loads the rule for a path, which has slashes and starts at the rule's project.
func (r Rule) Match(path string) (glob string, ok bool) {
	i := r.matcher.match(path)
	if i < 0 {
		return "", false
	}
	return r.Globs[r.owners[i]].Text, true
}
