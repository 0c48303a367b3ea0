package proof

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"dotclaude/internal/spec/bindings"
	"dotclaude/store"
)

var trailerLine = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^REQ-(\d{1,14})(?:[:,]\s*|\s+)(\S.*)$`)
})

// Trailers reads the lines `Proves: REQ-7 <test>` in commit messages. They may stand anywhere, since git takes only
// the last paragraph for trailers and `git commit -m` makes one of each. malformed has those that name no test.
func Trailers(messages string) (named bindings.Set, malformed []string) {
	named = bindings.Set{}
	for line := range strings.Lines(messages) {
		line = strings.TrimSpace(line)
		key, value, _ := strings.Cut(line, ":")
		if !strings.EqualFold(strings.TrimSpace(key), "Proves") {
			continue
		}
		match := trailerLine().FindStringSubmatch(strings.TrimSpace(value))
		if match == nil {
			malformed = append(malformed, line)
			continue
		}
		number, _ := strconv.ParseInt(match[1], 10, 64) // it has only digits, and few
		named.Add(store.Requirement{Number: number}.ID(), match[2])
	}
	return named, malformed
}
