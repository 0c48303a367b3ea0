// Package natural orders names as people do: P2 before P10, and 1.9.0 before 1.10.0.
package natural

import (
	"cmp"
	"strings"
)

// Compare compares runs of digits by their value, and everything else by bytes.
func Compare(a, b string) int {
	for x, y := a, b; x != "" && y != ""; {
		i, j := digits(x), digits(y)
		order := cmp.Compare(x[0], y[0])
		if i > 0 && j > 0 {
			m, n := strings.TrimLeft(x[:i], "0"), strings.TrimLeft(y[:j], "0")
			order = cmp.Or(cmp.Compare(len(m), len(n)), strings.Compare(m, n))
		} else {
			i, j = 1, 1
		}
		if x, y = x[i:], y[j:]; order != 0 || (x == "") != (y == "") {
			return cmp.Or(order, cmp.Compare(len(x), len(y)))
		}
	}
	return strings.Compare(a, b)
}

func digits(text string) int {
	n := 0
	for n < len(text) && '0' <= text[n] && text[n] <= '9' {
		n++
	}
	return n
}
