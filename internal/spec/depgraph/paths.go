package depgraph

import (
	"path"

	"golang.org/x/text/unicode/norm"
)

// Clean returns the form in which owned paths are compared. An accent can be part of its letter or follow it. The two
// look the same, and editors and file systems turn one into the other.
func Clean(owned string) string { return norm.NFC.String(path.Clean(owned)) }
