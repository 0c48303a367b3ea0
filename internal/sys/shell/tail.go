package shell

import (
	"io"
	"strings"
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
		t.data = t.data[:copy(t.data, t.data[len(t.data)-2*OutputLimit:])]
	}
	return len(p), nil
}

// String returns the end as text. NUL is replaced too, since SQLite's functions stop at it.
func (t *tail) String() string {
	text := strings.ReplaceAll(strings.ToValidUTF8(string(t.data), "\uFFFD"), "\x00", "\uFFFD")
	return strings.ToValidUTF8(text[max(0, len(text)-OutputLimit):], "")
}
