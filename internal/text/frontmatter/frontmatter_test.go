package frontmatter

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

// Each case is read in a block that is YAML apart from the case itself, and in one that is not.
func eachBlock(t *testing.T, line string, check func(Field)) {
	t.Helper()
	for _, other := range []string{"other: fine", "other: `not: yaml`"} {
		check(Parse("---\n" + other + "\nkey:" + line + "\n# a comment\nlast: x\n---\nbody\n").Field("key"))
	}
}

func TestTextIsNeverRetyped(t *testing.T) {
	tests := []struct{ typed, want string }{
		{" 1.10", "1.10"},
		{" null", "null"},
		{" no", "no"},
		{"", ""},
		{" `tiers`", "`tiers`"},
		{" Core: status", "Core: status"},
		{` "a\tb"`, "a\tb"},
		{" a # note", "a"},
		{" [WIP]", "[WIP]"},
		{" >\n  one\n  two", "one two"},
		{"tight", "tight"},
		{` "say "hi" now"`, `say "hi" now`},
		{" !urgent fix", "!urgent fix"},
		{" &more text", "&more text"},
	}
	for _, test := range tests {
		eachBlock(t, test.typed, func(f Field) {
			if f.Text() != test.want || f.Line != 3 {
				t.Errorf("key:%s reads %q at line %d, want %q at line 3", test.typed, f.Text(), f.Line, test.want)
			}
		})
	}
}

func TestAnUnquotedCommandIsTheRestOfItsLine(t *testing.T) {
	tests := []struct{ typed, want string }{
		{" true", "true"},
		{" [ -f x ]", "[ -f x ]"},
		{" ! grep a#b", "! grep a#b"},
		{" grep ' #' f", "grep ' #' f"},
		{` "go test" # why`, "go test"},
		{` "./a b" "c"`, `"./a b" "c"`},
		{" |\n  a\n  b", "a\nb"},
		{` ! "./x"`, `! "./x"`},
		{" echo a: b", "echo a: b"},
		{" { a; b; }", "{ a; b; }"},
	}
	for _, test := range tests {
		eachBlock(t, test.typed, func(f Field) {
			if f.Command() != test.want {
				t.Errorf("key:%s reads %q, want %q", test.typed, f.Command(), test.want)
			}
		})
	}
}

func TestListsInEveryForm(t *testing.T) {
	tests := map[string][]string{
		` ["a","b"]`:       {"a", "b"},
		" [a, 1.10]":       {"a", "1.10"},
		"\n  - a\n  - 'b'": {"a", "b"},
		"\n- a\n- b":       {"a", "b"},
		"\n\t- a\n\t- b":   {"a", "b"},
		" a, b":            {"a", "b"},
		" []":              nil,
		"":                 nil,
		" **/*.{c,h}, x":   {"**/*.{c,h}", "x"},
		"\n  - **/*.go":    {"**/*.go"},
		` [*.go, "b"]`:     {"*.go", "b"},
	}
	for typed, want := range tests {
		eachBlock(t, typed, func(f Field) {
			if !slices.Equal(f.List(), want) {
				t.Errorf("key:%s reads %q, want %q", typed, f.List(), want)
			}
		})
	}
}

func TestANestedKeyDoesNotHideTheRealOne(t *testing.T) {
	doc := Parse("---\nname: outer\nbad: a: b\nmetadata:\n  name: inner\n---\ntext")
	if doc.Field("name").Text() != "outer" || doc.Field("metadata").Map()["name"] != "inner" {
		t.Errorf("read the fields %+v", doc.Fields)
	}
	if doc.Body != "text" || doc.BodyLine != 7 {
		t.Errorf("read the body %q at line %d", doc.Body, doc.BodyLine)
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"---\na: b\n---\nx", "---\n{a: 1,\n b: 2}\n---\n", "---\na: [x\n- y\n---", "---\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		doc := Parse(text)
		if !strings.HasSuffix(text, doc.Body) {
			t.Fatalf("the body %q is not the end of the text", doc.Body)
		}
		for _, field := range doc.Fields {
			// No way of reading a value may panic.
			field.Text()
			field.Command()
			field.List()
			field.Map()
			field.Sentence()
			field.CutItems()
			field.SwallowedKeys()
			field.Entries()
			if field.Line <= doc.Start || field.Line >= doc.BodyLine {
				t.Fatalf("key %q is at line %d, outside the block", field.Key, field.Line)
			}
		}
	})
}

func FuzzWrittenValuesReadBack(f *testing.F) {
	for _, seed := range []string{"a", "a: b # c", "[ -f x ]", "null", "a\n---\n", "1.10", `"\`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		if !utf8.ValidString(value) || value == "" {
			return
		}
		text := Set("---\nlist: [a] # why\nlast: z\n---\nBody", "key", Quote(value))
		text = Append(text, "list", []string{value})
		doc := Parse(text)
		if doc.YAMLError != nil || doc.Field("last").Text() != "z" || doc.Body != "Body" {
			t.Fatalf("%q broke the document: %q: %v", value, text, doc.YAMLError)
		}
		if got := doc.Field("key").Text(); got != strings.TrimSpace(value) {
			t.Errorf("wrote %q, and read %q", value, got)
		}
		if got := doc.Field("list").List(); !slices.Equal(got, []string{"a", value}) {
			t.Errorf("appended %q, and read %q", value, got)
		}
	})
}
