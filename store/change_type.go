package store

import (
	"cmp"
	"context"
	"fmt"

	"dotclaude/store/db"
)

// ChangeType says what a change must show of its work.
type ChangeType string

// The types of change.
const (
	// TypeFeature adds or amends requirements, and each needs a test that failed without the work.
	TypeFeature ChangeType = "feature"
	// TypeFix needs no requirement, and a test that failed without the work.
	TypeFix ChangeType = "fix"
	// TypeChore needs neither, and adds nothing to the living specs.
	TypeChore ChangeType = "chore"
	// TypeAdopt records what the code does already. It needs no commit, and names tests that pass.
	TypeAdopt ChangeType = "adopt"
)

// OrDefault returns the type, or [TypeFeature] for an empty one.
func (t ChangeType) OrDefault() ChangeType { return cmp.Or(t, TypeFeature) }

// ChangeTypes lists the types of change, the default first.
func ChangeTypes() []ChangeType { return []ChangeType{TypeFeature, TypeFix, TypeChore, TypeAdopt} }

// NeedsRequirement reports whether a change of the type must have a requirement to pass the gate.
func (t ChangeType) NeedsRequirement() bool { return t != TypeFix && t != TypeChore }

// Archives reports whether a change of the type takes the requirement to the living specs, once it is delivered.
// A chore's amendments and removals go there, and what it adds does not.
func (t ChangeType) Archives(r Requirement) bool { return t != TypeChore || r.Base != "" }

// stored returns the type as a [Spec] has it: empty for the default.
func (t ChangeType) stored() ChangeType {
	if t == TypeFeature {
		return ""
	}
	return t
}

// AsksLessThan reports whether a package may get by with less under this type than under the other.
func (t ChangeType) AsksLessThan(other ChangeType) bool {
	return t.rigor() < other.rigor() || (t == TypeFix && other.OrDefault() == TypeFeature)
}

// rigor is higher the more the type asks of a package: no test, one that passes, or one that failed without the work.
func (t ChangeType) rigor() int {
	switch t {
	case TypeChore:
		return 0
	case TypeAdopt:
		return 1
	}
	return 2
}

// Type returns the change's type as it last passed the gate, or as its draft began. It is never empty.
func (s *Store) Type(ctx context.Context, change Change) (ChangeType, error) {
	found, err := typeOf(ctx, s.queries, s.schema, change.Key)
	return found, s.explain(err)
}

func typeOf(ctx context.Context, q *db.Queries, schema, change int64) (ChangeType, error) {
	if schema < typesSchema {
		return TypeFeature, nil
	}
	found, err := q.ChangeTypeOf(ctx, change)
	return ChangeType(found).OrDefault(), err
}

// Types returns the type of each change, by [Change.Key]. It leaves out those of the default type, [TypeFeature].
func (s *Store) Types(ctx context.Context) (map[int64]ChangeType, error) {
	types := map[int64]ChangeType{}
	if s.schema < typesSchema {
		return types, nil
	}
	rows, err := s.queries.ChangeTypesAll(ctx)
	for _, row := range rows {
		types[row.Change] = ChangeType(row.Type)
	}
	return types, s.explain(err)
}

func (t *tx) setType(ctx context.Context, change int64, to ChangeType) error {
	isDefault := to.stored() == ""
	switch {
	case t.schema < typesSchema && isDefault:
		return nil
	case t.schema < typesSchema:
		return fmt.Errorf("the store %w for a change of the type %s", ErrOutdated, to)
	case isDefault:
		return t.ChangeTypeDelete(ctx, change)
	}
	return t.ChangeTypeSet(ctx, db.ChangeTypeSetParams{Change: change, Type: string(to)})
}
