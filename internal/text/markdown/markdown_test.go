package markdown

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// inBothLineEnds runs a test with LF and with CRLF.
func inBothLineEnds(t *testing.T, test func(t *testing.T, convert func(string) string)) {
	for _, end := range []string{"\n", "\r\n"} {
		t.Run(fmt.Sprintf("%q", end), func(t *testing.T) {
			test(t, func(text string) string { return strings.ReplaceAll(text, "\n", end) })
		})
	}
}

func TestHeadings(t *testing.T) {
	inBothLineEnds(t, func(t *testing.T, convert func(string) string) {
		text := convert("# One `x` ##\n```\n# code\n```\n<!--\n\n# comment\n-->\n> # quote\n\n-\n  # item\n\n" +
			"Two\nlines\n---\n<details>\n  ### Three\n\n    # indented\n\n#\n## Last")
		var got []string
		for _, h := range Scan(text).Headings {
			got = append(got, fmt.Sprintf("%d|%s|%d|%s", h.Level, h.Text, h.Line, text[h.Start:h.End]))
		}
		want := []string{
			"1|One `x`|1|# One `x` ##\n",
			"2|Two lines|14|Two\nlines\n---\n",
			"3|Three|18|  ### Three\n",
			"1||22|#\n",
			"2|Last|23|## Last",
		}
		for i := range want {
			want[i] = convert(want[i])
		}
		if !slices.Equal(got, want) {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	})
}

func TestProseAndUnclosed(t *testing.T) {
	inBothLineEnds(t, func(t *testing.T, convert func(string) string) {
		for _, test := range []struct {
			text, words string
			unclosed    int
		}{
			{"a `b` c ``d ` e`` f", "a c f", 0},
			{"a `b\nc` d\n\ne ` f", "a d e ` f", 0},
			{"a \\`b\\` c", "a \\`b\\` c", 0},
			{"a <!-- b\nc --> d <!--> e <!-- f", "a d e <!-- f", 0},
			{"`<!--` a `-->` <!-- ` --> b `", "a b `", 0},
			{"<!-- a\n\nb --> c\nd", "c d", 0},
			{"a\n```sh\nb\n\n```\nc\n\n    d\n\n    e\n\nf", "a c f", 0},
			{"```\n```\na", "a", 0},
			{"- a\n  ~~~\n  b\nc", "- a c", 0},
			{"1. a\n\n    b", "1. a b", 0},
			{"a\n````\nb\n```\n", "a", 2},
			{"a\n\n<!-- b\n# c", "a", 3},
			{"", "", 0},
		} {
			got := Scan(convert(test.text))
			words := strings.Join(strings.Fields(got.Prose), " ")
			if words != test.words || got.Unclosed != test.unclosed {
				t.Errorf("%q: got %q, unclosed at %d", test.text, words, got.Unclosed)
			}
		}
	})
}

func TestCode(t *testing.T) {
	inBothLineEnds(t, func(t *testing.T, convert func(string) string) {
		got := Scan(convert("Run `` a`b ``.\n\n1. Then:\n   ```sh title\n   make \\\n     test\n   ```\n"))
		for i := range got.Code {
			got.Code[i].Start = 0
		}
		want := []Code{{Text: "a`b", Line: 1}, {Block: true, Language: "sh", Text: "make \\\n  test\n", Line: 4}}
		if !slices.Equal(got.Code, want) {
			t.Errorf("got %+v", got.Code)
		}
	})
}

func FuzzScanKeepsOffsets(f *testing.F) {
	f.Add("# a\r\n>\t```\n>\t\tb\n- <!--\n\n\t`c`\n===\n")
	f.Fuzz(func(t *testing.T, text string) {
		got := Scan(text)
		for i := range len(text) {
			if got.Prose[i] != text[i] && (got.Prose[i] != ' ' || text[i] == '\n') {
				t.Fatalf("byte %d became %q", i, got.Prose[i])
			}
		}
		end := 0
		for _, heading := range got.Headings {
			line := strings.Count(text[:heading.Start], "\n") + 1
			if heading.Start < end || heading.End <= heading.Start || heading.Line != line {
				t.Fatalf("misplaced %+v", heading)
			}
			end = heading.End
		}
	})
}

func BenchmarkScanHostile(b *testing.B) {
	for _, unit := range []string{
		">", "- ", "- a\n", "[", "` ``", "a <!--", "# a\n", "a\n", "```\n", "\n", "\t", "a\n=\n", "    a\n\n",
	} {
		text := strings.Repeat("- ", 50) + "a\n" + strings.Repeat(unit, 4<<20/len(unit)) + "x"
		b.Run(fmt.Sprintf("%q", unit), func(b *testing.B) {
			for b.Loop() {
				Scan(text)
			}
		})
	}
}
