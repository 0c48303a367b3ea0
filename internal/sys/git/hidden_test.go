package git

import (
	"strings"
	"testing"
)

// Wherever the answer is false, each command starts git. Wherever it is true, nothing more is checked.
func TestWhichSparsePatternsPlainlyTakeInAFolder(t *testing.T) {
	for patterns, want := range map[string]bool{
		"/* !/*/ /d/":                  true,
		"/* !/*/ /a/ !/a/*/ /a/b/ /d/": true,
		"/* !*.md /d/**":               true,
		"/* !/*/ /a/":                  false,
		"/* !/*/ /d/ !/d/*/ /d/spec/":  false,
		"/d/ !/*/":                     false,
		"!*.md /d/":                    false,
		"/d/** !*.md":                  false,
		"/d/ !/?/spec/":                false,
	} {
		if takesInWhole(strings.ReplaceAll(patterns, " ", "\n"), "d") != want {
			t.Errorf("%s: want %v", patterns, want)
		}
	}
}
