package textfile

import "testing"

func TestRewriteKeepsTheBytesOfWhatIsNotEdited(t *testing.T) {
	for name, c := range map[string]struct{ file, text, want string }{
		"a new file":          {"", "a\n", "a\n"},
		"CRLF with a mark":    {"\ufeffa\r\nb\r\n", "a\nx\ny\nb\n", "\ufeffa\r\nx\r\ny\r\nb\r\n"},
		"mixed ends":          {"a\nb\r\nc\rd\n", "x\nb\nc\ny\n", "x\nb\r\nc\ry\n"},
		"a line taken out":    {"a\nb\r\nc\r\nd\n", "a\nc\nd\n", "a\nc\r\nd\n"},
		"no final line end":   {"a\r\nb", "a\nb\n\nc\n", "a\r\nb\r\n\r\nc\r\n"},
		"a repeated line":     {"a\n", "a\na\n", "a\na\n"},
		"UTF-16 little first": {"\xff\xfea\x00\r\x00\n\x00", "a\né\n", "\xff\xfea\x00\r\x00\n\x00\xe9\x00\r\x00\n\x00"},
		"UTF-16 big first":    {"\xfe\xff\x00a\x00\n", "b\n", "\xfe\xff\x00b\x00\n"},
	} {
		if got := string(Rewrite([]byte(c.file), c.text)); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func FuzzRewriteReadsBack(f *testing.F) {
	f.Add("a\r\nb\rc\n", "a\n\nc")
	f.Add("a\rb\r", "a\n\nb\n")
	f.Add("a\rb\n", "a\n\n")
	f.Fuzz(func(t *testing.T, file, other string) {
		_, fileErr := Decode("", []byte(file))
		text, err := Decode("", []byte("x"+other))
		if fileErr != nil || err != nil {
			t.Skip()
		}
		if text = text[1:]; len(text) >= 3 && text[:3] == "\ufeff" {
			t.Skip()
		}
		if got, err := Decode("", Rewrite([]byte(file), text)); err != nil || got != text {
			t.Errorf("got %q and %v, want %q", got, err, text)
		}
	})
}
