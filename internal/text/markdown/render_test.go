package markdown

import (
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark/v2/ast"
	"github.com/yuin/goldmark/v2/parser"
)

func TestHTML(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{"## A\n\n### B", "<h3>A</h3><h4>B</h4>"},
		{"*a* **b** `<c>` &amp; \\*", "<p><em>a</em> <strong>b</strong> <code>&lt;c&gt;</code> &amp; *</p>"},
		{"3. a\n4. b", `<ol start="3"><li><p>a</p></li><li><p>b</p></li></ol>`},
		{"~~a *b*~~ ~c~ ~~~d~~~ `~~e~~` ~~f", "<p><s>a <em>b</em></s> ~c~ ~~~d~~~ <code>~~e~~</code> ~~f</p>"},
		{
			"- [ ] a\n- [X] b [x] c\n- [x](d)\n\n[ ] e",
			`<ul><li><p><input type="checkbox" disabled aria-label="Done"> a</p></li>` +
				`<li><p><input type="checkbox" disabled checked aria-label="Done"> b [x] c</p></li>` +
				`<li><p>x (d)</p></li></ul><p>[ ] e</p>`,
		},
		{"```\n<b>\n```", "<pre><code>&lt;b&gt;\n</code></pre>"},
		{"<script>alert(1)</script>", "<p>&lt;script&gt;alert(1)&lt;/script&gt;</p>"},
		{"<!-- hint -->\n\na <!-- b --> <c>", "<p>a  &lt;c&gt;</p>"},
		{
			`[a](https://example.com/?x=1&y="2")`,
			`<p><a href="https://example.com/?x=1&amp;y=&#34;2&#34;" rel="noreferrer">a</a></p>`,
		},
		{"[a](javascript:alert(1))", "<p>a (javascript:alert(1))</p>"},
		{"[a](JaVa&#115;cript:x) <data:text>", "<p>a (JaVascript:x) data:text</p>"},
		{"[a][b]\n\n[b]: vbscript:x", "<p>a (vbscript:x)</p>"},
		{
			"![a](http://example.com/p.png)",
			`<p><a href="http://example.com/p.png" rel="noreferrer">[image] a</a></p>`,
		},
		{
			"| a | b |\n|---|:-:|\n| `x\\|y` | - |",
			`<div class="scroll"><table><thead><tr><th>a</th><th>b</th></tr></thead>` +
				`<tbody><tr><td><code>x|y</code></td><td>-</td></tr></tbody></table></div>`,
		},
	} {
		got := strings.ReplaceAll(HTML(test.text, 3).String(), ` dir="auto"`, "")
		if got != test.want {
			t.Errorf("%q\n got %s\nwant %s", test.text, got, test.want)
		}
	}
}

func TestAHugeParagraphStaysPlain(t *testing.T) {
	got := HTML(strings.Repeat("*a* [", maxStyled), 1).String()
	if strings.Contains(got, "<em>") {
		t.Error("it was styled")
	}
}

func TestInert(t *testing.T) {
	for text, want := range map[string]string{
		"#### Scenario\n\n- **WHEN** `a`\n  fails\n- b": "**Scenario**\n\n- **WHEN** `a` fails\n- b",
		"<img src=x> [a](javascript:b)":                 `&lt;img src=x\>  a (javascript:b)`,
		"fixes #12 for @all":                            "fixes \\#\u206012 for @\u2060all",
		"~~~\n```\n":                                    "````\n```\n````",
	} {
		got := Inert(text)
		if got != want {
			t.Errorf("%q\n got %q\nwant %q", text, got, want)
		}
	}
}

// The judge is goldmark's own CommonMark parser, with nothing left out.
func FuzzEscapedTextIsInert(f *testing.F) {
	for _, seed := range []string{
		"<b>x</b>", "[a](b) ![c](d) <http://e>", "a\n===", "1. a | b", "``a`<b>`` `c`",
		"- # a\n  <div>", "\\`<i>`", "[x]: y", "---",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, written := range []string{Inert(text), Escape(text), "a " + Span(text)} {
			node := findActive(parser.New().Parse([]byte(written)))
			if node != nil {
				t.Fatalf("%q became %q, which contains a %s", text, written, node.Kind())
			}
		}
	})
}

// findActive returns the first HTML, link, image or heading in the tree, or nil.
func findActive(node ast.Node) ast.Node {
	switch node.(type) {
	case *ast.RawHTML, *ast.HTMLBlock, *ast.Link, *ast.Image, *ast.AutoLink, *ast.Heading, *ast.LinkReferenceDefinition:
		return node
	}
	for child := range node.Children() {
		found := findActive(child)
		if found != nil {
			return found
		}
	}
	return nil
}

func FuzzAPageGetsOnlyOurOwnTags(f *testing.F) {
	for _, seed := range []string{
		"<script>a</script>", "[a](javascript:b) ![c](http://d 'e') <mailto:f>", "- [x] ~~a~~ `<b>`",
		"a | b\n-|-\n*c* | <i>", "# a\n> 2. b  \n> c\n\n```\nd\n```\n<!-- e --> f",
	} {
		f.Add(seed, "a c")
	}
	ours := regexp.MustCompile(`</?(h[1-6]|p|blockquote|[ou]l|li|[hb]r|pre|code|em|strong|s|input|a|ins|del|div|` +
		`table|thead|tbody|t[rhd])( (dir|start|class|type|aria-label|rel)="\w+"| disabled| checked|` +
		` href="(https?|mailto):[^"<>]*")*>`)
	f.Fuzz(func(t *testing.T, text, other string) {
		const longest = 300 // each input is parsed five times
		text = text[:min(len(text), longest)]
		other = other[:min(len(other), longest)]
		for _, page := range []string{HTML(text, 2).String(), Compared(text, 2, other, other).String()} {
			if strings.ContainsAny(ours.ReplaceAllString(page, ""), "<>") {
				t.Fatalf("%q became %q", text, page)
			}
		}
	})
}
