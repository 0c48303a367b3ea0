package stop

import "testing"

func TestOnlyCommonWordsAreStopWords(t *testing.T) {
	for word, want := range map[string]bool{"the": true, "and": true, "of": true, "whale": false} {
		if Is(word) != want {
			t.Errorf("Is(%q) is not %t", word, want)
		}
	}
}
