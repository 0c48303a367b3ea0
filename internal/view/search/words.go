package search

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// word is one word of a text: its folded form, and the bytes that it was made from.
type word struct {
	folded     string
	start, end int
}

// split cuts a text into words. FTS5's own tokenizers would take a whole Chinese sentence for one, so in
// a script that does not set words apart, each character is a word and a query is a phrase of them.
func split(text string) []word {
	var words []word
	start := -1     // of the word that is being read, if there is one
	single := false // that word is one character of an unspaced script
	finish := func(end int) {
		if start >= 0 {
			folded := fold(text[start:end])
			if folded != "" {
				words = append(words, word{folded: folded, start: start, end: end})
			}
		}
		start = -1
	}
	for i, r := range text {
		switch {
		case r >= utf8.RuneSelf && (unicode.IsMark(r) || r == 'ﾞ' || r == 'ﾟ'):
			// A mark belongs to the character before it.
		case !unicode.IsLetter(r) && !unicode.IsNumber(r):
			finish(i)
		case start < 0 || single || unspaced(r):
			finish(i)
			start = i
			single = unspaced(r)
		}
	}
	finish(len(text))
	return words
}

// unspaced reports whether the rune's script runs its words, or as Korean does their endings, together.
func unspaced(r rune) bool {
	if r < utf8.RuneSelf {
		return false
	}
	return r == 'ー' || r == 'ｰ' || unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

// fold drops what people leave out or type in more than one way: case, width, accents, vowel points and the
// Arabic article.
func fold(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return strings.ToLower(text)
	}
	marksOptional := false // in the script of the last letter
	folded := strings.Map(func(r rune) rune {
		switch {
		case unicode.IsMark(r) && !marksOptional && !unicode.Is(unicode.Variation_Selector, r):
			return r
		case r == 'ـ' || !unicode.IsLetter(r) && !unicode.IsNumber(r):
			return -1
		}
		marksOptional = unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Arabic, unicode.Hebrew)
		return unicode.ToLower(unicode.ToUpper(r))
	}, norm.NFKD.String(text))
	for _, article := range []string{"ال", "وال", "بال", "فال", "كال", "لل"} {
		if rest, ok := strings.CutPrefix(folded, article); ok && utf8.RuneCountInString(rest) > 2 {
			return rest
		}
	}
	return strings.ReplaceAll(folded, "ß", "ss")
}

func join(words []word) string {
	folded := make([]string, len(words))
	for i, w := range words {
		folded[i] = w.folded
	}
	return strings.Join(folded, " ")
}
