package resolve

import (
	"context"
	"slices"
	"sync"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/bindings"
	"dotclaude/internal/spec/history"
	"dotclaude/internal/spec/living"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// A squash hides from git that one branch was built on another, so both seem to have written what the lower one did.
// The journals still say which wording of a requirement came from which.

// wording is one text of a requirement. The digest is empty for a requirement that is removed.
type wording struct{ id, digest string }

// lineage maps a wording to those that archived changes made of it.
type lineage map[wording][]wording

func readLineage(root string) lineage {
	l := lineage{}
	for source := range history.Scan(root).Changes() {
		archive := living.LastArchive(source.Events)
		if archive.ID == "" || source.Reopened() {
			continue
		}
		gated, _ := lists.FindLast(store.Lineage(source.Events, ""), func(e store.Event) bool { return e.Spec != nil })
		if gated.Spec == nil {
			continue
		}
		for _, r := range gated.Spec.Requirements {
			// An archive notes each text that it overwrote, and so none for an amendment that was not delivered.
			overwrote := func(d store.Displaced) bool { return d.Digest == r.Base || d.Number == r.Number }
			if r.Base == "" || !slices.ContainsFunc(archive.Displaced, overwrote) {
				continue
			}
			from, to := wording{r.ID(), r.Base}, wording{r.ID(), r.Digest}
			if r.Removes {
				to.digest = ""
			}
			l[from] = append(l[from], to)
		}
	}
	return l
}

// leadsTo reports whether one or more amendments turned a wording into the other.
func (l lineage) leadsTo(from, to wording) bool {
	reached := slices.Clone(l[from])
	for i := 0; i < len(reached); i++ {
		for _, next := range l[reached[i]] {
			if !slices.Contains(reached, next) {
				reached = append(reached, next)
			}
		}
	}
	return slices.Contains(reached, to)
}

// verdict is what the journals say of a requirement that the two sides have differently.
type verdict int

const (
	unrelated verdict = iota
	oursIsLater
	theirsIsLater
	// diverged says that each side made its own amendment of one wording.
	diverged
)

func (l lineage) judge(ours, theirs wording) verdict {
	oursLater, theirsLater := l.leadsTo(theirs, ours), l.leadsTo(ours, theirs)
	switch {
	case oursLater && theirsLater:
		return diverged
	case oursLater:
		return oursIsLater
	case theirsLater:
		return theirsIsLater
	}
	for from := range l {
		if from.id == ours.id && l.leadsTo(from, ours) && l.leadsTo(from, theirs) {
			return diverged
		}
	}
	return unrelated
}

// referee decides between the wordings in the living specs, and lets the living proofs follow.
type referee struct {
	// lineage is first called once the journals are mended.
	lineage  func() lineage
	verdicts map[string]verdict
	// removed has the requirements that the later side lacks.
	removed []string
}

func newReferee(read func() lineage) *referee {
	return &referee{lineage: sync.OnceValue(read), verdicts: map[string]verdict{}}
}

// ofSpec judges a requirement in a living spec. A part is empty where its side lacks the requirement.
func (r *referee) ofSpec(id string, our, their part) verdict {
	v := r.lineage().judge(wording{id, our.digest}, wording{id, their.digest})
	r.verdicts[id] = v
	if (v == oursIsLater && our.text == "") || (v == theirsIsLater && their.text == "") {
		r.removed = append(r.removed, id)
	}
	return v
}

// ofProofs gives a requirement the tests of the side whose wording won.
func (r *referee) ofProofs(id string, _, _ part) verdict { return r.verdicts[id] }

// dropRemovedTests takes the removed requirements out of the living proofs that git merged by itself, and returns
// those files. One with edits that are not staged is left alone.
func (r *referee) dropRemovedTests(ctx context.Context, repository git.Git) ([]string, error) {
	if len(r.removed) == 0 {
		return nil, nil
	}
	unstaged, err := repository.Paths(ctx, "diff", "-z", "--name-only", "--", project.ProofsDir)
	if err != nil {
		return nil, err
	}
	files, _ := bindings.OpenLiving(repository.Dir) // a file with faults is passed over below
	var saved []string
	for _, file := range files {
		if len(file.Faults) > 0 || slices.Contains(unstaged, file.Path) {
			continue
		}
		for _, id := range r.removed {
			if number, ok := specfile.Number(id); ok {
				file.Drop(number)
			}
		}
		if !file.Edited() {
			continue
		}
		if err := file.Save(); err != nil {
			return nil, err
		}
		saved = append(saved, file.Path)
	}
	return saved, nil
}
