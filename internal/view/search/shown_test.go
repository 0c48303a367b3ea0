package search

import "testing"

func TestWordsAreFoundAsTheyAreShown(t *testing.T) {
	for _, c := range []struct{ text, typed, want string }{
		{"The Caf&eacute; opens.", "cafe", "The [Café] opens."},
		{"The Caf&eacute; opens.", "eacute", ""},
		{"- At the Caf&#233;", "cafe", "- At the [Café]"},
		{"#### Scenario: Caf&#xE9;", "cafe", "Scenario: [Café]"},
		{"It is un**believ**able.", "unbelievable", "It is [unbelievable]."},
		{"1. *Very un*likely", "unlikely", "1. Very [unlikely]"},
		{"Write `&eacute;` for &eacute;", "eacute", "Write &[eacute]; for é"},
		{"```\na*b*c &eacute;\n```", "eacute", "``` a*b*c &[eacute]; ```"},
		{"It is width*height.", "height", "It is width*[height]."},
	} {
		if got := searchOne(t, searchedText(c.text), c.typed); got != c.want {
			t.Errorf("%q in %q gives %q, want %q", c.typed, c.text, got, c.want)
		}
	}
}
