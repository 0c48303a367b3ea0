// Package printable takes out of people's text what would steer a terminal or reorder the text around it.
// Commit messages and exports go through it, since the programs that show them later escape nothing.
package printable

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line returns the text as one line without escape sequences, control characters and direction overrides.
// Each run of spaces, tabs and line breaks becomes one space.
func Line(text string) string {
	isGap := func(r rune) bool { return r == ' ' || r == '\t' || r == '\n' }
	return strings.Join(strings.FieldsFunc(Text(text), isGap), " ")
}

// Text is Line for text that keeps its spaces, tabs and lines. Each kind of line break becomes "\n".
func Text(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	for text != "" {
		r, length := utf8.DecodeRuneInString(text)
		switch {
		case r == '\x1b', r == controlSequence, r == systemCommand:
			length = sequenceLength(text)
		case strings.HasPrefix(text, "\r\n"), Reorders(r):
		case strings.ContainsRune("\n\r\v\f\u0085\u2028\u2029", r):
			out.WriteByte('\n')
		case r != '\t' && unicode.IsControl(r):
			out.WriteByte(' ') // it may have stood between two words
		default:
			out.WriteRune(r)
		}
		text = text[length:]
	}
	return out.String()
}

// Reorders reports whether the character starts or ends a direction override, embedding or isolate. The marks and
// joiners that Hebrew, Arabic, Persian and emoji are written with, such as U+200F and U+200D, are none of these.
func Reorders(r rune) bool {
	return ('\u202a' <= r && r <= '\u202e') || ('\u2066' <= r && r <= '\u2069')
}

// The one-character forms of ESC [, ESC ] and ESC \.
const (
	controlSequence  = '\u009b'
	systemCommand    = '\u009d'
	stringTerminator = '\u009c'
)

// sequenceLength returns the length of the escape sequence that the text starts with. Of one that is cut short it
// counts only the introducer, so that no words are lost.
func sequenceLength(text string) int {
	const introducer = 2 // bytes, in each form
	switch {
	case strings.HasPrefix(text, "\x1b["), strings.HasPrefix(text, string(controlSequence)):
		return introducer + throughFinal(text[introducer:], '?')
	case strings.HasPrefix(text, string(systemCommand)), len(text) > 1 && strings.ContainsRune("]PX^_", rune(text[1])):
		return introducer + throughTerminator(text[introducer:])
	}
	return 1 + throughFinal(text[1:], '/')
}

// throughFinal returns the length of a sequence's parameters, which are the bytes from space to lastParameter, with
// its final byte. It is 0 if there is no final byte.
func throughFinal(text string, lastParameter byte) int {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return 0
		}
		if text[i] > lastParameter {
			return i + 1
		}
	}
	return 0
}

// throughTerminator returns the length of a control string, such as a window's title or a link, with its terminator.
// It is 0 if the line has none.
func throughTerminator(text string) int {
	end := strings.IndexAny(text, "\a\x1b\n"+string(stringTerminator))
	switch {
	case end < 0:
		return 0
	case text[end] == '\a':
		return end + 1
	case strings.HasPrefix(text[end:], "\x1b\\"), strings.HasPrefix(text[end:], string(stringTerminator)):
		return end + 2
	}
	return 0
}
