// Package store keeps changes, packages and their history in one SQLite file, and enforces the
// workflow's gates on them. It knows neither git nor Markdown.
//
// Every move has one shape. The caller reads the subject, gathers what facts it needs from files
// and git, and passes the subject back with any faults that it found. The move then makes one
// transaction: it asks the gate's queries, checks that the subject has not moved since it was read,
// and appends events. A gate that says no returns a [*Refused] with every reason, and writes nothing.
// An argument that no gate could accept is [ErrInvalid].
//
// Events are the only state that is written. The schema projects them onto changes and packages. Where clones
// moved one subject differently, [Order] says which event counts.
package store
