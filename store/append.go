package store

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"encoding/hex"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"dotclaude/internal/text/jsonline"
	"dotclaude/store/db"
)

func newEvent(move Move, state State) Event { return Event{Move: string(move), State: string(state)} }

// NewEventID returns a random id, for a caller that must tell others of an event before it is recorded. Pass it to
// [Store.BeginAs], or as [Claim.ID] or [Reopening.ID]. Each id can be recorded once.
func NewEventID() string {
	id := make([]byte, 10)
	_, _ = rand.Read(id) // it never fails
	return hex.EncodeToString(id)
}

// moveChange appends an event of the change, and brings the value up to date.
func (t *tx) moveChange(ctx context.Context, change *Change, event Event) error {
	history, err := historyOf(ctx, t.Queries, change.Key, "")
	if err != nil {
		return err
	}
	event.From = change.State
	event.Seq = change.Seq + 1
	event.After = history.last().ID
	if event.Is(MoveArchive) {
		// It says which wording went into the living specs, whatever another clone has revised meanwhile.
		spec, err := readSpecInForce(ctx, t.Queries, change.Key, history)
		if err != nil {
			return err
		}
		event.Spec = new(spec.inChange(change.ID))
	}
	change.State = event.State
	change.Seq = event.Seq
	_, err = t.append(ctx, change.Key, event)
	return err
}

// packageMove is a package in the course of a move, with its events so far.
type packageMove struct {
	Package
	history subjectHistory
}

// startMove reads the events of a package. A new one has none.
func (t *tx) startMove(ctx context.Context, pkg Package) (packageMove, error) {
	if pkg.State == "" {
		return packageMove{Package: pkg}, nil
	}
	history, err := historyOf(ctx, t.Queries, pkg.Change.Key, pkg.ID)
	return packageMove{Package: pkg, history: history}, err
}

// finishMove appends the package's event, and returns its row.
func (t *tx) finishMove(ctx context.Context, pkg packageMove, event Event) (int64, error) {
	last := pkg.history.last()
	event.Package = pkg.ID
	event.From = pkg.State
	event.Seq = pkg.Seq + 1
	event.After = last.ID
	if event.Is(MoveRevise) && event.In(StateVerified, StateApproved) {
		// Without the evidence behind it, that state would be unproven.
		event.SHA = last.SHA
		event.Verify = last.Verify
	}
	pinBrief(&event, pkg.history, pkg.Brief)
	if event.In(StateVerified, StateDone) || event.Is(MoveRevise) {
		events := append(slices.Clip(pkg.history.events), event)
		if err := t.addWorkPaths(ctx, pkg.Change.Key, events, cmp.Or(event.Brief, &pkg.Brief).Owns); err != nil {
			return 0, err
		}
	}
	return t.append(ctx, pkg.Change.Key, event)
}

// movePackage appends an event of a package that was read in this transaction.
func (t *tx) movePackage(ctx context.Context, pkg Package, event Event) error {
	moving, err := t.startMove(ctx, pkg)
	if err != nil {
		return err
	}
	_, err = t.finishMove(ctx, moving, event)
	return err
}

func (t *tx) append(ctx context.Context, change int64, event Event) (int64, error) {
	if err := checkEvent(event); err != nil {
		return 0, err
	}
	if event.ID == "" {
		event.ID = NewEventID()
	}
	event.At = timeColumn(t.now)
	// JSON cannot carry invalid UTF-8, and the journal must give back what the store has.
	event.Actor = strings.ToValidUTF8(t.options.Actor, "\uFFFD")
	event.Note = strings.ToValidUTF8(event.Note, "\uFFFD")
	if size := len(event.Line()); size >= MaxEventSize {
		return 0, fmt.Errorf("the event would take %d bytes, and the limit of a journal line is 1 MiB: "+
			"shorten the text; nothing was recorded", size)
	}
	key, err := t.EventInsert(ctx, eventRow(change, event))
	if err != nil {
		return 0, fmt.Errorf("record %s: %w", event.State, err)
	}
	t.events = append(t.events, event)
	return key, t.ChangeTouch(ctx, db.ChangeTouchParams{Key: change, At: event.At})
}

func eventRow(change int64, event Event) db.EventInsertParams {
	row := db.EventInsertParams{
		ID: event.ID, Change: change, Package: event.Package, Seq: event.Seq, At: event.At,
		Move: event.Move, Previous: event.From, State: event.State, Actor: event.Actor, Sha: event.SHA,
		Verdict: event.Verdict, Decision: event.Decision, Note: event.Note, Detail: "{}",
	}
	if event.Verify != nil {
		row.Command = event.Verify.Command
		row.ExitCode = sql.NullInt64{Int64: int64(event.Verify.Exit), Valid: true}
	}
	if !reflect.ValueOf(event.Detail).IsZero() {
		row.Detail = jsonline.String(event.Detail)
	}
	return row
}
