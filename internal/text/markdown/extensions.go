package markdown

import (
	"bytes"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
	"github.com/yuin/goldmark/v2/text"
)

// This file has GitHub's strikethrough and task boxes. goldmark's own come with its HTML renderer, which every hook
// call would have to initialise.

// extensionNode borrows a kind, since a new one must be registered at start-up. Nodes are told apart by their type.
type extensionNode struct{ ast.BaseInline }

func (*extensionNode) Kind() ast.NodeKind { return ast.KindEmphasis }

func (n *extensionNode) Dump([]byte) *ast.NodeDump { return ast.NewNodeDump(n, nil) }

type strikethrough struct{ extensionNode }

// strikethroughParser takes only two tildes, since a single one more often means "about" or the home folder.
type strikethroughParser struct{}

func (strikethroughParser) Trigger() []byte { return []byte{'~'} }

func (p strikethroughParser) Parse(_ ast.Node, reader text.Reader, pc parser.Context) ast.Node {
	line, _ := reader.PeekLine()
	tildes := len(line) - len(bytes.TrimLeft(line, "~"))
	if tildes != 2 || reader.PrecedingCharacter() == '~' {
		return nil
	}
	return parser.ParseDelimiter(reader, 2, p, pc)
}

func (strikethroughParser) IsDelimiter(b byte) bool { return b == '~' }

func (strikethroughParser) CanOpenCloser(opener, closer *parser.Delimiter) bool {
	return opener.Char == closer.Char
}

func (strikethroughParser) OnMatch(int) ast.Node {
	node := &strikethrough{}
	node.Init(node)
	return node
}

type taskBox struct {
	extensionNode
	ticked bool
}

// taskBoxParser takes "[ ]" or "[x]" as the first word of a list's item.
type taskBoxParser struct{}

func (taskBoxParser) Trigger() []byte { return []byte{'['} }

func (taskBoxParser) Parse(parent ast.Node, reader text.Reader, _ parser.Context) ast.Node {
	const length = len("[ ]")
	item, inItem := parent.Parent().(*ast.ListItem)
	if !inItem || item.FirstChild() != parent || parent.FirstChild() != nil {
		return nil
	}
	line, _ := reader.PeekLine()
	word := string(bytes.ToLower(bytes.TrimSpace(line[:min(len(line), length+1)])))
	if word != "[ ]" && word != "[x]" {
		return nil
	}
	reader.Advance(length)
	node := &taskBox{ticked: word == "[x]"}
	node.Init(node)
	return node
}
