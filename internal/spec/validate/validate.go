// Package validate checks a checkout's spec files against the gates, without a store and without recording anything.
// Its strict form is the check for pull requests.
package validate

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/project/hidden"
	"dotclaude/internal/spec/bindings"
	"dotclaude/internal/spec/clash"
	"dotclaude/internal/spec/history"
	"dotclaude/internal/spec/journal"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/text/input"
	"dotclaude/store"
)

// The codes that only a validation reports.
const (
	// CodeAbsent: an open change has a journal and no folder.
	CodeAbsent store.Code = "absent"
	// CodeEditedByHand: a living requirement is not what the archived changes delivered.
	CodeEditedByHand store.Code = "edited-by-hand"
	// CodeJournalEdited: a journal line that some commit had is different or gone.
	CodeJournalEdited store.Code = "journal-edited"
	// CodeProofRemoved: a branch took a test out of the living proofs, and no archived change accounts for it.
	CodeProofRemoved store.Code = "proof-removed"
	// CodeNearHeading: a line looks like a requirement's heading, and starts none.
	CodeNearHeading store.Code = "near-heading"
	// CodeShallow: the clone lacks the history that the check needs.
	CodeShallow store.Code = "shallow"
	// CodeTornLine: a crash cut a journal line short.
	CodeTornLine store.Code = "torn-line"
	// CodeUnproven: the history behind a state skips a gate.
	CodeUnproven store.Code = "unproven"
	// CodeUnverifiedCode: a branch that touches a change has an edit that no merge verified.
	CodeUnverifiedCode store.Code = "unverified-code"
)

// Request says what to check.
type Request struct {
	// Change limits the check to one change.
	Change string
	// Strict also fails on unproven history, on journal lines that were edited or removed, and on living requirements
	// that no change delivered.
	Strict bool
	// Since leaves out of a strict check what was there when this branch left that ref.
	Since string
	// Require names what must be true of the changes that the branch touches. The rest of [Requirable] gives notices.
	Require []string
}

// Check turns down a request that makes no sense.
func (r Request) Check() error {
	switch {
	case r.Strict && r.Change != "":
		return input.Errorf("--strict checks the whole project, so it takes no change")
	case r.Since != "" && !r.Strict:
		return input.Errorf("--since needs a branch or commit, and --strict")
	case len(r.Require) > 0 && r.Since == "":
		return input.Errorf("--require is about a branch, so it needs --strict and --since REF")
	}
	for _, value := range r.Require {
		if !slices.Contains(Requirable(), value) {
			return input.Errorf("--require has %q, and takes any of %s", value, strings.Join(Requirable(), ","))
		}
	}
	return nil
}

// Result is what is wrong with a checkout's files. Warnings do not make them invalid.
type Result struct {
	Problems []store.Refusal `json:"problems"`
	Warnings []store.Refusal `json:"warnings"`
	// Notices would be problems if the request required more.
	Notices []store.Refusal `json:"notices,omitempty"`
}

// Run checks the files of this checkout. It builds a store of its own, so it needs none and writes nothing there.
// It gives no verdict on part of the records, and warns of those that other clones will not get.
func Run(ctx context.Context, p *project.Project, request Request) (Result, error) {
	if err := request.Check(); err != nil {
		return Result{}, err
	}
	absent, err := hidden.LeftOut(ctx, p.Here.Root)
	if err != nil || len(absent) > 0 {
		return Result{Problems: absent, Warnings: []store.Refusal{}}, err
	}
	result, err := checkFiles(ctx, p, request)
	if err != nil {
		return result, err
	}
	ignored, err := hidden.Ignored(ctx, p.Here.Root)
	result.Warnings = append(result.Warnings, ignored...)
	return result, err
}

func checkFiles(ctx context.Context, p *project.Project, request Request) (Result, error) {
	if request.Strict {
		return runStrict(ctx, p, request)
	}
	tree := history.Scan(p.Here.Root)
	if request.Change != "" {
		tree = tree.Only(request.Change)
	}
	var result Result
	err := withWorkspace(ctx, p, tree, func(w *workspace.Workspace) error {
		v := newValidation(w, specfile.ReadLiving(tree.Root))
		v.forgetful = tree.Size() > largeProject
		err := v.check(ctx, tree, request.Change)
		result = v.Result
		return err
	})
	return result, err
}

// validation is one check of one folder in progress.
type validation struct {
	Result
	w      *workspace.Workspace
	living livingIndex
	// proofs are the living ones. A check of one change leaves them out.
	proofs []*bindings.File
	// sources has what the files say of each change, by its origin. If forgetful, they have only Found and Place.
	sources   map[string]*history.Source
	forgetful bool
	// reread is the last source that was read again.
	reread *history.Source
}

func newValidation(w *workspace.Workspace, living specfile.Living) *validation {
	return &validation{
		Result:  Result{Problems: []store.Refusal{}, Warnings: []store.Refusal{}},
		w:       w,
		living:  indexLiving(living),
		sources: map[string]*history.Source{},
	}
}

// check checks the tree of one change, or for "" of the project.
func (v *validation) check(ctx context.Context, tree *history.Tree, id string) error {
	if id == "" {
		if err := v.checkProject(tree); err != nil {
			return err
		}
	}
	histories := func(yield func(store.History) bool) {
		for source := range tree.Changes() {
			v.checkLogs(tree.Root, source)
			if len(source.Events) == 0 {
				continue
			}
			v.keep(source)
			if !yield(source.History) {
				return
			}
		}
	}
	if _, err := v.w.Store.Import(ctx, store.Import{Histories: histories, Lenient: true}); err != nil {
		return cmp.Or(ctx.Err(), err) // after Ctrl-C, the store only says that its transaction has ended
	}
	if id != "" && len(v.sources)+len(v.Problems) == 0 {
		return v.w.UnknownChange(id)
	}
	if err := v.checkChanges(ctx); err != nil {
		return err
	}
	v.Problems = byPlace(v.Problems)
	v.Warnings = byPlace(v.Warnings)
	return nil
}

func (v *validation) keep(source *history.Source) {
	kept := *source
	kept.Texts, kept.Requirements = nil, nil
	if v.forgetful {
		kept = history.Source{Found: source.Found, Place: source.Place}
	}
	v.sources[source.Origin] = &kept
}

func (v *validation) logsOf(change store.Change) []journal.Log {
	source := v.sources[change.Origin]
	if !v.forgetful {
		return source.Logs
	}
	if v.reread == nil || v.reread.Place != source.Place {
		v.reread = source.Place.Read()
	}
	return v.reread.Logs
}

func byPlace(reasons []store.Refusal) []store.Refusal {
	slices.SortFunc(reasons, func(a, b store.Refusal) int {
		return cmp.Or(
			strings.Compare(a.File, b.File),
			cmp.Compare(a.Line, b.Line),
			strings.Compare(a.Message, b.Message),
		)
	})
	return slices.Compact(reasons)
}

func (v *validation) badFiles(faults []textfile.Fault) {
	v.Problems = append(v.Problems, specfile.Refusals(store.CodeBadFile, faults, "mend the file")...)
}

func (v *validation) checkProject(tree *history.Tree) error {
	_, faults, err := project.ReadConfig(tree.Root)
	if err != nil {
		return err
	}
	v.badFiles(slices.Concat(faults, tree.Faults, v.living.Faults))
	v.checkLivingProofs(tree.Root)
	for i, r := range v.living.Requirements {
		first := v.living.places(r.Number)[0]
		if first == i {
			continue
		}
		other := v.living.Requirements[first]
		cause := fmt.Sprintf("%s is already used at %s:%d", r.ID(), other.File, other.Line)
		v.Problems = append(v.Problems, store.CodeDuplicateRequirement.At(r.File, r.Line, cause, clash.LivingFix))
	}
	return nil
}

func (v *validation) checkLogs(root string, source *history.Source) {
	v.badFiles(source.Faults())
	for _, log := range source.Logs {
		for _, line := range log.Torn {
			warning := CodeTornLine.At(log.File, line, "a torn line, which is skipped", cmdline.Sync)
			v.Warnings = append(v.Warnings, warning)
		}
	}
	folder := path.Join(project.ChangesDir, source.Found)
	if len(source.Events) == 0 && source.Found != "" && len(history.Names(path.Join(root, folder))) > 0 {
		v.badFiles([]textfile.Fault{{File: path.Join(folder, "change.md"), Line: 1, Cause: "the file is missing"}})
	}
}
