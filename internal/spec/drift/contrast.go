package drift

import (
	"fmt"
	"strings"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// contrast quotes two texts around the place where they first differ, in one short line.
func contrast(passed, present string) string {
	old, now := []rune(passed), []rune(present)
	same := 0
	for same < min(len(old), len(now)) && old[same] == now[same] {
		same++
	}
	return fmt.Sprintf("was %q, is now %q", excerpt(old, same), excerpt(now, same))
}

func excerpt(text []rune, at int) string {
	const before, after = 30, 60
	start, end := max(at-before, 0), min(at+after, len(text))
	shown := string(text[start:end])
	if start > 0 {
		shown = "…" + shown
	}
	if end < len(text) {
		shown += "…"
	}
	return shown
}

// wordingContrast returns what to add to the reason that a requirement no longer has the digest. It is empty if this
// clone never had that wording, or cannot read it: the reason stands without.
func (f Files) wordingContrast(present store.Requirement, digest string) string {
	stored, _ := f.stored()
	passed, found := lists.Find(stored, func(r store.Requirement) bool { return r.Digest == digest })
	if !found || specfile.Digest(passed.Name+"\n"+passed.Text) != digest {
		return ""
	}
	if passed.Name != present.Name {
		return ": its name " + contrast(passed.Name, present.Name)
	}
	return ": it " + contrast(passed.Text, present.Text)
}

// keyContrast is contrast for one of the keys that [store.Brief.Differences] returns.
func keyContrast(key string, passed, present store.Brief) string {
	value := func(b store.Brief) string {
		items := map[string][]string{"deps": b.Deps, "owns": b.Owns, "satisfies": b.Satisfies, "verify": {b.Verify}}
		return strings.Join(items[key], ", ")
	}
	return contrast(value(passed), value(present))
}
