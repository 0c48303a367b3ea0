package openspec

import (
	"fmt"
	"strconv"
	"strings"
)

const markStart = "<!-- Imported from OpenSpec: "

// mark returns the line by which a later run knows that a source is imported, wherever its files have moved since.
func mark(origin, digest string) string {
	// "--" may not stand inside an HTML comment.
	quoted := strings.ReplaceAll(strconv.QuoteToASCII(origin), "--", `-\x2d`)
	return markStart + quoted + " " + digest + " -->\n"
}

// readMark notes the source that a file of ours was imported from, if it has a mark.
func (p *plan) readMark(text string) {
	_, rest, ok := strings.Cut(text, markStart)
	if !ok {
		return
	}
	var origin, digest string
	if _, err := fmt.Sscanf(rest, "%q %s", &origin, &digest); err == nil {
		p.imported[origin] = digest
	}
}

// skipIfImported reports whether an earlier run brought the source, and if so enters that in the report.
func (p *plan) skipIfImported(origin, digest string) bool {
	old, imported := p.imported[origin]
	if !imported {
		return false
	}
	if old == digest {
		p.Unchanged++
	} else {
		p.skip(origin, 0, "it has changed since it was imported, and the import was left as it is")
	}
	return true
}
