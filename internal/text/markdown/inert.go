package markdown

import (
	"strconv"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"

	"dotclaude/internal/text/printable"
)

// wordJoiner is invisible, and keeps a forge from reading @name as a mention or #12 as an issue to close.
const wordJoiner = "\u2060"

// Escape writes a text as one line of Markdown that shows just that text, also in a table's cell.
func Escape(text string) string { return escapeLineStart(escape(printable.Line(text))) }

func escape(text string) string {
	var out strings.Builder
	for _, r := range printable.Text(text) {
		switch {
		case unicode.IsControl(r):
			out.WriteByte(' ')
		case r == '<':
			out.WriteString("&lt;")
		case r == '#':
			out.WriteString(`\#` + wordJoiner)
		case r == '@':
			out.WriteString("@" + wordJoiner)
		case strings.ContainsRune("\\`*_[]>|&~$", r):
			out.WriteString(`\` + string(r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// escapeLineStart keeps a line from starting a list or underlining a heading.
func escapeLineStart(line string) string {
	rest := strings.TrimLeft(line, "0123456789")
	if rest == "" {
		return line
	}
	number := strings.TrimSuffix(line, rest)
	markers := "-+="
	if number != "" {
		markers = ".)"
	}
	if strings.Contains(markers, rest[:1]) {
		return number + `\` + rest
	}
	return line
}

// Span writes a text as a code span on one line.
func Span(text string) string {
	text = printable.Line(text)
	if text == "" {
		return ""
	}
	fence := fenceFor(text, "`")
	if fence != "`" {
		text = " " + text + " "
	}
	return fence + text + fence
}

// fenceFor lengthens a run of backticks until the code does not contain it.
func fenceFor(code, fence string) string {
	for strings.Contains(code, fence) {
		fence += "`"
	}
	return fence
}

// SpanInCell is Span for a table's cell, which a pipe would end.
func SpanInCell(text string) string {
	if strings.Contains(text, `\|`) {
		return Escape(text) // renderers disagree on that pair inside a span
	}
	return strings.ReplaceAll(Span(text), "|", `\|`)
}

// Inert writes a text again as Markdown that keeps its paragraphs, lists, emphasis and code, and has
// no HTML, link, image or heading. So it can stand inside another document.
func Inert(text string) string {
	source := []byte(printable.Text(text))
	return inertBlocks(parse(source), source, "\n\n")
}

func inertBlocks(parent ast.Node, source []byte, between string) string {
	var blocks []string
	for node := range parent.Children() {
		block := ""
		switch node := node.(type) {
		case *ast.Heading:
			block = emphasize("**", inertInlines(node, source))
		case *ast.Paragraph:
			block = inertParagraph(node, source)
		case *ast.CodeBlock:
			block = fenced(node.Value.Str(source))
		case *ast.HTMLBlock:
			block = Escape(afterComment(node.Value.Str(source)))
		case *ast.List:
			block = inertBlocks(node, source, "\n")
		case *ast.ListItem:
			block = inertListItem(node, source, listMarker(parent.(*ast.List), len(blocks)))
		default:
			block = inertBlocks(node, source, "\n\n")
		}
		if block != "" {
			blocks = append(blocks, block)
		}
	}
	return strings.Join(blocks, between)
}

// inertParagraph writes a table as a code block.
func inertParagraph(paragraph *ast.Paragraph, source []byte) string {
	if tableRows(paragraph, source) != nil {
		lines := paragraph.Source()
		return fenced(string(source[lines[0].Start:lines[len(lines)-1].Stop]))
	}
	return escapeLineStart(strings.TrimSpace(inertInlines(paragraph, source)))
}

func listMarker(list *ast.List, index int) string {
	// CommonMark allows a list's number nine digits.
	const maxNumber = 999_999_999
	if !list.IsOrdered() {
		return "- "
	}
	return strconv.Itoa(min(list.Start+index, maxNumber)) + ". "
}

func inertListItem(item *ast.ListItem, source []byte, marker string) string {
	indent := strings.Repeat(" ", len(marker))
	return marker + strings.ReplaceAll(inertBlocks(item, source, "\n\n"), "\n", "\n"+indent)
}

func fenced(code string) string {
	fence := fenceFor(code, "```")
	return fence + "\n" + strings.TrimRight(code, "\n") + "\n" + fence
}

func emphasize(mark, text string) string {
	if strings.TrimSpace(text) == "" {
		return text
	}
	return mark + text + mark
}

func inertInlines(parent ast.Node, source []byte) string {
	var out strings.Builder
	for node := range parent.Children() {
		switch node := node.(type) {
		case *ast.Text:
			out.WriteString(escape(node.Value.Value(source)))
			if node.SoftLineBreak() || node.HardLineBreak() {
				out.WriteByte(' ')
			}
		case *ast.CodeSpan:
			// Two spans that touch would be read as one run of backticks.
			if strings.HasSuffix(out.String(), "`") {
				out.WriteByte(' ')
			}
			out.WriteString(Span(node.Value.Value(source)))
		case *ast.RawHTML:
			out.WriteString(escape(afterComment(node.Value.Str(source))))
		case *ast.AutoLink:
			out.WriteString(escape(node.Label.Value(source)))
		case *ast.Emphasis:
			out.WriteString(emphasize("*", inertInlines(node, source)))
		case *ast.Strong:
			out.WriteString(emphasize("**", inertInlines(node, source)))
		case *ast.Link:
			out.WriteString(" " + inertInlines(node, source) + " (" + escape(node.Destination.Value(source)) + ")")
		default:
			out.WriteString(" " + inertInlines(node, source) + " ")
		}
	}
	return out.String()
}
