// Package ident says which names a change, a package or a capability can have. Such a name is safe as a file name,
// as a word in a shell and as an argument of git.
package ident

import "strings"

// Rule says in words what Valid checks.
const Rule = "it must start with a letter or digit, go on with those or . _ -, " +
	"be ASCII and at most 100 long, and not be `archive`"

// Valid reports whether the name follows the Rule.
func Valid(name string) bool {
	for i, r := range name {
		alphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
		if !alphanumeric && (i == 0 || !strings.ContainsRune("._-", r)) {
			return false
		}
	}
	return name != "" && len(name) <= 100 && !strings.EqualFold(name, "archive")
}
