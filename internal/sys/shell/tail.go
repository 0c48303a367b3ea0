package shell

import (
	"io"
	"strings"
	"unicode/utf8"
)

// OutputLimit is how many bytes of a command's output are kept.
const OutputLimit = 64 << 10

// tail is a writer that keeps the end of what it is given.
type tail struct {
	data []byte
	live io.Writer
}

func (t *tail) Write(p []byte) (int, error) {
	if t.live != nil {
		_, _ = t.live.Write(p) // a closed terminal must not fail the command
	}
	t.data = append(t.data, p...)
	if len(t.data) > 4*OutputLimit {
		kept := copy(t.data, t.data[len(t.data)-2*OutputLimit:])
		t.data = t.data[:kept]
	}
	return len(p), nil
}

// AsText returns a command's output as valid UTF-8. NUL is replaced too, since SQLite's functions stop at it.
func AsText(output []byte) string {
	return strings.ReplaceAll(strings.ToValidUTF8(string(output), "\uFFFD"), "\x00", "\uFFFD")
}

// String returns the end as text.
func (t *tail) String() string {
	text := AsText(t.data)
	if len(text) <= OutputLimit {
		return text
	}
	// The cut may fall inside a character, whose remaining bytes are dropped.
	return strings.ToValidUTF8(text[len(text)-OutputLimit:], "")
}

// FillsLimit reports whether a Result's output is as long as any gets, so that what came before it was not kept.
func FillsLimit(output string) bool { return len(output) > OutputLimit-utf8.UTFMax }
