package textfile

import (
	"strings"
	"testing"
)

func TestRewriteKeepsTheBytesOfWhatIsNotEdited(t *testing.T) {
	tests := []struct{ name, file, text, want string }{
		{"a new file", "", "a\n", "a\n"},
		{"CRLF with a mark", "\ufeffa\r\nb\r\n", "a\nx\ny\nb\n", "\ufeffa\r\nx\r\ny\r\nb\r\n"},
		{"mixed ends", "a\nb\r\nc\rd\n", "x\nb\nc\ny\n", "x\nb\r\nc\ry\n"},
		{"a line taken out", "a\nb\r\nc\r\nd\n", "a\nc\nd\n", "a\nc\r\nd\n"},
		{"no final line end", "a\r\nb", "a\nb\n\nc\n", "a\r\nb\r\n\r\nc\r\n"},
		{"a repeated line", "a\n", "a\na\n", "a\na\n"},
		{"UTF-16LE", "\xff\xfea\x00\r\x00\n\x00", "a\né\n", "\xff\xfea\x00\r\x00\n\x00\xe9\x00\r\x00\n\x00"},
		{"UTF-16BE", "\xfe\xff\x00a\x00\n", "b\n", "\xfe\xff\x00b\x00\n"},
	}
	for _, test := range tests {
		got := string(Rewrite([]byte(test.file), test.text))
		if got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func FuzzRewriteReadsBack(f *testing.F) {
	f.Add("a\r\nb\rc\n", "a\n\nc")
	f.Add("a\rb\r", "a\n\nb\n")
	f.Add("a\rb\n", "a\n\n")
	f.Add(markUTF16LE+"a\x00\r\x00\n\x00", "a\nb\n")
	f.Add(markUTF8+"a", "b")
	f.Fuzz(func(t *testing.T, file, other string) {
		if _, err := Decode("", []byte(file)); err != nil {
			t.Skip()
		}
		// The leading x keeps Decode from taking the first bytes for a byte order mark.
		text, err := Decode("", []byte("x"+other))
		if err != nil {
			t.Skip()
		}
		text = strings.TrimPrefix(text, "x")
		if strings.HasPrefix(text, markUTF8) {
			t.Skip()
		}
		got, err := Decode("", Rewrite([]byte(file), text))
		if err != nil || got != text {
			t.Errorf("got %q and %v, want %q", got, err, text)
		}
	})
}
