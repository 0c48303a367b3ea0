package specfile

import (
	"slices"
	"strings"

	"dotclaude/internal/text/input"
)

// TypedNumbers reads requirement ids as people type them: REQ-7, req-7 or 7. It returns each number once.
func TypedNumbers(ids []string) ([]int64, error) {
	var numbers []int64
	for _, id := range ids {
		digits := strings.TrimPrefix(strings.ToUpper(strings.Trim(id, " ,:")), "REQ-")
		number, ok := Number("REQ-" + digits)
		if !ok {
			return nil, input.Errorf("%q is no requirement; write it as REQ-7", id)
		}
		if !slices.Contains(numbers, number) {
			numbers = append(numbers, number)
		}
	}
	return numbers, nil
}
