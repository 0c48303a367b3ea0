package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
	"github.com/yuin/goldmark/v2/util"
)

// maxDepth bounds the nesting of quotes and lists (a list level counts twice), since each line
// costs goldmark a step for every open block. Deeper markers are text.
const maxDepth = 20

// parseBlocks returns the tree of blocks, and the fenced blocks that have a closing fence.
// goldmark's inline parsers are left out: they take quadratic time on unmatched openers.
func parseBlocks(source []byte) (ast.Node, map[ast.Node]bool) {
	fences := fenceParser{BlockParser: parser.NewFencedCodeBlockParser(), closed: map[ast.Node]bool{}}
	root := parser.New(parser.WithDefaultParsers(false), blockParsers(fences)).Parse(source)
	return root, fences.closed
}

func blockParsers(fences parser.BlockParser) parser.Option {
	var parsers []util.PrioritizedValue[parser.BlockParser]
	for priority, block := range []parser.BlockParser{
		parser.NewSetextHeadingParser(),
		parser.NewThematicBreakParser(),
		shallowParser{parser.NewListParser()},
		parser.NewListItemParser(),
		parser.NewCodeBlockParser(),
		parser.NewATXHeadingParser(),
		fences,
		shallowParser{parser.NewBlockquoteParser()},
		commentParser{parser.NewHTMLBlockParser()},
		parser.NewParagraphParser(),
	} {
		parsers = append(parsers, util.Prioritized(block, priority))
	}
	return parser.WithBlockParsers(parsers...)
}

// fenceParser notes which blocks end at a fence, which the tree does not say.
type fenceParser struct {
	parser.BlockParser
	closed map[ast.Node]bool
}

func (p fenceParser) Continue(node ast.Node, reader text.Reader, pc parser.Context) parser.State {
	state := p.BlockParser.Continue(node, reader, pc)
	if state&parser.Close != 0 {
		p.closed[node] = true
	}
	return state
}

// shallowParser opens no container below maxDepth.
type shallowParser struct{ parser.BlockParser }

func (p shallowParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for node := parent; node != nil; node = node.Parent() {
		depth++
	}
	if depth > maxDepth {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, pc)
}

// commentParser opens only comments. Any other HTML block would hide a heading or a fence on the
// line after a tag such as <details>, which is not what its writer means.
type commentParser struct{ parser.BlockParser }

func (p commentParser) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	if !bytes.HasPrefix(bytes.TrimLeft(line, " \t"), []byte(commentOpen)) {
		return nil, parser.NoChildren
	}
	return p.BlockParser.Open(parent, reader, pc)
}
