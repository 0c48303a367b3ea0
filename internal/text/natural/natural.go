// Package natural orders names as people do: P2 before P10, and 1.9.0 before 1.10.0.
package natural

import (
	"cmp"
	"strings"
)

// Compare compares runs of digits by their value, and everything else by bytes.
func Compare(a, b string) int {
	restA, restB := a, b
	for restA != "" && restB != "" {
		order, usedA, usedB := compareStart(restA, restB)
		if order != 0 {
			return order
		}
		restA = restA[usedA:]
		restB = restB[usedB:]
	}
	if restA != restB {
		return cmp.Compare(len(restA), len(restB))
	}
	// The names differ at most in leading zeros.
	return strings.Compare(a, b)
}

// compareStart compares the numbers that both texts start with, or else their first bytes.
// It also returns how many bytes of each text it compared.
func compareStart(a, b string) (order, usedA, usedB int) {
	digitsA, digitsB := leadingDigits(a), leadingDigits(b)
	if digitsA == 0 || digitsB == 0 {
		return cmp.Compare(a[0], b[0]), 1, 1
	}
	return compareNumbers(a[:digitsA], b[:digitsB]), digitsA, digitsB
}

// compareNumbers compares two runs of digits, which may be too long for an integer.
func compareNumbers(a, b string) int {
	a = strings.TrimLeft(a, "0")
	b = strings.TrimLeft(b, "0")
	if len(a) != len(b) {
		return cmp.Compare(len(a), len(b))
	}
	return strings.Compare(a, b)
}

func leadingDigits(text string) int {
	n := 0
	for n < len(text) && '0' <= text[n] && text[n] <= '9' {
		n++
	}
	return n
}
