package flow

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

// Renumbered is what renumber did.
type Renumbered struct {
	Outcome
	// Numbers maps each old number to the new one.
	Numbers map[int64]int64
	// Followers are the changes whose amendments of those requirements moved with them.
	Followers []string
}

// renumbering is the new numbers of one change.
type renumbering struct {
	change  store.Change
	files   *specfile.Change
	numbers map[int64]int64
}

// Renumber moves the change's clashing numbers to free ones, wherever its author wrote them. Every state stays.
// The store comes first and the change's own headings last, so they show a later run whether work is left.
func (f *Flow) Renumber(ctx context.Context, change store.Change) (Renumbered, error) {
	var result Renumbered
	var err error
	result.Outcome, err = f.move(ctx, change, func(o *Outcome) error {
		return f.locked(ctx, "files", func() error {
			files := f.files(change)
			if err := unreadable(files, files.Living(), cli+"renumber "+change.ID); err != nil {
				return err
			}
			own, err := f.unwritten(ctx, change)
			if err != nil {
				return err
			}
			if o.Resumed = len(own.numbers) > 0; !o.Resumed {
				if own.numbers, err = f.freshNumbers(ctx, change, files); err != nil || len(own.numbers) == 0 {
					return err
				}
				if o.Events, err = f.recordNumbers(ctx, own); err != nil {
					return err
				}
			}
			result.Numbers = own.numbers
			if result.Followers, err = f.writeNumbers(context.WithoutCancel(ctx), own, o); err != nil {
				return unfinished(Outcome{Change: change}, "its new numbers", err)
			}
			return nil
		})
	})
	return result, err
}

// unwritten returns the change's last renumbering, with no numbers if its files have them already.
func (f *Flow) unwritten(ctx context.Context, change store.Change) (renumbering, error) {
	r := renumbering{change: change, files: f.files(change)}
	events, err := f.Store.Events(ctx, change)
	var last map[int64]int64
	for _, event := range bySeq(events, "") {
		if event.Spec != nil && event.Move != "rename" {
			last = event.Renumbered
		}
	}
	for old, next := range last {
		_, hasOld := specfile.Find(r.files.Requirements, old)
		if _, hasNext := specfile.Find(r.files.Requirements, next); hasOld && !hasNext {
			r.numbers = last
		}
	}
	return r, err
}

// freshNumbers picks a free number for each of the change's that clashes.
func (f *Flow) freshNumbers(ctx context.Context, change store.Change, files *specfile.Change) (map[int64]int64, error) {
	clashes, err := f.clashTest(ctx, change, files)
	if err != nil {
		return nil, err
	}
	free, err := f.freeNumber(ctx, files.Root)
	free = max(free, specfile.Highest(files.Spec.Requirements)+1)
	numbers, seen := map[int64]int64{}, map[int64]bool{}
	for _, r := range slices.SortedStableFunc(slices.Values(files.Spec.Requirements), func(a, b store.Requirement) int { return cmp.Compare(a.Number, b.Number) }) {
		if seen[r.Number] {
			return nil, store.Refuse(store.RefusalAt("duplicate-requirement", r.File, r.Line, r.ID()+" stands twice in this change, so its references are ambiguous",
				fmt.Sprintf("give one of them a free number, from REQ-%d on", free)))
		}
		if seen[r.Number] = true; r.Base == "" && clashes(r) {
			numbers[r.Number] = free + int64(len(numbers))
		}
	}
	return numbers, err
}

// clashTest asks the gate about an open change's files. An archived change has no gate left, and
// clashes where the living specs have its number twice. Either can clash with another change.
func (f *Flow) clashTest(ctx context.Context, change store.Change, files *specfile.Change) (func(store.Requirement) bool, error) {
	found, err := f.clashes(ctx)
	living := files.Living().Living
	var refused []store.Refusal
	if change.Open() && err == nil {
		// A large draft has no briefs to ask about.
		draft, spec := change, files.Spec
		draft.State, spec.Size = store.Draft, store.Large
		refused, err = f.Store.Inspect(ctx, draft, store.Revision{Spec: spec, Living: living})
	}
	return func(r store.Requirement) bool {
		lives := lists.Filter(living.Requirements, func(l store.Requirement) bool { return l.Number == r.Number })
		return (change.State == store.Archived && len(lives) > 1) ||
			slices.ContainsFunc(found, func(c clash) bool { return c.change.Key == change.Key && c.Number == r.Number }) ||
			slices.ContainsFunc(refused, func(at store.Refusal) bool {
				return at.Code == "duplicate-requirement" && at.File == r.File && at.Line == r.Line
			})
	}, err
}

func (f *Flow) recordNumbers(ctx context.Context, own renumbering) ([]store.Event, error) {
	followers, err := f.followers(ctx, own)
	if err != nil {
		return nil, err
	}
	var restatements []store.Restatement
	for _, r := range append(followers, own) {
		restatement, err := r.restatement()
		if err = cmp.Or(err, f.admit(ctx, r.change)); err != nil {
			return nil, err
		}
		restatements = append(restatements, restatement)
	}
	return f.Store.Restate(ctx, restatements...)
}

// neighbours returns the other changes here that are open or have one of the numbers.
func (f *Flow) neighbours(ctx context.Context, of store.Change, numbers []int64) ([]store.Change, error) {
	changes, err := f.Store.Changes(ctx)
	if err != nil {
		return nil, err
	}
	uses := map[int64]bool{}
	for _, number := range numbers {
		users, err := f.usersOf(ctx, number)
		if err != nil {
			return nil, err
		}
		for _, user := range users {
			uses[user.Key] = true
		}
	}
	return lists.Filter(changes, func(c store.Change) bool { return c.Key != of.Key && (c.Open() || uses[c.Key]) && f.Project.Present(c) }), nil
}

// followers finds the changes that amend a text which descends from one that is renumbered.
func (f *Flow) followers(ctx context.Context, own renumbering) ([]renumbering, error) {
	if own.change.State != store.Archived {
		// Nobody can have amended its texts, however like a living one they are.
		return nil, nil
	}
	changes, err := f.neighbours(ctx, own.change, slices.Collect(maps.Keys(own.numbers)))
	candidates := make([]renumbering, len(changes))
	for i, change := range changes {
		candidates[i] = renumbering{change: change, files: f.files(change), numbers: map[int64]int64{}}
	}
	for line := lists.Filter(own.files.Requirements, func(r specfile.Requirement) bool { return own.numbers[r.Number] != 0 }); len(line) > 0; line = line[1:] {
		for _, c := range candidates {
			if r, ok := specfile.Find(c.files.Requirements, line[0].Number); ok &&
				r.Base == line[0].Digest && strings.EqualFold(r.Capability, line[0].Capability) && c.numbers[r.Number] == 0 {
				c.numbers[r.Number], line = own.numbers[r.Number], append(line, r)
			}
		}
	}
	return lists.Filter(candidates, func(c renumbering) bool { return len(c.numbers) > 0 }), err
}

// edits returns the change's files with the new numbers. Those that hold its headings come last.
func (r renumbering) edits() ([]*specfile.Edit, error) {
	edits, err := r.files.Edits()
	if err != nil {
		return nil, err
	}
	var first, last []*specfile.Edit
	for _, edit := range edits {
		edit.Set(specfile.Renumber(edit.Text, r.numbers))
		if slices.ContainsFunc(r.files.Requirements, func(q specfile.Requirement) bool { return q.File == edit.File && r.numbers[q.Number] != 0 }) {
			last = append(last, edit)
		} else {
			first = append(first, edit)
		}
	}
	return append(first, last...), nil
}

func (r renumbering) restatement() (store.Restatement, error) {
	var moves []string
	for _, old := range slices.Sorted(maps.Keys(r.numbers)) {
		moves = append(moves, fmt.Sprintf("REQ-%d is now REQ-%d", old, r.numbers[old]))
	}
	restatement := store.Restatement{
		Change: r.change, Move: "renumber", Note: phrase.List(moves), Numbers: r.numbers, Digests: map[string]string{}, Texts: map[string]string{},
	}
	edits, err := r.edits()
	for _, edit := range edits {
		restated(&restatement, edit)
	}
	// A text that mentions a moved number has a new digest.
	reworded := map[string]specfile.Requirement{}
	for _, old := range slices.Concat(r.files.Requirements, r.files.Bases) {
		next := old.Renumbered(r.numbers)
		reworded[old.Digest], restatement.Texts[next.Digest] = next, next.Text
	}
	restatement.Requirement = func(old store.Requirement) store.Requirement {
		if next, ok := reworded[old.Digest]; ok {
			old.Name, old.Digest = next.Name, next.Digest
		}
		old.Base = cmp.Or(reworded[old.Base].Digest, old.Base)
		return old
	}
	return restatement, err
}

// writeNumbers brings the files up to what the store has, and returns the other changes that it touched.
func (f *Flow) writeNumbers(ctx context.Context, own renumbering, o *Outcome) (followers []string, err error) {
	changes, err := f.neighbours(ctx, own.change, slices.Collect(maps.Values(own.numbers)))
	if err != nil {
		return nil, err
	}
	for _, change := range append(changes, own.change) {
		r, err := f.unwritten(ctx, change)
		if err != nil {
			return nil, err
		}
		if len(r.numbers) == 0 {
			continue
		}
		if change.State == store.Archived {
			if err := f.renumberLiving(ctx, r, o); err != nil {
				return nil, err
			}
		}
		if change.Key != own.change.Key {
			if _, err := f.export(ctx, change, true); err != nil {
				return nil, err
			}
			followers = append(followers, change.ID)
		}
		edits, err := r.edits()
		if err != nil {
			return nil, err
		}
		for _, edit := range edits {
			if err := o.save(edit); err != nil {
				return nil, err
			}
		}
	}
	return followers, nil
}

// renumberLiving rewrites the blocks that an archived change put in the living specs. It knows them by their text.
func (f *Flow) renumberLiving(ctx context.Context, r renumbering, o *Outcome) error {
	stored, err := f.Store.Requirements(ctx, r.change)
	if err != nil {
		return err
	}
	for _, capability := range specfile.Capabilities(r.files.Root) {
		mine := lists.Filter(stored, func(s store.Requirement) bool { return strings.EqualFold(s.Capability, capability) })
		if len(mine) == 0 {
			continue
		}
		spec, err := specfile.OpenEdit(r.files.Root, specfile.LivingFile(capability))
		if err != nil {
			return err
		}
		blocks := spec.Requirements()
		for _, block := range slices.Backward(blocks) {
			next := block.Renumbered(r.numbers)
			i := slices.IndexFunc(mine, func(s store.Requirement) bool { return s.Number == next.Number && s.Digest == next.Digest })
			// Both sides may have written the same text, and then only one of the two moves.
			if _, moved := specfile.Find(blocks, next.Number); i >= 0 && (next.Number == block.Number || !moved) {
				spec.Replace(block, next.Source)
				mine = slices.Delete(mine, i, i+1)
			}
		}
		if err := o.save(spec); err != nil {
			return err
		}
	}
	return nil
}
