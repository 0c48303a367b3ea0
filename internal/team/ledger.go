package team

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"dotclaude/internal/spec/ident"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/jsonline"
	"dotclaude/internal/text/printable"
	"dotclaude/store"
)

// format is that of the ledger. A release refuses a later one, which it would otherwise overwrite.
const format = 1

// The bounds of a ledger.
const (
	maxSize = 4 << 20
	// maxKept is how many changes it keeps, and how many claims that have ended. It forgets the oldest.
	maxKept = 1000
	// maxHeld is how many claims may be in flight.
	maxHeld = 2000
	// maxNumber leaves room below the highest number that a heading can have.
	maxNumber     = 1 << 47
	maxNameLength = 64
	maxTextLength = 200
	maxPathLength = 1000
	maxLease      = 24 * time.Hour
)

// ledger is what the ref holds.
type ledger struct {
	Format int `json:"format"`
	// Updates counts the pushes.
	Updates int64 `json:"updates"`
	// Highest is the highest requirement number that any clone has used.
	Highest int64         `json:"highest"`
	Changes []reservation `json:"changes"`
	Claims  []Claim       `json:"claims"`
}

// Holder says who made an entry, and when by their own clock. That time is shown, and never compared with ours.
type Holder struct {
	By      string    `json:"by"`
	Machine string    `json:"machine"`
	Since   time.Time `json:"since"`
	Clone   string    `json:"clone"`
}

// reservation is the name and the numbers of one change.
type reservation struct {
	Origin string `json:"origin"`
	// Name is empty if another change had it first.
	Name    string  `json:"name"`
	Numbers []int64 `json:"numbers"`
	// Import says that it is no change's, but has all the numbers that an import gave out.
	Import bool `json:"import,omitempty"`
	Holder
}

// State is how far a claim is.
type State string

// The states of a claim.
const (
	// Doing holds the package and its paths, until the merge.
	Doing State = "doing"
	// Done holds the package alone, until it is reopened.
	Done State = "done"
	// Free holds nothing. It stays so that the clone which had the claim does not put it back.
	Free State = "free"
)

// Claim is one package's entry.
type Claim struct {
	// Origin identifies the change, and Change is its name.
	Origin  string   `json:"origin"`
	Change  string   `json:"change"`
	Package string   `json:"package"`
	State   State    `json:"state"`
	Paths   []string `json:"paths"`
	Holder
	Note string `json:"note,omitempty"`
	// Event is the id of the implement or the reopen that records the claim.
	Event string `json:"event"`
	// Reopens counts those in the package's history, so that a later round of work can be told from a rival.
	Reopens int `json:"reopens,omitempty"`
	// Lease, in seconds, is set for a runner's claim. It lapses once Renewals has stood still for that long.
	Lease    int64 `json:"lease,omitempty"`
	Renewals int64 `json:"renewals,omitempty"`
	// Stuck says that the runner has left the package to a person. Such a claim does not lapse.
	Stuck bool `json:"stuck,omitempty"`
}

// Ref returns the package's full name.
func (c Claim) Ref() string { return c.Change + "/" + c.Package }

func (c Claim) isOn(origin, pkg string) bool {
	return c.Origin == origin && strings.EqualFold(c.Package, pkg)
}

// String names the holder.
func (h Holder) String() string {
	if h.Machine == "" {
		return h.By
	}
	return h.By + " on " + h.Machine
}

func (h Holder) when() string { return h.Since.UTC().Format(time.RFC3339) }

func (l *ledger) claimOn(pkg store.Package) (Claim, bool) {
	return lists.Find(l.Claims, func(c Claim) bool { return c.isOn(pkg.Change.Origin, pkg.ID) })
}

// put replaces the package's claim, or adds it.
func (l *ledger) put(claim Claim) {
	if i := slices.IndexFunc(l.Claims, func(c Claim) bool { return c.isOn(claim.Origin, claim.Package) }); i >= 0 {
		l.Claims[i] = claim
		return
	}
	l.Claims = append(l.Claims, claim)
}

// errLaterFormat is a ledger that a later release wrote.
var errLaterFormat = errors.New("a later release of dotclaude wrote it")

// decode reads a ledger that anyone with the right to push may have written.
func decode(text string) (*ledger, error) {
	var l ledger
	err := json.Unmarshal([]byte(text), &l)
	switch {
	case l.Format > format:
		return nil, errLaterFormat
	case err != nil:
		return nil, errors.New(shortLine(err.Error(), maxTextLength))
	case l.Format != format:
		return nil, errors.New("it names no format")
	}
	return &l, l.tidy()
}

// encode returns the text of a ledger that is tidy.
func (l *ledger) encode() (string, error) {
	text := jsonline.String(l) + "\n"
	if len(text) > maxSize {
		return "", fmt.Errorf("it would take more than %d MiB", maxSize>>20)
	}
	return text, nil
}

// clone returns a copy that no edit of the ledger changes, since an edit replaces whole entries.
func (l *ledger) clone() *ledger {
	copied := *l
	copied.Changes = slices.Clone(l.Changes)
	copied.Claims = slices.Clone(l.Claims)
	return &copied
}

// tidy leaves out each entry whose names could not be a change's, makes all text one short line, and forgets what is
// beyond the bounds. Highest is then at least each number that is reserved.
func (l *ledger) tidy() error {
	if l.Highest < 0 || l.Highest > maxNumber {
		return fmt.Errorf("%d is no requirement number", l.Highest)
	}
	l.Changes = slices.DeleteFunc(l.Changes, func(r reservation) bool {
		return !ident.Valid(r.Origin) || (r.Name != "" && !ident.Valid(r.Name))
	})
	for i := range l.Changes {
		l.Changes[i].tidy()
		for _, number := range l.Changes[i].Numbers {
			l.Highest = max(l.Highest, number)
		}
	}
	l.Changes = newest(l.Changes, func(r reservation) time.Time { return r.Since })

	seen := map[string]bool{}
	var held, ended []Claim
	for _, claim := range l.Claims {
		key := claim.Origin + "/" + strings.ToLower(claim.Package)
		if !claim.isValid() || seen[key] {
			continue
		}
		seen[key] = true
		claim.tidy()
		if claim.State == Doing {
			held = append(held, claim)
		} else {
			ended = append(ended, claim)
		}
	}
	if len(held) > maxHeld {
		return fmt.Errorf("it has more than %d claims in flight", maxHeld)
	}
	l.Claims = append(held, newest(ended, func(c Claim) time.Time { return c.Since })...)
	return nil
}

func newest[T any](entries []T, since func(T) time.Time) []T {
	if len(entries) <= maxKept {
		return entries
	}
	slices.SortStableFunc(entries, func(a, b T) int { return since(a).Compare(since(b)) })
	return entries[len(entries)-maxKept:]
}

func (c Claim) isValid() bool {
	return ident.Valid(c.Origin) && ident.Valid(c.Change) && ident.Valid(c.Event) &&
		(ident.Valid(c.Package) || c.Package == Closing) && slices.Contains([]State{Doing, Done, Free}, c.State)
}

func (r *reservation) tidy() {
	r.Holder.tidy()
	r.Numbers = lists.Filter(r.Numbers, func(number int64) bool { return 0 <= number && number <= maxNumber })
}

func (c *Claim) tidy() {
	c.Holder.tidy()
	c.Note = shortLine(c.Note, maxTextLength)
	c.Paths = lists.Map(c.Paths, func(path string) string { return shortLine(path, maxPathLength) })
	c.Lease = min(max(c.Lease, 0), int64(maxLease.Seconds()))
	if c.State != Doing {
		c.Paths, c.Lease, c.Renewals, c.Stuck = []string{}, 0, 0, false
	}
}

func (h *Holder) tidy() {
	h.By = cmp.Or(shortLine(h.By, maxNameLength), "someone")
	h.Machine = shortLine(h.Machine, maxNameLength)
	h.Clone = shortLine(h.Clone, maxNameLength)
	h.Since = h.Since.UTC().Truncate(time.Second)
	if year := h.Since.Year(); year < 0 || year > 9999 {
		h.Since = time.Time{} // JSON has no form for it
	}
}

// shortLine returns text as one printable line of at most that many characters.
func shortLine(text string, length int) string {
	runes := []rune(printable.Line(text))
	if len(runes) > length {
		return string(runes[:length-1]) + "…"
	}
	return string(runes)
}
