package records

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/journal"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/phrase"
	"dotclaude/internal/text/printable"
	"dotclaude/store"
)

// Moved is what the new lines of a journal say of one change or package. From is empty for what is new.
type Moved struct {
	Change  string   `json:"change"`
	Package string   `json:"package,omitempty"`
	From    string   `json:"from"`
	To      string   `json:"to"`
	Moves   []string `json:"moves"`
}

// whatMoved reads the events that the changes add to the journals.
func whatMoved(ctx context.Context, repository git.Git, changes []git.TreeChange) ([]Moved, error) {
	moved := []Moved{}
	for _, change := range changes {
		if path.Dir(change.Path) != project.JournalDir || !project.IsShared(change.Path) {
			continue
		}
		before, err := readJournal(ctx, repository, change.Path, change.OldID)
		if err != nil {
			return nil, err
		}
		after, err := readJournal(ctx, repository, change.Path, change.NewID)
		if err != nil {
			return nil, err
		}
		history := store.History{ID: journal.NameOf(path.Base(change.Path)), Events: after.Events}
		added := lists.Filter(store.Order(after.Events), func(e store.Event) bool { return before.Lines[e.ID] == 0 })
		moved = append(moved, bySubject(history.Name(), added)...)
	}
	return moved, nil
}

// readJournal reads one version of a journal. An id of zeros stands for none.
func readJournal(ctx context.Context, repository git.Git, file, object string) (journal.Log, error) {
	if strings.Trim(object, "0") == "" {
		return journal.Log{}, nil
	}
	text, err := repository.AsCheckedOut(ctx, object, file)
	return journal.Parse(strings.NewReader(text), file, journal.NameOf(path.Base(file))), err
}

// bySubject sums up events: the change's own first, then each package's.
func bySubject(change string, events []store.Event) []Moved {
	var subjects []Moved
	index := map[string]int{}
	for _, event := range events {
		if _, seen := index[event.Package]; !seen {
			index[event.Package] = len(subjects)
			subjects = append(subjects, Moved{Change: change, Package: event.Package, From: event.From})
		}
		subject := &subjects[index[event.Package]]
		subject.To = event.State
		subject.Moves = slices.Compact(append(subject.Moves, cmp.Or(event.Move, "move")))
	}
	if at := index[""]; at > 0 {
		subjects = slices.Concat(subjects[at:at+1], subjects[:at], subjects[at+1:])
	}
	return subjects
}

// message words the commit. It quotes nothing that people wrote into an event.
func message(subject string, moved []Moved, files []string) string {
	var lines []string
	for _, m := range moved {
		lines = append(lines, fmt.Sprintf("- %s: %s -> %s (%s)",
			path.Join(m.Change, m.Package), cmp.Or(m.From, "new"), m.To, strings.Join(m.Moves, ", ")))
	}
	if len(moved) == 0 {
		lines = append(lines, lists.Map(files, func(file string) string { return "- " + file })...)
	}
	head := cmp.Or(printable.Text(subject), printable.Line(subjectOf(moved, files)))
	return head + "\n\n" + strings.Join(lists.Map(lines, printable.Line), "\n") + "\n"
}

// subjectOf names the last move of each change, as in "Archive login, verify sso/P1".
func subjectOf(moved []Moved, files []string) string {
	const longest = 72
	var clauses []string
	for rest := moved; len(rest) > 0; {
		ofChange := lists.Filter(rest, func(m Moved) bool { return m.Change == rest[0].Change })
		clauses = append(clauses, clause(ofChange))
		rest = lists.Filter(rest, func(m Moved) bool { return m.Change != rest[0].Change })
	}
	subject := strings.Join(clauses, ", ")
	switch {
	case len(clauses) == 0:
		return fmt.Sprintf("Update %s in %s/", phrase.Count(len(files), "file"), project.Dir)
	case len(subject) > longest && len(clauses) > 1:
		return "Record the moves of " + phrase.Count(len(clauses), "change")
	}
	letters := []rune(subject)
	return string(unicode.ToUpper(letters[0])) + string(letters[1:])
}

// clause says what happened in one change. While that is being implemented, its packages have the news.
func clause(moved []Moved) string {
	lastMove := func(m Moved) string { return m.Moves[len(m.Moves)-1] }
	first := moved[0]
	packages := lists.Filter(moved, func(m Moved) bool { return m.Package != "" })
	worked := lists.Filter(packages, func(m Moved) bool { return m.To != string(store.StatePlanned) })
	switch {
	case first.Package == "" && (first.To != string(store.StateImplementing) || len(worked) == 0):
		return lastMove(first) + " " + first.Change
	case len(worked) == 1:
		return lastMove(worked[0]) + " " + first.Change + "/" + worked[0].Package
	}
	return fmt.Sprintf("move %s of %s", phrase.Count(len(packages), "package"), first.Change)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}
