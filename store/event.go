package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/hex"
	"fmt"
	"reflect"
	"strings"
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
	Findings []string `json:"findings,omitempty"`
	// Start is the commit at which a package's work began.
	Start string `json:"start,omitempty"`
	// Branch held the commit. InPlace says that it was the main checkout's own.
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
	// Renumbered maps each requirement number that the change gave up to its new one.
	Renumbered map[int64]int64 `json:"renumbered,omitempty"`
	// Spec and Brief are what a gate passed.
	Spec  *Spec  `json:"spec,omitempty"`
	Brief *Brief `json:"brief,omitempty"`
}

// Failed reports whether the event records a verify command that failed.
func (e Event) Failed() bool { return e.Verify != nil && e.Verify.Exit != 0 }

// Line returns the event as JSON, without a line end.
func (e Event) Line() string { return jsonline.String(e) }

// Output is where an event's command ran, and the end of what it printed.
type Output struct{ Dir, Text string }

func eventFrom(row db.Event) Event {
	event := Event{
		At: row.At, Package: row.Package, State: row.State, SHA: row.Sha, Verdict: row.Verdict, Decision: row.Decision, Note: row.Note,
		ID: row.ID, From: row.Previous, Seq: row.Seq, Move: row.Move, Actor: row.Actor, Detail: decode[Detail](row.Detail), Proven: row.Proven != 0,
	}
	if row.ExitCode.Valid {
		event.Verify = &Run{Command: row.Command, Exit: int(row.ExitCode.Int64)}
	}
	return event
}

// Events returns the history of the change and its packages, in the order in which this store met it.
func (s *Store) Events(ctx context.Context, change Change) ([]Event, error) {
	rows, err := s.queries.EventsOfChange(ctx, change.Key)
	return lists.Map(rows, eventFrom), s.explain(err)
}

// PackageEvents returns the history of one package.
func (s *Store) PackageEvents(ctx context.Context, pkg Package) ([]Event, error) {
	rows, err := s.queries.EventsOfPackage(ctx, db.EventsOfPackageParams{Change: pkg.Change.Key, Package: pkg.ID})
	return lists.Map(rows, eventFrom), s.explain(err)
}

// Output returns the output of the event's command. Only the clone that ran it has it; elsewhere it is ErrNotFound.
func (s *Store) Output(ctx context.Context, event Event) (Output, error) {
	row, err := s.queries.OutputOfEvent(ctx, event.ID)
	return Output{Dir: row.Dir, Text: row.Output}, s.explain(notFound(err))
}

func newEventID() string {
	id := make([]byte, 10)
	_, _ = rand.Read(id) // it never fails
	return hex.EncodeToString(id)
}

// moveChange appends an event of the change, and brings the value up to date.
func (t *tx) moveChange(ctx context.Context, change *Change, event Event) error {
	event.From, event.Seq = change.State, change.Seq+1
	change.State, change.Seq = event.State, event.Seq
	_, err := t.append(ctx, change.Key, event)
	return err
}

// movePackage appends an event of the package, and brings the value up to date. It returns the event's row.
func (t *tx) movePackage(ctx context.Context, pkg *Package, event Event) (int64, error) {
	event.Package, event.From, event.Seq = pkg.ID, pkg.State, pkg.Seq+1
	if err := t.keepEvidence(ctx, *pkg, &event); err != nil {
		return 0, err
	}
	pkg.State, pkg.Seq = event.State, event.Seq
	return t.append(ctx, pkg.Change.Key, event)
}

func (t *tx) append(ctx context.Context, change int64, event Event) (int64, error) {
	if event.ID == "" {
		event.ID = newEventID()
	}
	event.At, event.Actor = t.now.UTC().Format(TimeFormat), t.options.Actor
	// JSON cannot carry invalid UTF-8, and the journal must give back what the store holds.
	event.Note, event.Actor = strings.ToValidUTF8(event.Note, "\uFFFD"), strings.ToValidUTF8(event.Actor, "\uFFFD")
	if size := len(event.Line()); size >= MaxEventSize {
		return 0, fmt.Errorf("the event would take %d bytes, and the limit of a journal line is 1 MiB: shorten the text; nothing was recorded", size)
	}
	key, err := t.insert(ctx, change, event, 0)
	if err != nil {
		return 0, fmt.Errorf("record %s: %w", event.State, err)
	}
	t.events = append(t.events, event)
	return key, t.ChangeTouch(ctx, db.ChangeTouchParams{Key: change, At: event.At})
}

func (t *tx) insert(ctx context.Context, change int64, event Event, imported int64) (int64, error) {
	row := db.EventInsertParams{
		ID: event.ID, Change: change, Package: event.Package, Seq: event.Seq, At: event.At, Move: event.Move, Previous: event.From,
		State: event.State, Actor: event.Actor, Sha: event.SHA, Verdict: event.Verdict, Decision: event.Decision, Note: event.Note,
		Detail: "{}", Imported: imported,
	}
	if event.Verify != nil {
		row.Command, row.ExitCode = event.Verify.Command, sql.NullInt64{Int64: int64(event.Verify.Exit), Valid: true}
	}
	if !reflect.ValueOf(event.Detail).IsZero() {
		row.Detail = jsonline.String(event.Detail)
	}
	return t.EventInsert(ctx, row)
}

// Time returns when the event happened.
func (e Event) Time() time.Time {
	at, _ := time.Parse(TimeFormat, e.At) // the store wrote it
	return at
}
