package tomledit

import (
	"testing"
)

func FuzzRemoveUndoesAppend(f *testing.F) {
	for _, seed := range []string{
		"", "a = 1", "\ufeff# x\r\n[a]\r\nb = '''\r\n[c]'''\r\n\r\n", "[servers.a]\nb = [\n  1, # x\n]\n", "[[a]]\n",
	} {
		f.Add(seed, "a\"\x7f")
	}
	f.Fuzz(func(t *testing.T, text, value string) {
		path := []string{"servers", "new"}
		doc, err := Parse("f", []byte(text))
		if err != nil || doc.CheckParents(path) != nil || doc.Value(path...) != nil {
			return
		}
		value = string([]rune(value)) // only valid UTF-8 can be written
		if err := doc.Append(path, map[string]any{"key": value}); err != nil {
			if doc.Value("servers") == nil {
				t.Fatalf("nothing is in the way in %q: %v", text, err)
			}
			return
		}
		if got := doc.Value("servers", "new", "key"); got != value {
			t.Fatalf("wrote %q, and read %q", value, got)
		}
		if err := doc.Remove(path); err != nil || string(doc.Bytes()) != text {
			t.Fatalf("%q became %q: %v", text, doc.Bytes(), err)
		}
	})
}
