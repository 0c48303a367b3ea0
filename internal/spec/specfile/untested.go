package specfile

import (
	"regexp"
	"strings"
	"sync"

	"dotclaude/internal/text/markdown"
)

var untestedMark = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\[UNTESTED[\s\x{a0}]*[:：]([^\]]*)\]`)
})

// Untested returns the reason with which a requirement's text exempts it from proof, as in `[UNTESTED: needs a
// printer]`, or "". A mark without a reason exempts nothing. Neither does one in code or in a comment, which a
// reader would not take for one.
func Untested(text string) string {
	if !strings.Contains(strings.ToUpper(text), "[UNTESTED") {
		return ""
	}
	at := untestedMark().FindStringSubmatchIndex(markdown.Scan(text).Prose)
	if at == nil {
		return ""
	}
	return strings.Join(strings.Fields(text[at[2]:at[3]]), " ")
}
