package journal

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"dotclaude/internal/spec/ident"
	"dotclaude/internal/spec/specfile"
	"dotclaude/store"
)

// Epoch is the time of an event whose files name none.
const Epoch = "1970-01-01T00:00:00.000Z"

// check turns down an event that the store could not hold, or whose names would reach outside the
// spec folder or read as options of git's. It puts the time in the store's form.
func check(event *store.Event) error {
	if MoveTo(*event) == "" {
		return fmt.Errorf("%q is no state of a %s", event.State, map[bool]string{true: "change", false: "package"}[event.Package == ""])
	}
	at, err := time.Parse(time.RFC3339Nano, cmp.Or(event.At, Epoch))
	if err != nil {
		return fmt.Errorf("`at` is %q, which is no RFC 3339 time", event.At)
	}
	event.At = at.UTC().Format(store.TimeFormat)
	if event.Seq < 0 || event.Seq > 1<<53 {
		return fmt.Errorf("`seq` is %d, which is out of range", event.Seq)
	}
	names := []string{event.ID, event.Package, event.Name, event.SHA, event.Start, event.Merged}
	if event.Folder != "" {
		names = append(names, cmp.Or(specfile.ArchivedID(strings.TrimPrefix(event.Folder, "archive/")), "/"))
	}
	if event.Spec != nil {
		for _, requirement := range event.Spec.Requirements {
			names = append(names, cmp.Or(requirement.Capability, "/"))
		}
	}
	for _, name := range names {
		if name != "" && !ident.Valid(name) {
			return fmt.Errorf("%q is no id: %s", name, ident.Rule)
		}
	}
	return nil
}

// MoveTo names the move that an event's state and evidence imply. It is empty if its subject has no such state.
func MoveTo(event store.Event) string {
	if event.Package == "" {
		switch event.State {
		case store.Draft, store.Specified:
			return "specify"
		case store.Implementing:
			return "implement"
		case store.Accepted:
			return "accept"
		case store.Archived:
			return "archive"
		}
	} else {
		switch {
		case event.State == store.Verified, event.State == store.Doing && event.Verify != nil:
			return "verify"
		case event.State == store.Approved, event.State == store.Doing && event.Verdict != "":
			return "review"
		case event.State == store.Doing:
			return "implement"
		case event.State == store.Done:
			return "merge"
		case event.State == store.Blocked:
			return "block"
		}
	}
	switch event.State {
	case store.Planned:
		return "plan"
	case store.Canceled:
		return "drop"
	}
	return ""
}
