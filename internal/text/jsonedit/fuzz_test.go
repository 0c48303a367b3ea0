package jsonedit

import (
	"slices"
	"strings"
	"testing"
)

func addSeeds(f *testing.F) {
	for _, seed := range []string{
		`{"a":1}`, "{\r\n\t\"a\": [1, 2] ,\r\n\t\"b\": {}\r\n}\r\n", "\ufeff{ }",
		"{ // x\n  \"a\": 1, /* y */ \"b\": 2, // z\n}", "{\"a\": 1 // x\n, \"b\": 2}", "{ /* x */ }",
	} {
		f.Add(seed)
	}
}

func FuzzDeleteUndoesSet(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, text string) {
		path := Path{"new"}
		doc, err := Parse("f", []byte(text))
		if err != nil || len(doc.Children(nil)) == 0 || doc.Raw(path) != "" {
			return
		}
		if err := doc.Set(path, `["v"]`); err != nil {
			t.Fatal(err)
		}
		saved, err := Parse("f", doc.Bytes())
		if err != nil || !slices.Equal(saved.Texts(path), []string{"v"}) {
			t.Fatalf("Set gave %q: %v", doc.Bytes(), err)
		}
		saved.Delete(path)
		if got := string(saved.Bytes()); got != text {
			t.Fatalf("%q became %q", text, got)
		}
	})
}

func FuzzAddAndCutKeepTheOtherChildren(f *testing.F) {
	addSeeds(f)
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := ParseCommented("f", []byte(text))
		if err != nil {
			return
		}
		before := doc.Source()
		children := doc.Children(nil)
		added := Child{Key: "new", JSON: `["v"]`}
		if err := doc.Add(nil, added); err != nil || !slices.Equal(doc.Children(nil), append(children, added)) {
			t.Fatalf("Add gave %q: %v", doc.Source(), err)
		}
		if err := doc.Cut(nil, len(children)); err != nil || len(children) > 0 && doc.Source() != before {
			t.Fatalf("Add and Cut made %q of %q: %v", doc.Source(), before, err)
		}
		for ; len(children) > 0; children = children[1:] {
			others := strings.Count(doc.Source(), "/")
			cut := children[0]
			if err := doc.Cut(nil, 0); err != nil || !slices.Equal(doc.Children(nil), children[1:]) {
				t.Fatalf("Cut gave %q: %v", doc.Source(), err)
			}
			hadSlash := cut.Commented || strings.Contains(cut.Key+cut.JSON, "/")
			if !hadSlash && strings.Count(doc.Source(), "/") != others {
				t.Fatalf("Cut lost a comment of %q: %q", before, doc.Source())
			}
		}
	})
}
