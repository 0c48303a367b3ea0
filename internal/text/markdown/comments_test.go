package markdown

import "testing"

func TestCommentsGoAndCodeStays(t *testing.T) {
	for text, want := range map[string]string{
		"a<!-- b -->c <!-- d -->":            "a c  ",
		"<!--\nb\n--> c\n\nd":                "  c\n\nd",
		"`<!-- a -->` <!-- `b` -->":          "`<!-- a -->`  ",
		"```\n<!-- a -->\n```\n":             "```\n<!-- a -->\n```\n",
		"# a <!-- b -->\n\n- c <!-- d -->\n": "# a  \n\n- c  \n",
		"a <!-- b":                           "a <!-- b",
		"a\n\n<!-- b\n\nc":                   "a\n\n ",
	} {
		got := WithoutComments(text)
		if got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}
