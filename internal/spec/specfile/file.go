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
