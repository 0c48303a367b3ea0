package markdown

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestComparedMarksWhatDiffers(t *testing.T) {
	short := strings.NewReplacer(`<p dir="auto">`, "", "</p>", "", ` class="dropped"`, "")
	for _, test := range []struct{ earlier, text, next, want string }{
		{"", "After 90 days.", "", "After 90 days."},
		{"After 365 days.", "After 90 days.", "", "After <ins>90</ins> days."},
		{"", "After 365 whole days.", "After 90 days.", "After <del>365 whole</del> days."},
		{"a 1", "a 2", "a 3", "a <del><ins>2</ins></del>"},
		{"One two\nthree", "One\n*two* three", "", "One\n<em>two</em> three"},
		{"Run `a -b`", "Run `a -c`", "", "Run <code>a -<ins>c</ins></code>"},
		{"保留三天", "保留五天", "", "保留<ins>五</ins>天"},
		{"Keep the old file here", "Drop the new file here", "", "<ins>Drop the new</ins> file here"},
		{
			"| a |\n|--|\n| 1 |", "| a |\n|--|\n| <2> |", "",
			`<div class="scroll"><table><thead><tr><th>a</th></tr></thead>` +
				"<tbody><tr><td><ins>&lt;2&gt;</ins></td></tr></tbody></table></div>",
		},
	} {
		got := short.Replace(Compared(test.text, 3, test.earlier, test.next).String())
		if got != test.want {
			t.Errorf("%q\n got %s\nwant %s", test.text, got, test.want)
		}
	}
}

func TestComparedAddsNothingButMarks(t *testing.T) {
	unmark := strings.NewReplacer("<ins>", "", "</ins>", "", `<del class="dropped">`, "", "</del>", "")
	texts := rapid.StringOf(rapid.RuneFrom([]rune("abx 日\u0301\n*`~-#|[]<&")))
	rapid.Check(t, func(t *rapid.T) {
		text := texts.Draw(t, "text")
		got := unmark.Replace(Compared(text, 3, texts.Draw(t, "earlier"), texts.Draw(t, "next")).String())
		if want := HTML(text, 3).String(); got != want {
			t.Fatalf("got %s\nwant %s", got, want)
		}
	})
}

func TestHugeTextsAreComparedByTheirEnds(t *testing.T) {
	middle := strings.Repeat("word ", 5000)
	got := Compared("Same a "+middle+"b end", 3, "Same c "+middle+"d end", "").String()
	if want := "Same <ins>a " + middle + "b</ins> end"; !strings.Contains(got, want) {
		t.Errorf("got %.80s", got)
	}
}
