package markdown

import (
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// maxStyled is the longest paragraph that gets emphasis, code and links. goldmark's time grows with its square.
const maxStyled = 8 << 10

// parseForPage is parse with task boxes and strikethrough.
func parseForPage(source []byte) ast.Node {
	return parse(source, taskBoxParser{}, shortParser{strikethroughParser{}})
}

// parse returns the whole tree, inline nodes included. The extensions are asked before CommonMark's own parsers.
func parse(source []byte, extensions ...parser.InlineParser) ast.Node {
	var inlines []util.PrioritizedValue[parser.InlineParser]
	links := parser.NewLinkParser()
	for priority, inline := range append(extensions,
		shortParser{parser.NewCodeSpanParser()},
		shortLinkParser{shortParser{links}, links.(parser.CloseBlocker)},
		shortParser{parser.NewAutoLinkParser()},
		shortParser{parser.NewRawHTMLParser()},
		shortParser{parser.NewEmphasisParser()},
	) {
		inlines = append(inlines, util.Prioritized(inline, priority))
	}
	return parser.New(
		parser.WithDefaultParsers(false),
		blockParsers(parser.NewFencedCodeBlockParser()),
		parser.WithInlineParsers(inlines...),
		parser.WithParagraphTransformers(util.Prioritized(parser.LinkReferenceParagraphTransformer, 0)),
	).Parse(source)
}

// shortParser leaves a paragraph longer than maxStyled as plain text.
type shortParser struct{ parser.InlineParser }

// shortLinkParser is a shortParser that keeps the CloseBlock method of the link parser.
type shortLinkParser struct {
	shortParser
	parser.CloseBlocker
}

func (p shortParser) Parse(parent ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	if block, ok := parent.(ast.BlockNode); ok {
		lines := block.Source()
		if len(lines) > 0 && lines[len(lines)-1].Stop-lines[0].Start > maxStyled {
			return nil
		}
	}
	return p.InlineParser.Parse(parent, reader, pc)
}

// afterComment returns what follows the comment that starts the raw HTML, or all of it if none does.
func afterComment(raw string) string {
	if !strings.HasPrefix(strings.TrimSpace(raw), commentOpen) {
		return raw
	}
	_, rest, _ := strings.Cut(raw, commentClose)
	return strings.TrimSpace(rest)
}

// tableRows returns the cells of a paragraph that is a pipe table, without its row of dashes, else nil.
// goldmark's own tables come with its HTML renderer, which every hook call would have to initialise.
func tableRows(paragraph *ast.Paragraph, source []byte) [][]string {
	lines := paragraph.Source()
	line := func(i int) string { return strings.TrimSpace(string(source[lines[i].Start:lines[i].Stop])) }
	if len(lines) < 2 || !isDelimiterRow(line(1)) {
		return nil
	}
	rows := [][]string{tableCells(line(0))}
	for i := 2; i < len(lines); i++ {
		rows = append(rows, tableCells(line(i)))
	}
	return rows
}

// isDelimiterRow reports whether the line is a table's row of dashes, such as |---|--:|.
func isDelimiterRow(line string) bool {
	return strings.Trim(line, "|-: \t") == "" && strings.Contains(line, "|") && strings.Contains(line, "-")
}

func tableCells(line string) []string {
	// A line contains no line end, so one can stand in for an escaped pipe during the split.
	const escapedPipe = "\n"
	line = strings.ReplaceAll(line, `\|`, escapedPipe)
	line = strings.TrimSuffix(strings.TrimPrefix(line, "|"), "|")
	cells := strings.Split(line, "|")
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(strings.ReplaceAll(cell, escapedPipe, "|"))
	}
	return cells
}
