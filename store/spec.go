package store

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"dotclaude/internal/sys/lists"
	"dotclaude/store/db"
)

// Spec is what a change's own files say. A gate's event carries it, less the prose.
type Spec struct {
	Size string `json:"size"`
	// Type is empty for the default; see [ChangeType.OrDefault].
	Type         ChangeType    `json:"type,omitempty"`
	Verify       string        `json:"verify,omitempty"`
	Requirements []Requirement `json:"requirements,omitempty"`
	// Digests maps each file, relative to the change's folder, to the digest of its text.
	Digests map[string]string `json:"digests,omitempty"`
}

// inChange returns the spec as an event records it: with the change's id as the capability of each requirement that
// names none, and with no type for the default.
func (s Spec) inChange(id string) Spec {
	s.Type = s.Type.stored()
	s.Requirements = slices.Clone(s.Requirements)
	for i, requirement := range s.Requirements {
		s.Requirements[i].Capability = cmp.Or(requirement.Capability, id)
	}
	return s
}

// Requirement is one numbered requirement.
type Requirement struct {
	Number int64 `json:"number"`
	// Capability names its living spec. If it is empty, a move records the change's id.
	Capability string `json:"capability"`
	Name       string `json:"name"`
	// Digest covers the name and the text, but not the number.
	Digest string `json:"digest"`
	// Base is the digest of the living text that an amendment started from, and empty for a new requirement.
	Base string `json:"base,omitempty"`
	// Removes says that the amendment retires the requirement. Its text is then the reason.
	Removes bool `json:"removes,omitempty"`
	// Text is what stands below the heading. It is empty if this clone never saw that wording.
	Text string `json:"-"`
	File string `json:"-"`
	Line int    `json:"-"`
}

// ID returns the requirement's id, such as REQ-7.
func (r Requirement) ID() string { return "REQ-" + strconv.FormatInt(r.Number, 10) }

// Action says what a change does with the requirement: add, amend or remove.
func (r Requirement) Action() string {
	switch {
	case r.Base == "":
		return "add"
	case r.Removes:
		return "remove"
	}
	return "amend"
}

// Spec returns the change's spec as it last passed the gate. Its requirements have no text and no place.
func (s *Store) Spec(ctx context.Context, change Change) (Spec, error) {
	history, err := historyOf(ctx, s.queries, change.Key, "")
	if err != nil {
		return Spec{}, s.explain(err)
	}
	spec, err := readSpecInForce(ctx, s.queries, change.Key, history)
	return spec, s.explain(err)
}

// Requirements returns the change's requirements as they last passed the gate.
func (s *Store) Requirements(ctx context.Context, change Change) ([]Requirement, error) {
	rows, err := s.queries.RequirementsOfChange(ctx, change.Key)
	return lists.Map(rows, func(r db.RequirementsOfChangeRow) Requirement {
		return Requirement{
			Number: r.Number, Capability: r.Capability, Name: r.Name, Digest: r.Digest,
			Base: r.Base, Removes: r.Action == "remove", Text: r.Body, File: r.File, Line: int(r.Line),
		}
	}), s.explain(err)
}

// Delivered splits the change's requirements into those whose present text a done package satisfies, and the rest.
func (s *Store) Delivered(ctx context.Context, change Change) (delivered, rest []Requirement, err error) {
	all, err := s.Requirements(ctx, change)
	if err != nil {
		return nil, nil, err
	}
	numbers, err := s.queries.RequirementsDelivered(ctx, change.Key)
	if err != nil {
		return nil, nil, s.explain(err)
	}
	for _, requirement := range all {
		if slices.Contains(numbers, requirement.Number) {
			delivered = append(delivered, requirement)
		} else {
			rest = append(rest, requirement)
		}
	}
	return delivered, rest, nil
}

// Text returns the text that passed a gate under the digest.
func (s *Store) Text(ctx context.Context, digest string) (string, error) {
	text, err := s.queries.TextByDigest(ctx, digest)
	return text, s.explain(notFound(err))
}

func (t *tx) setSpec(ctx context.Context, change int64, spec Spec) error {
	head := db.ChangeSetSpecParams{Key: change, Size: spec.Size, Verify: spec.Verify}
	if err := t.ChangeSetSpec(ctx, head); err != nil {
		return err
	}
	if err := t.setType(ctx, change, spec.Type); err != nil {
		return err
	}
	if err := t.RequirementsDelete(ctx, change); err != nil {
		return err
	}
	for _, r := range spec.Requirements {
		row := db.RequirementInsertParams{
			Change: change, Number: r.Number, Capability: r.Capability, Name: r.Name, Digest: r.Digest,
			File: r.File, Line: int64(r.Line), Action: r.Action(), Base: r.Base,
		}
		if err := t.RequirementInsert(ctx, row); err != nil {
			return err
		}
	}
	return nil
}

func (t *tx) addLiving(ctx context.Context, living []Requirement) error {
	for _, r := range living {
		row := db.LivingInsertParams{
			Number: r.Number, Capability: r.Capability, Name: r.Name, Digest: r.Digest,
			File: r.File, Line: int64(r.Line),
		}
		if err := t.LivingInsert(ctx, row); err != nil {
			return err
		}
		if err := t.TextInsert(ctx, db.TextInsertParams{Digest: r.Digest, Body: r.Text}); err != nil {
			return err
		}
	}
	return nil
}

// keepTexts stores those of the texts, by digest, that the event names.
func (t *tx) keepTexts(ctx context.Context, event Event, texts map[string]string) error {
	var named []string
	if event.Brief != nil {
		named = append(named, event.Brief.Digest)
	}
	if event.Spec != nil {
		for _, requirement := range event.Spec.Requirements {
			named = append(named, requirement.Digest, requirement.Base)
		}
		for _, digest := range event.Spec.Digests {
			named = append(named, digest)
		}
	}
	for _, digest := range named {
		if text, ok := texts[digest]; ok {
			if err := t.TextInsert(ctx, db.TextInsertParams{Digest: digest, Body: text}); err != nil {
				return err
			}
		}
	}
	return nil
}
