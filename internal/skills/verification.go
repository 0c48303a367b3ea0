package skills

import (
	"fmt"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/frontmatter"
	"dotclaude/internal/text/markdown"
)

// verification is the one command that proves a skill.
type verification struct {
	command string
	// bash is set for a block marked bash, which sh might misread.
	bash bool
}

// findVerification reads the command under a skill's Verification heading. The fault names file.
func findVerification(file, text string) (verification, *textfile.Fault) {
	doc := frontmatter.Parse(text)
	fail := func(line int, format string, args ...any) (verification, *textfile.Fault) {
		cause := fmt.Sprintf(format, args...)
		return verification{}, &textfile.Fault{File: file, Line: doc.BodyLine + line - 1, Cause: cause}
	}
	outline := markdown.Scan(doc.Body)
	sections := verificationSections(outline, len(doc.Body))
	switch {
	case len(sections) == 0 && outline.Unclosed > 0:
		return fail(outline.Unclosed,
			"this code block or comment is never closed, so no `## Verification` section follows it")
	case len(sections) == 0:
		return fail(1, "has no `## Verification` section")
	case len(sections) > 1:
		return fail(sections[1].line, "is a second Verification section")
	}
	candidates := sections[0].commands(outline)
	if len(candidates) == 0 {
		return fail(sections[0].line, "the Verification section has no command in a shell code block or in backticks")
	}
	if len(candidates) > 1 {
		return fail(candidates[1].Line,
			"is a second command under Verification; keep one, and mark a block of expected output as `text`")
	}
	code := candidates[0]
	command := strings.TrimSpace(withoutPrompts(code.Text))
	script, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	switch {
	case err != nil:
		return fail(code.Line, "the verification is not a shell command: %v", err)
	case len(script.Stmts) == 0:
		return fail(code.Line, "the verification's code block holds no command")
	case len(script.Stmts) > 1:
		// The shell would report only the last one's status.
		return fail(code.Line, "the verification has %d commands; join them with && so that each must pass",
			len(script.Stmts))
	case script.Stmts[0].Background:
		return fail(code.Line, "the verification ends in &, so it could never fail")
	}
	return verification{command: command, bash: strings.EqualFold(code.Language, "bash")}, nil
}

type section struct{ level, line, start, end int }

// verificationSections returns the sections headed Verification, at the highest level that has one.
func verificationSections(outline markdown.Outline, length int) []section {
	var sections []section
	for i, heading := range outline.Headings {
		if !strings.EqualFold(strings.Trim(heading.Text, "*_: \u00a0"), "verification") {
			continue
		}
		if len(sections) > 0 && heading.Level > sections[0].level {
			continue
		}
		if len(sections) > 0 && heading.Level < sections[0].level {
			sections = nil
		}
		found := section{level: heading.Level, line: heading.Line, start: heading.End, end: length}
		later := outline.Headings[i+1:]
		if next, ok := lists.Find(later, func(h markdown.Heading) bool { return h.Level <= heading.Level }); ok {
			found.end = next.Start
		}
		sections = append(sections, found)
	}
	return sections
}

// commands returns the section's shell blocks. Its code spans count only where it has no block at all,
// since beside a block they name files and expected values.
func (s section) commands(outline markdown.Outline) []markdown.Code {
	shells := []string{"", "sh", "bash", "shell", "zsh", "console", "shell-session"}
	var blocks, spans []markdown.Code
	anyBlock := false
	for _, code := range outline.Code {
		if code.Start < s.start || code.Start >= s.end {
			continue
		}
		if !code.Block {
			spans = append(spans, code)
			continue
		}
		anyBlock = true
		if slices.Contains(shells, strings.ToLower(code.Language)) {
			blocks = append(blocks, code)
		}
	}
	if anyBlock {
		return blocks
	}
	return spans
}

// withoutPrompts turns a transcript, whose first command follows "$ ", into its commands. Other text stays as it is.
func withoutPrompts(text string) string {
	var commands strings.Builder
	continued := false
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		command, prompted := strings.CutPrefix(strings.TrimLeft(line, " \t"), "$ ")
		switch {
		case continued:
			commands.WriteString(line)
		case prompted:
			commands.WriteString(command)
		case commands.Len() == 0 && trimmed != "" && trimmed[0] != '#':
			return text
		default:
			continue
		}
		continued = continuesOnNextLine(trimmed)
	}
	return commands.String()
}

func continuesOnNextLine(line string) bool {
	return strings.HasSuffix(line, `\`) || strings.HasSuffix(line, "&&") || strings.HasSuffix(line, "|")
}
