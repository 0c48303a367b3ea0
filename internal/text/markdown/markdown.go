// Package markdown finds the structure of a Markdown text: its headings, its code and its prose.
// It also writes such a text into a page, or into other Markdown, so that it can do no harm there.
package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
)

// Outline is the structure of a text. Lines count from 1, and offsets are in bytes.
type Outline struct {
	// Headings are those at the top level: none in code, an HTML comment, a quote or a list.
	Headings []Heading
	// Code is the code blocks and code spans, at any depth, in order.
	Code []Code
	// Prose is the text with code and HTML comments blanked to spaces. Offsets and line ends are kept.
	Prose string
	// Unclosed is the line of a fence or an HTML comment that swallows the rest of the text, else 0.
	Unclosed int
}

// Heading is a heading of either style.
type Heading struct {
	Level int
	// Text is the source text without the markers. The lines of an underlined heading are joined by spaces.
	Text string
	Line int
	// Start is where its first line starts, and End is just past its last line's end.
	Start, End int
}

// Code is a code block or a code span.
type Code struct {
	// Block is false for a span.
	Block bool
	// Language is the first word after an opening fence.
	Language string
	// Text is the code without its fences and indent, with "\n" line ends.
	Text  string
	Line  int
	Start int
}

// Scan reads a text with "\n" or "\r\n" line ends, in time proportional to its length.
func Scan(text string) Outline { return scan(text).outline }

func scan(text string) *scanner {
	s := &scanner{text: text, source: []byte(text), prose: []byte(text), lineStarts: []int{0}}
	// goldmark takes "\r" for content in places, such as after a list marker. A space is harmless.
	for i := range len(text) {
		if text[i] == '\n' {
			s.lineStarts = append(s.lineStarts, i+1)
			if i > 0 && text[i-1] == '\r' {
				s.source[i-1] = ' '
			}
		}
	}
	var root ast.Node
	root, s.closedFences = parseBlocks(s.source)
	s.visit(root, true)
	s.outline.Prose = string(s.prose)
	return s
}

type scanner struct {
	text          string
	source, prose []byte
	lineStarts    []int
	closedFences  map[ast.Node]bool
	outline       Outline
	comments      []extent
}

func (s *scanner) visit(parent ast.Node, top bool) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Heading:
			if top {
				s.heading(node)
			}
			s.inlines(node)
		case *ast.Paragraph:
			s.inlines(node)
		case *ast.CodeBlock:
			s.codeBlock(node, top)
		case *ast.HTMLBlock:
			s.commentBlock(node, top)
		default:
			s.visit(node, false)
		}
	}
}

func (s *scanner) heading(node *ast.Heading) {
	first := s.line(node.Pos())
	last := first
	if node.HeadingKind == ast.HeadingKindSetext {
		last += len(node.Source())
	}
	var parts []string
	for _, segment := range node.Source() {
		parts = append(parts, strings.TrimSpace(s.text[segment.Start:segment.Stop]))
	}
	s.outline.Headings = append(s.outline.Headings, Heading{
		Level: node.Level,
		Text:  strings.Join(parts, " "),
		Line:  first,
		Start: s.lineStarts[first-1],
		End:   s.lineEnd(last),
	})
}

func (s *scanner) codeBlock(node *ast.CodeBlock, top bool) {
	first := s.line(node.Pos())
	segments := node.Value.Segments()
	last := first + len(segments) - 1
	switch {
	case node.CodeBlockKind != ast.CodeBlockKindFenced:
		// An indented block has no fence lines.
	case s.closedFences[node]:
		last += 2
	default:
		last++
		if top {
			s.outline.Unclosed = first
		}
	}
	var code strings.Builder
	for _, segment := range segments {
		code.WriteString(strings.TrimRight(s.text[segment.Start:segment.Stop], "\r\n"))
		code.WriteByte('\n')
	}
	language, _ := node.Language(s.source)
	s.outline.Code = append(s.outline.Code, Code{
		Block:    true,
		Language: language,
		Text:     code.String(),
		Line:     first,
		Start:    node.Pos(),
	})
	s.blank(node.Pos(), s.lineEnd(last))
}

// commentBlock blanks a comment that starts a line. What follows it on its last line is prose.
func (s *scanner) commentBlock(node *ast.HTMLBlock, top bool) {
	segments := node.Value.Segments()
	start := segments[0].Start
	end := segments[len(segments)-1].Stop
	if !strings.Contains(s.text[start:end], commentClose) {
		s.comment(start, end)
		if top {
			s.outline.Unclosed = s.line(start)
		}
		return
	}
	s.scanInlines(start, end)
}

func (s *scanner) inlines(node ast.BlockNode) {
	segments := node.Source()
	if len(segments) > 0 {
		s.scanInlines(segments[0].Start, segments[len(segments)-1].Stop)
	}
}

func (s *scanner) blank(start, end int) {
	for i := start; i < end; i++ {
		if s.prose[i] != '\n' && s.prose[i] != '\r' {
			s.prose[i] = ' '
		}
	}
}

func (s *scanner) line(offset int) int {
	line, _ := slices.BinarySearch(s.lineStarts, offset+1)
	return line
}

func (s *scanner) lineEnd(line int) int {
	if line < len(s.lineStarts) {
		return s.lineStarts[line]
	}
	return len(s.text)
}
