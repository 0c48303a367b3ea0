package journal

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// EventIn returns the event in one line of a journal, if it holds one.
func EventIn(line string) (store.Event, bool) {
	event, err := parseLine([]byte(strings.Trim(line, " \t\r\x00\ufeff")))
	if err != nil || event == nil {
		return store.Event{}, false
	}
	return *event, true
}

// Tampered finds the events that a commit once had, and that the checkout's journals now lack or tell
// differently. With a base it looks only at that commit and later ones. A line that was put back is no fault.
func Tampered(ctx context.Context, repository git.Git, base string) ([]textfile.Fault, error) {
	head, err := repository.Commit(ctx, "HEAD")
	if err != nil || head == "" {
		return nil, err
	}
	span := head
	if base != "" {
		span = base + ".." + head
	}
	// A merge can drop a line from either side, so each parent is compared.
	committed, logErr := repository.ChangedLines(ctx, "log", "--reverse", "--topo-order", "--full-history", "--diff-merges=separate", "--diff-filter=MDT", span, "--", project.JournalDir)
	local, diffErr := repository.ChangedLines(ctx, "diff", head, "--", project.JournalDir)
	if err := cmp.Or(logErr, diffErr); err != nil {
		return nil, err
	}
	var faults []textfile.Fault
	journals, judged := map[string]told{}, map[string]bool{}
	for _, line := range append(committed, local...) {
		if line.Added {
			continue
		}
		event, ok := EventIn(line.Text)
		// The first wording that was taken out is the true one. A later one is an edit being undone.
		key := line.File + cmp.Or(event.ID, event.Line())
		if !ok || judged[key] {
			continue
		}
		judged[key] = true
		if _, read := journals[line.File]; !read {
			journals[line.File] = tell(repository.Dir, line.File)
		}
		if fault, differs := journals[line.File].compare(event, line); differs {
			faults = append(faults, fault)
		}
	}
	return faults, nil
}

// told is the first line of each event in a journal, by id or, where it has none, by its JSON.
type told map[string]struct {
	line int
	json string
}

func tell(root, file string) told {
	text, _ := textfile.Read(path.Join(root, file), 1<<40) // a journal that is gone or unreadable has no events
	events := told{}
	for i, line := range strings.Split(text, "\n") {
		if event, ok := EventIn(line); ok {
			if entry, known := events[cmp.Or(event.ID, event.Line())]; !known {
				entry.line, entry.json = i+1, event.Line()
				events[cmp.Or(event.ID, event.Line())] = entry
			}
		}
	}
	return events
}

func (t told) compare(event store.Event, gone git.Line) (textfile.Fault, bool) {
	now, present := t[cmp.Or(event.ID, event.Line())]
	verb, where := "removed", "in the working tree"
	if present {
		verb = "edited"
	}
	if gone.Commit != "" {
		where = "in commit " + git.Short(gone.Commit)
	}
	cause := fmt.Sprintf("the line in which %s became %s at %s was %s %s", cmp.Or(event.Package, "the change"), event.State, event.At, verb, where)
	return textfile.Fault{File: gone.File, Line: max(now.line, 1), Cause: cause}, now.json != event.Line()
}
