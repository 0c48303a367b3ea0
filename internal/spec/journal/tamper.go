package journal

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// EventIn returns the event in one line of a journal, if it has one.
func EventIn(line string) (store.Event, bool) {
	event, err := parseLine([]byte(strings.Trim(line, " \t\r\x00\ufeff")))
	if err != nil || event == nil {
		return store.Event{}, false
	}
	return *event, true
}

// Tampered finds the events that a commit once had, and that the checkout's journals now lack or have
// in another wording. With a base it looks only at that commit and later ones. A line that was put back is no fault.
func Tampered(ctx context.Context, repository git.Git, base string) ([]textfile.Fault, error) {
	removed, err := removedLines(ctx, repository, base, project.JournalDir)
	if err != nil {
		return nil, err
	}
	var faults []textfile.Fault
	journals := map[string]eventLines{}
	compared := map[string]bool{}
	for _, line := range removed {
		event, ok := EventIn(line.Text)
		// The first wording that was taken out is the true one. A later one is an edit being undone.
		key := line.File + eventKey(event)
		if !ok || compared[key] {
			continue
		}
		compared[key] = true
		if journals[line.File] == nil {
			journals[line.File] = readEventLines(repository.Dir, line.File)
		}
		current := journals[line.File][eventKey(event)]
		if current.json != event.Line() {
			faults = append(faults, tamperFault(event, line, current))
		}
	}
	return faults, nil
}

// removedLines returns the lines that commits, and then the working tree, took out of the journals, oldest first.
func removedLines(ctx context.Context, repository git.Git, base string, paths ...string) ([]git.Line, error) {
	head, err := repository.Commit(ctx, "HEAD")
	if err != nil || head == "" {
		return nil, err
	}
	span := head
	if base != "" {
		span = base + ".." + head
	}
	committed, err := removedIn(ctx, repository, span, paths)
	if err != nil {
		return nil, err
	}
	uncommitted, err := removedSince(ctx, repository, head, paths)
	return append(committed, uncommitted...), err
}

// removedIn returns the lines that a span of commits took out, oldest first.
func removedIn(ctx context.Context, repository git.Git, span string, paths []string) ([]git.Line, error) {
	// A merge can drop a line from either side, so each parent is compared.
	args := []string{"--reverse", "--topo-order", "--full-history", "--diff-merges=separate", "--diff-filter=MDT", span}
	lines, err := repository.ChangedLines(ctx, "log", slices.Concat(args, []string{"--"}, paths)...)
	return slices.DeleteFunc(lines, isAdded), err
}

// removedSince returns the lines of a commit that the working tree lacks.
func removedSince(ctx context.Context, repository git.Git, commit string, paths []string) ([]git.Line, error) {
	lines, err := repository.ChangedLines(ctx, "diff", append([]string{commit, "--"}, paths...)...)
	return slices.DeleteFunc(lines, isAdded), err
}

func isAdded(line git.Line) bool { return line.Added }

// eventLines has the first line of each event in a journal, by its eventKey.
type eventLines map[string]eventLine

// eventLine is an event as a journal has it now. It is the zero value if the journal lacks the event.
type eventLine struct {
	number int
	json   string
}

// eventKey identifies an event by its id or, where it has none, by its JSON.
func eventKey(event store.Event) string {
	if event.ID != "" {
		return event.ID
	}
	return event.Line()
}

func readEventLines(root, file string) eventLines {
	const noLimit = 1 << 40
	text, _ := textfile.Read(path.Join(root, file), noLimit) // a journal that is gone or unreadable has no events
	lines := eventLines{}
	for i, line := range strings.Split(text, "\n") {
		event, ok := EventIn(line)
		if !ok {
			continue
		}
		key := eventKey(event)
		if _, seen := lines[key]; !seen {
			lines[key] = eventLine{number: i + 1, json: event.Line()}
		}
	}
	return lines
}

func tamperFault(event store.Event, removed git.Line, current eventLine) textfile.Fault {
	verb := "edited"
	if current.number == 0 {
		verb = "removed"
	}
	where := "in the working tree"
	if removed.Commit != "" {
		where = "in commit " + git.Short(removed.Commit)
	}
	subject := cmp.Or(event.Package, "the change")
	cause := fmt.Sprintf("the line in which %s became %s at %s was %s %s", subject, event.State, event.At, verb, where)
	return textfile.Fault{File: removed.File, Line: max(current.number, 1), Cause: cause}
}
