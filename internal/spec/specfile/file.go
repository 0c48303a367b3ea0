// Package specfile reads and writes the Markdown under .dotclaude/spec.
//
// Reading never fails. It returns what is there together with each fault, so that a gate can be
// strict and a build lenient.
package specfile

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"dotclaude/internal/sys/textfile"
)

// Schema is the value of each file's `schema` key.
const Schema = "dotclaude-spec/2"

// The limits on what is read.
const (
	MaxFileSize = 4 * textfile.MiB
	MaxPackages = 5000
)

// IDRule says in words what ValidID checks.
const IDRule = "it must start with a letter or digit, go on with those or . _ -, be ASCII and at most 100 long, and not be `archive`"

// ValidID reports whether a name can be a change's, a package's or a capability's.
func ValidID(id string) bool {
	for i, r := range id {
		alphanumeric := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
		if !alphanumeric && (i == 0 || !strings.ContainsRune("._-", r)) {
			return false
		}
	}
	return id != "" && len(id) <= 100 && !strings.EqualFold(id, "archive")
}

// Digest identifies a text. Space at the end of a line or of the text does not count, since editors change it unasked.
func Digest(text string) string {
	trimmed := make([]byte, 0, len(text)+1)
	for line := range strings.Lines(strings.TrimRight(text, " \t\n")) {
		trimmed = append(trimmed, strings.TrimRight(line, " \t\n")...)
		trimmed = append(trimmed, '\n')
	}
	sum := sha256.Sum256(trimmed)
	return hex.EncodeToString(sum[:10])
}
