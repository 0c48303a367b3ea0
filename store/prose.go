package store

import (
	"context"

	"dotclaude/internal/sys/lists"
	"dotclaude/store/db"
)

// Prose is what people and agents wrote about a change, besides its requirements.
type Prose struct {
	// Briefs has one item for each package, in the order in which this store added them.
	Briefs []BriefText
	// Remarks has one item for each event with a note or findings, in the [Order] of those events.
	Remarks []Remark
}

// BriefText is a package's brief as it passed the gate.
type BriefText struct {
	PackageID, Title string
	Owns             []string
	// Text is the whole file. It is empty if this clone never had the text that passed.
	Text string
}

// Remark is the note and the findings of one event.
type Remark struct {
	// PackageID is empty for a change's own event.
	PackageID string
	Note      string
	Findings  []string
	// EventID is the id of the event.
	EventID string
}

// Prose returns the change's briefs, notes and findings, for a reader of many changes such as a search index.
// [Store.Packages], [Store.Text] and [Store.Events] give the same and more, and take much longer.
func (s *Store) Prose(ctx context.Context, change Change) (Prose, error) {
	var prose Prose
	err := s.ask(ctx, func(t *tx) error {
		briefs, err := t.BriefsOfChange(ctx, change.Key)
		if err != nil {
			return err
		}
		remarks, err := t.RemarksOfChange(ctx, change.Key)
		if err != nil {
			return err
		}
		events := Order(lists.Map(remarks, eventFrom))
		prose = Prose{Briefs: lists.Map(briefs, briefTextFrom), Remarks: lists.Map(events, remarkFrom)}
		return nil
	})
	return prose, err
}

func briefTextFrom(row db.BriefsOfChangeRow) BriefText {
	return BriefText{PackageID: row.ID, Title: row.Title, Owns: decode[[]string](row.Owns), Text: row.Body.String}
}

func remarkFrom(event Event) Remark {
	return Remark{PackageID: event.Package, Note: event.Note, Findings: event.Findings, EventID: event.ID}
}
