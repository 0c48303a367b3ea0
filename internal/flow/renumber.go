package flow

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"dotclaude/internal/spec/clash"
	"dotclaude/internal/spec/living"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// Renumbered is what renumber did.
type Renumbered struct {
	Edited
	Numbers []NewNumber `json:"numbers"`
	// Followers are the changes whose amendments of those requirements moved with them.
	Followers []string `json:"followers,omitempty"`
}

// NewNumber is the old and the new id of a requirement.
type NewNumber struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Renumber moves the change's clashing numbers to free ones, wherever its author wrote them. Every state stays.
// The store comes first and the change's own headings last, so they show a later run whether work is left.
func Renumber(ctx context.Context, w *workspace.Workspace, request ChangeRequest) (Renumbered, error) {
	m, err := onChange(ctx, w, request, request.Change)
	if err != nil {
		return Renumbered{}, err
	}
	result := Renumbered{Numbers: []NewNumber{}}
	err = m.runOnFiles(ctx, func() error {
		own, err := m.recordRenumbering(ctx)
		if err != nil || len(own.numbers) == 0 {
			return err
		}
		result.Numbers = own.list()
		result.Followers, err = m.writeNumbers(context.WithoutCancel(ctx), own)
		if err != nil {
			return workspace.Unwritten(m.change, nil, "its new numbers", err)
		}
		return nil
	})
	result.Edited = m.edited("renumber")
	return result, err
}

// recordRenumbering picks new numbers and records them, unless an interrupted run has left some to write.
func (m *move) recordRenumbering(ctx context.Context) (renumbering, error) {
	own, err := m.unwrittenRenumbering(ctx, m.change)
	if err != nil {
		return own, err
	}
	if err := living.CheckEditable(own.files, own.files.Living(), cmdline.Spec("renumber", m.change.ID)); err != nil {
		return own, err
	}
	if len(own.numbers) > 0 {
		return own, nil
	}
	own.numbers, err = m.freshNumbers(ctx, own.files)
	if err != nil || len(own.numbers) == 0 {
		return own, err
	}
	followers, err := m.followers(ctx, own)
	if err != nil {
		return own, err
	}
	for _, follower := range followers {
		if _, err := m.w.Admit(ctx, follower.change); err != nil {
			return own, err
		}
	}
	var restatements []store.Restatement
	for _, r := range append(followers, own) {
		broken := living.BrokenProofs(r.files.Root, r.change, cmdline.Spec("renumber", m.change.ID))
		if err := store.Refuse(broken...); err != nil {
			return own, err
		}
		restatement, err := r.restatement()
		if err != nil {
			return own, err
		}
		restatements = append(restatements, restatement)
	}
	m.events, err = m.w.Store.Restate(ctx, restatements...)
	return own, err
}

// unwrittenRenumbering returns a change's last renumbering, with no numbers if its files have them already.
func (m *move) unwrittenRenumbering(ctx context.Context, change store.Change) (renumbering, error) {
	r := renumbering{change: change, files: m.w.Files(change)}
	events, err := m.w.Store.Events(ctx, change)
	last, _ := lists.FindLast(events, func(e store.Event) bool { return e.Spec != nil && !e.Is(store.MoveRename) })
	for old, next := range last.Renumbered {
		_, hasOld := specfile.Find(r.files.Requirements, old)
		_, hasNext := specfile.Find(r.files.Requirements, next)
		if hasOld && !hasNext {
			r.numbers = last.Renumbered
		}
	}
	return r, err
}

// freshNumbers picks a free number for each of the change's that clashes.
func (m *move) freshNumbers(ctx context.Context, files *specfile.Change) (map[int64]int64, error) {
	clashing, err := m.clashingNumbers(ctx, files)
	if err != nil {
		return nil, err
	}
	free, err := m.freeNumber(ctx, files.Root)
	if err != nil {
		return nil, err
	}
	free = max(free, specfile.Highest(files.Spec.Requirements)+1)
	t, err := m.team()
	if err != nil {
		return nil, err
	}
	var numbers map[int64]int64
	err = t.Renumber(ctx, m.change, func(taken func(int64) bool, teamsFree int64) (added []int64, err error) {
		clashes := func(number int64) bool { return clashing[number] || taken(number) }
		numbers, added, err = pickNumbers(files.Spec.Requirements, clashes, max(free, teamsFree))
		return added, err
	})
	return numbers, err
}

// pickNumbers returns the new number of each that clashes, from free on, and all that the change then adds.
func pickNumbers(
	requirements []store.Requirement, clashes func(int64) bool, free int64,
) (numbers map[int64]int64, added []int64, err error) {
	requirements = slices.Clone(requirements)
	slices.SortStableFunc(requirements, func(a, b store.Requirement) int { return cmp.Compare(a.Number, b.Number) })
	numbers = map[int64]int64{}
	for i, r := range requirements {
		if i > 0 && requirements[i-1].Number == r.Number {
			return nil, nil, store.Refuse(store.CodeDuplicateRequirement.At(r.File, r.Line,
				r.ID()+" stands twice in this change, so its references are ambiguous",
				fmt.Sprintf("give one of them a free number, from REQ-%d on", free)))
		}
		if r.Base != "" {
			continue
		}
		if clashes(r.Number) {
			numbers[r.Number] = free + int64(len(numbers))
		}
		added = append(added, cmp.Or(numbers[r.Number], r.Number))
	}
	return numbers, added, nil
}

// clashingNumbers asks the gate about an open change's files. An archived change has no gate left, and
// clashes where the living specs have its number twice. Either can clash with another change.
func (m *move) clashingNumbers(ctx context.Context, files *specfile.Change) (map[int64]bool, error) {
	clashing := map[int64]bool{}
	clashes, err := clash.Find(ctx, m.w)
	if err != nil {
		return nil, err
	}
	for _, c := range clashes {
		if c.Change.Key == m.change.Key {
			clashing[c.Number] = true
		}
	}
	specs := files.Living().Living
	refusals, err := m.askAboutNumbers(ctx, files.Spec, specs)
	if err != nil {
		return nil, err
	}
	for _, r := range files.Spec.Requirements {
		lives := lists.Filter(specs.Requirements, func(l store.Requirement) bool { return l.Number == r.Number })
		refused := slices.ContainsFunc(refusals, func(at store.Refusal) bool {
			return at.Is(store.CodeDuplicateRequirement) && at.File == r.File && at.Line == r.Line
		})
		if refused || (m.change.In(store.StateArchived) && len(lives) > 1) {
			clashing[r.Number] = true
		}
	}
	return clashing, nil
}

// askAboutNumbers asks the gate as it would of a large draft, which has no briefs to ask about.
func (m *move) askAboutNumbers(ctx context.Context, spec store.Spec, specs store.Living) ([]store.Refusal, error) {
	if !m.change.Open() {
		return nil, nil
	}
	draft := m.change
	draft.State = string(store.StateDraft)
	spec.Size = store.Large
	return m.w.Store.Inspect(ctx, draft, store.Revision{Spec: spec, Living: specs})
}

// neighbours returns the other changes here that are open or have one of the numbers.
func (m *move) neighbours(ctx context.Context, numbers []int64) ([]store.Change, error) {
	changes, err := m.w.Store.Changes(ctx)
	if err != nil {
		return nil, err
	}
	hasNumber := map[int64]bool{}
	for _, number := range numbers {
		having, err := m.w.Store.ChangesWith(ctx, number)
		if err != nil {
			return nil, err
		}
		for _, change := range having {
			hasNumber[change.Key] = true
		}
	}
	return lists.Filter(changes, func(c store.Change) bool {
		return c.Key != m.change.Key && (c.Open() || hasNumber[c.Key]) && m.w.Project.Active(c)
	}), nil
}

// followers finds the changes that amend a text which descends from one that is renumbered.
func (m *move) followers(ctx context.Context, own renumbering) ([]renumbering, error) {
	if !own.change.In(store.StateArchived) {
		// Nobody can have amended its texts, however like a living one they are.
		return nil, nil
	}
	changes, err := m.neighbours(ctx, slices.Collect(maps.Keys(own.numbers)))
	if err != nil {
		return nil, err
	}
	candidates := lists.Map(changes, func(change store.Change) renumbering {
		return renumbering{change: change, files: m.w.Files(change), numbers: map[int64]int64{}}
	})
	isRenumbered := func(r specfile.Requirement) bool {
		return own.numbers[r.Number] != 0 && own.files.Spec.Type.Archives(r.Requirement)
	}
	queue := lists.Filter(own.files.Requirements, isRenumbered)
	for ; len(queue) > 0; queue = queue[1:] {
		text := queue[0]
		for _, c := range candidates {
			r, found := specfile.Find(c.files.Requirements, text.Number)
			amendsIt := found && r.Base == text.Digest && strings.EqualFold(r.Capability, text.Capability)
			if amendsIt && c.numbers[r.Number] == 0 {
				c.numbers[r.Number] = own.numbers[r.Number]
				queue = append(queue, r)
			}
		}
	}
	return lists.Filter(candidates, func(c renumbering) bool { return len(c.numbers) > 0 }), nil
}
