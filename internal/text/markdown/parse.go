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

// parse returns the whole tree, inline nodes included.
func parse(source []byte) ast.Node {
	var inlines []util.PrioritizedValue[parser.InlineParser]
	links := parser.NewLinkParser()
	for priority, inline := range []parser.InlineParser{
		shortParser{parser.NewCodeSpanParser()}, shortLinkParser{shortParser{links}, links.(parser.CloseBlocker)},
		shortParser{parser.NewAutoLinkParser()}, shortParser{parser.NewRawHTMLParser()}, shortParser{parser.NewEmphasisParser()},
	} {
		inlines = append(inlines, util.Prioritized(inline, priority))
	}
	return parser.New(
		parser.WithDefaultParsers(false), blockParsers(parser.NewFencedCodeBlockParser()), parser.WithInlineParsers(inlines...),
		parser.WithParagraphTransformers(util.Prioritized(parser.LinkReferenceParagraphTransformer, 0)),
	).Parse(source)
}

// shortParser leaves a paragraph longer than maxStyled as plain text.
type shortParser struct{ parser.InlineParser }

type shortLinkParser struct {
	shortParser
	parser.CloseBlocker
}

func (p shortParser) Parse(parent ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	if block, ok := parent.(ast.BlockNode); ok {
		if lines := block.Source(); len(lines) > 0 && lines[len(lines)-1].Stop-lines[0].Start > maxStyled {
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
	if len(lines) < 2 || strings.Trim(line(1), "|-: \t") != "" || !strings.Contains(line(1), "|") || !strings.Contains(line(1), "-") {
		return nil
	}
	var rows [][]string
	for i := range lines {
		if i == 1 {
			continue
		}
		row := strings.TrimSuffix(strings.TrimPrefix(strings.ReplaceAll(line(i), `\|`, "\n"), "|"), "|")
		cells := strings.Split(row, "|")
		for j, cell := range cells {
			cells[j] = strings.TrimSpace(strings.ReplaceAll(cell, "\n", "|"))
		}
		rows = append(rows, cells)
	}
	return rows
}
