package main

import (
	"fmt"
	"regexp"
)

var (
	// randomID matches a commit id, an event id, a short commit id, and the digits in a journal's name.
	randomID = regexp.MustCompile(`\b([0-9a-f]{40}|[0-9a-f]{20}|[0-9a-f]{12}|[0-9a-f]{8})\b`)
	date     = regexp.MustCompile(`\b\d{4}-\d\d-\d\d`)
	daytime  = regexp.MustCompile(`T\d\d:\d\d:\d\d(\.\d+)?Z`)
	// fileStamp matches the time in the name of a backup or a handoff, with the random digits that may follow it.
	fileStamp = regexp.MustCompile(`\b\d{8}T\d{6}(\.\d+)?Z(-[0-9a-f]{6}\b)?`)
)

// idPairs records which id of this build's project stands for which id of the release's.
// An id must keep its partner, so a field that starts to name another commit or event is still found.
type idPairs struct {
	currentOf  map[string]string
	releasedOf map[string]string
}

func newIDPairs() *idPairs {
	return &idPairs{currentOf: map[string]string{}, releasedOf: map[string]string{}}
}

// match reports whether two texts are the same but for their times and paired ids. It pairs the ids that are new.
func (p *idPairs) match(released, current string) bool {
	if mask(released) != mask(current) {
		return false
	}
	currentIDs := randomID.FindAllString(current, -1)
	for i, id := range randomID.FindAllString(released, -1) {
		partner := currentIDs[i]
		if p.currentOf[id] == "" && p.releasedOf[partner] == "" {
			p.currentOf[id] = partner
			p.releasedOf[partner] = id
		}
		if p.currentOf[id] != partner {
			return false
		}
	}
	return true
}

// mask replaces each time with a placeholder, and each id with its length.
func mask(text string) string {
	text = date.ReplaceAllString(text, "<date>")
	text = daytime.ReplaceAllString(text, "<time>")
	text = fileStamp.ReplaceAllString(text, "<stamp>")
	return randomID.ReplaceAllStringFunc(text, func(id string) string { return fmt.Sprintf("<id %d>", len(id)) })
}
