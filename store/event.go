package store

import (
	"context"
	"time"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/jsonline"
	"dotclaude/store/db"
)

// TimeFormat is how the store writes a time, always in UTC.
const TimeFormat = "2006-01-02T15:04:05.000Z"

// MaxEventSize bounds an event's JSON, which is one line of a journal.
const MaxEventSize = 1 << 20

// Event is one step of a change or a package. Its JSON is a line of the journal.
type Event struct {
	At string `json:"at"`
	// Package is empty for a change's own event.
	Package  string `json:"package,omitempty"`
	State    string `json:"state"`
	SHA      string `json:"sha,omitempty"`
	Verify   *Run   `json:"verify,omitempty"`
	Verdict  string `json:"verdict,omitempty"`
	Decision string `json:"decision,omitempty"`
	Note     string `json:"note,omitempty"`

	ID   string `json:"id"`
	From string `json:"from"`
	// Seq counts the events of the package, or the change's own.
	Seq int64 `json:"seq"`
	// Move is the verb of the command that made it, or "revise".
	Move  string `json:"move"`
	Actor string `json:"actor,omitempty"`
	Detail

	// Proven is false if the event skipped a gate. Each store works it out for itself.
	Proven bool `json:"-"`
}

// Run is a verify command and how it ended.
type Run struct {
	Command string `json:"command"`
	Exit    int    `json:"exit"`
}

// Detail is what only some moves record.
type Detail struct {
	// After is the id of the subject's event that this one follows. A first event has none, and nor has an event
	// of the first release.
	After    string   `json:"after,omitempty"`
	Findings []string `json:"findings,omitempty"`
	// Start is the commit at which a package's work began.
	Start string `json:"start,omitempty"`
	// Mark is the point in the checkout's reflog at which Start was recorded. Only that checkout knows it.
	Mark string `json:"mark,omitempty"`
	// Edits are what the verified work changed. A merge has those that it found otherwise.
	Edits []Edit `json:"edits,omitempty"`
	// OtherEdits are what else a merge verified, such as the output of `generate`.
	OtherEdits []Edit `json:"other_edits,omitempty"`
	// Writers are the commands of config.yaml whose output is in a merge.
	Writers []string `json:"writers,omitempty"`
	// EditsDigest stands for all of a verify's Edits, or of a merge's OtherEdits, where those are only a sample.
	EditsDigest string `json:"edits_digest,omitempty"`
	// Foreign has the commits behind a verified one that change the work's paths, and are someone else's.
	Foreign []string `json:"foreign,omitempty"`
	// ForeignEdits are what those commits did to the paths, since a squash leaves nothing else of them.
	ForeignEdits []Edit `json:"foreign_edits,omitempty"`
	// Generated has the paths of the recorded edits that a merge's own commands wrote.
	Generated []string `json:"generated,omitempty"`
	// Terms are on a package's first claim, and Proof on a verify or a merge that ran the project's tests.
	Terms *Terms `json:"terms,omitempty"`
	Proof *Proof `json:"proof,omitempty"`
	// Independent is on an approval, except on one of the first release. Ground says why it was independent.
	Independent *bool  `json:"independent,omitempty"`
	Ground      Ground `json:"ground,omitempty"`
	// Spawn says that the claim was made for an agent as it started, so that nobody chose its note.
	Spawn bool `json:"spawn,omitempty"`
	// Cause says why a command failed.
	Cause Cause `json:"cause,omitempty"`
	// Branch is where the commit was. InPlace says that this branch was the main checkout's own.
	Branch  string `json:"branch,omitempty"`
	InPlace bool   `json:"in_place,omitempty"`
	// Merged is the commit at which a merge ran its commands.
	Merged     string   `json:"merged,omitempty"`
	Conflicts  []string `json:"conflicts,omitempty"`
	DurationMS int64    `json:"duration_ms,omitempty"`
	// Name is the change's name, on the event that gives it one.
	Name string `json:"name,omitempty"`
	// Folder is where an archived change went, below changes/.
	Folder string `json:"folder,omitempty"`
	// Displaced is what an archive overwrote in the living specs and proofs, or what its reopen took out.
	Displaced []Displaced `json:"displaced,omitempty"`
	// Renumbered maps each requirement number that the change gave up to its new one.
	Renumbered map[int64]int64 `json:"renumbered,omitempty"`
	// Spec and Brief are what a gate passed, or what the event stands for.
	Spec  *Spec  `json:"spec,omitempty"`
	Brief *Brief `json:"brief,omitempty"`
}

// Edit is what work did to one path. Each side is git's "<mode> <object id>", or empty where there is no such file.
type Edit struct {
	Path   string `json:"path"`
	Before string `json:"before,omitempty"`
	After  string `json:"after,omitempty"`
}

// KeepsApproval reports whether the event is a merge that failed for a command, and not for a conflict.
// While it is the package's newest event, the approved commit may be merged again.
func (e Event) KeepsApproval() bool { return e.Is(MoveMerge) && e.In(StateDoing) && e.Failed() }

// Failed reports whether the event records a verify command that failed.
func (e Event) Failed() bool { return e.Verify != nil && e.Verify.Exit != 0 }

// SendsBack reports whether the event made its package rework: a failed verify or merge, a reject, or a revision
// that voided a verify.
func (e Event) SendsBack() bool {
	return e.Package != "" && e.In(StateDoing) && e.From != "" && !e.Is(MoveImplement, MoveReopen) &&
		!e.onlyRevises()
}

// onlyRevises reports whether the event is a revision that left its subject where it was.
func (e Event) onlyRevises() bool { return e.Is(MoveRevise) && e.From == e.State }

// Time returns when the event happened.
func (e Event) Time() time.Time {
	at, _ := time.Parse(TimeFormat, e.At) // the store wrote it
	return at
}

// Line returns the event as JSON, without a line end.
func (e Event) Line() string { return jsonline.String(e) }

// Output is where an event's command ran, and the end of what it printed.
type Output struct{ Dir, Text string }

func eventFrom(row db.Event) Event {
	event := Event{
		At: row.At, Package: row.Package, State: row.State, SHA: row.Sha,
		Verdict: row.Verdict, Decision: row.Decision, Note: row.Note,
		ID: row.ID, From: row.Previous, Seq: row.Seq, Move: row.Move, Actor: row.Actor,
		Detail: decode[Detail](row.Detail), Proven: row.Proven != 0,
	}
	if row.ExitCode.Valid {
		event.Verify = &Run{Command: row.Command, Exit: int(row.ExitCode.Int64)}
	}
	return event
}

// Events returns the history of the change and its packages, in [Order].
func (s *Store) Events(ctx context.Context, change Change) ([]Event, error) {
	rows, err := s.queries.EventsOfChange(ctx, change.Key)
	return Order(lists.Map(rows, eventFrom)), s.explain(err)
}

// PackageEvents returns the history of one package, in [Order].
func (s *Store) PackageEvents(ctx context.Context, pkg Package) ([]Event, error) {
	history, err := historyOf(ctx, s.queries, pkg.Change.Key, pkg.ID)
	return history.events, s.explain(err)
}

// historyOf reads the events of a package, or for "" the change's own.
func historyOf(ctx context.Context, q *db.Queries, change int64, pkg string) (subjectHistory, error) {
	rows, err := q.EventsOfPackage(ctx, db.EventsOfPackageParams{Change: change, Package: pkg})
	return newSubjectHistory(lists.Map(rows, eventFrom)), err
}

// EventIDs returns the ids of the change's events, in no order. It is far cheaper than [Store.Events].
func (s *Store) EventIDs(ctx context.Context, change Change) ([]string, error) {
	ids, err := s.queries.EventIDs(ctx, change.Key)
	return ids, s.explain(err)
}

// Output returns the output of the event's command. Only the clone that ran it has it; elsewhere it is ErrNotFound.
func (s *Store) Output(ctx context.Context, event Event) (Output, error) {
	row, err := s.queries.OutputOfEvent(ctx, event.ID)
	return Output{Dir: row.Dir, Text: row.Output}, s.explain(notFound(err))
}
