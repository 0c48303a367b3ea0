package rules

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"dotclaude/internal/text/frontmatter"
)

// accidents compares what Claude Code took from a file with what its author typed.
// The content is the file as saved, and the text is what Claude Code parses.
func (r Rule) accidents(content, text string) []string {
	var found []string
	typed := frontmatter.Parse(strings.ReplaceAll(text, "\r", "\n"))
	if r.Always() {
		cause := r.whyAlways(text, typed)
		if cause != "" {
			found = append(found, "always loads: "+cause)
		}
	} else {
		found = unquotedNegations(typed.Field("paths"))
	}
	if !utf8.ValidString(content) {
		found = append(found, "is not UTF-8 text, so some characters reach Claude garbled; save the file as UTF-8")
	}
	if r.empty {
		found = append(found, "has no text below its front matter, so there is nothing to load")
	}
	return found
}

// unquotedNegations returns a warning for each item of the list that starts with a bare !.
func unquotedNegations(paths frontmatter.Field) []string {
	var found []string
	for line := range strings.Lines(paths.Raw()) {
		if item, ok := strings.CutPrefix(strings.TrimSpace(line), "- !"); ok {
			found = append(found, "!"+item+" is ignored, because YAML reads an unquoted ! as a tag; put it in quotes")
		}
	}
	return found
}

// whyAlways names the mistake that makes a rule load in every session. It is empty if that looks intended.
func (r Rule) whyAlways(text string, typed frontmatter.Document) string {
	paths := typed.Field("paths")
	meant := slices.DeleteFunc(paths.List(), func(item string) bool { return item == "" })
	switch {
	case len(r.Globs) > 0:
		return "`" + r.Globs[0].Text + "` is the same as no `paths`"
	case typed.Unclosed && strings.Contains(text, "\npaths:"):
		return "the front matter has no closing `---`"
	case typed.Start == 0 && hasPathsLine(text):
		return "`paths` is not between two `---` lines at the top of the file"
	case paths.Line == 0:
		return misnamedKey(typed)
	case typed.Start > 1:
		return "the front matter does not start on line 1"
	case !blockPattern().MatchString(text):
		return "its lines end in a bare carriage return; save it with LF or CRLF"
	case len(meant) == 0:
		return "`paths` is empty"
	case r.Unparsed == nil:
		return "Claude Code finds no pattern in `paths`; " +
			"write a list of quoted patterns, with no `---` inside the front matter"
	}
	for _, item := range meant {
		if !paths.IsYAML() && strings.ContainsAny(item[:1], "*{[") {
			const fix = "write each pattern in quotes, on a line of its own"
			return fmt.Sprintf("%s breaks the YAML; %s: - %q", item, fix, item)
		}
	}
	return "Claude Code ignores front matter that does not parse"
}

// hasPathsLine reports whether one of the first lines looks like front matter that missed its place.
func hasPathsLine(text string) bool {
	const firstLines = 5
	lines := strings.SplitN(text, "\n", firstLines+1)
	lines = lines[:min(firstLines, len(lines))]
	return slices.ContainsFunc(lines, func(line string) bool { return strings.HasPrefix(line, "paths:") })
}

// misnamedKey looks for the keys with which other editors scope a rule, and for near misses.
func misnamedKey(typed frontmatter.Document) string {
	for _, field := range typed.Fields {
		switch strings.ToLower(field.Key) {
		case "globs", "glob", "path", "paths", "applyto", "files", "include", "filematchpattern":
			return fmt.Sprintf("Claude Code ignores the key `%s:`; rename it to `paths:`", field.Key)
		}
	}
	return ""
}
