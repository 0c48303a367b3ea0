package validate

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/bindings"
	"dotclaude/internal/spec/history"
	"dotclaude/internal/spec/journal"
	"dotclaude/internal/spec/revert"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// finding is a problem, with a key that stays the same while it is the same problem, wherever its line moves.
type finding struct {
	store.Refusal
	key string
}

// strictFindings is what the strict check finds in the files of one commit, or of the checkout.
type strictFindings struct {
	problems []finding
	warnings []store.Refusal
	living   []store.Requirement
	// delivered has the numbers that archived changes wrote or removed.
	delivered map[int64]bool
	proofs    []*bindings.File
	archived  archives
	// commit is empty for the checkout. changes has each change by its origin.
	commit  string
	changes map[string]recorded
	// edits are those in changes/ from the commit to the checkout.
	edits []git.Edit
	// shortfalls has what the checkout's branch lacks, by the value of --require that asks for it.
	shortfalls map[string][]store.Refusal
}

func runStrict(ctx context.Context, p *project.Project, request Request) (Result, error) {
	repository := git.In(p.Here.Root)
	base, err := forkPoint(ctx, repository, request.Since)
	if err != nil {
		return Result{}, err
	}
	tampered, err := journal.Tampered(ctx, repository, base)
	if err != nil {
		return Result{}, err
	}
	reverts, tampered, err := findReverts(ctx, repository, base, tampered)
	if err != nil {
		return Result{}, err
	}
	now, err := examineSince(ctx, p, base, reverts)
	if err != nil {
		return Result{}, err
	}
	problems := lists.Map(now.problems, func(f finding) store.Refusal { return f.Refusal })
	edited := specfile.Refusals(CodeJournalEdited, tampered,
		"put the line back as it was: a journal only grows, unless its whole change is reverted with all of its work")
	warnings := append([]store.Refusal{}, now.warnings...)
	var notices []store.Refusal
	for value, found := range now.shortfalls {
		if slices.Contains(request.Require, value) {
			problems = append(problems, found...)
		} else {
			notices = append(notices, found...)
		}
	}
	result := Result{Problems: byPlace(append(problems, edited...)), Warnings: warnings, Notices: byPlace(notices)}
	if base == "" && repository.IsShallow(ctx) {
		const message = "this clone is shallow, so earlier edits of the journals cannot be seen"
		result.Warnings = append(result.Warnings, CodeShallow.Refusal(message, "git fetch --unshallow"))
	}
	return result, nil
}

// forkPoint returns the commit at which HEAD left the ref. What the ref gained since is not this branch's to have.
func forkPoint(ctx context.Context, repository git.Git, since string) (string, error) {
	if since == "" {
		return "", nil
	}
	const cure = "fetch it with its history (in GitHub Actions, check out with `fetch-depth: 0`)"
	commit, err := repository.Commit(ctx, since)
	if err != nil {
		return "", err
	}
	if commit == "" {
		return "", fmt.Errorf("--since %s: no such branch or commit; %s", since, cure)
	}
	base, err := repository.Run(ctx, "merge-base", commit, "HEAD")
	if git.ExitCode(err) == 1 {
		return "", fmt.Errorf("--since %s: it shares no history with HEAD; %s", since, cure)
	}
	return base, err
}

// examineSince returns the findings in the checkout that are new since the base, if there is one.
func examineSince(
	ctx context.Context, p *project.Project, base string, reverts map[string]revert.Revert,
) (strictFindings, error) {
	if base == "" {
		return examine(ctx, p, p.Here.Root, nil, strictFindings{}, reverts)
	}
	edits, err := git.In(p.Here.Root).EditsIn(ctx, base, project.ChangesDir)
	if err != nil {
		return strictFindings{}, err
	}
	c := comparison{project: p, base: base, edits: edits, reverts: reverts}
	if len(reverts) == 0 {
		// The advice of a gate may name a free number, which depends on every change.
		namesNumber := func(f finding) bool { return len(specfile.MentionedNumbers(f.Fix)) > 0 }
		found, err := c.run(ctx, true)
		if err == nil && !slices.ContainsFunc(found.problems, namesNumber) {
			return found, nil
		}
	}
	return c.run(ctx, false)
}

// comparison is a check of the checkout against a base.
type comparison struct {
	project *project.Project
	base    string
	edits   []git.Edit
	reverts map[string]revert.Revert
}

// run examines both sides. If narrowed, it looks only at what the branch may bear on.
func (c comparison) run(ctx context.Context, narrowed bool) (strictFindings, error) {
	dir, err := os.MkdirTemp("", "dotclaude-since-")
	if err != nil {
		return strictFindings{}, err
	}
	defer os.RemoveAll(dir)
	root := c.project.Here.Root
	var baseScope, ownScope *scope
	if narrowed {
		baseScope, ownScope, err = narrow(ctx, root, c.base, dir, c.edits)
	} else {
		err = git.In(root).Export(ctx, c.base, dir, project.SpecDir, project.ConfigFile)
	}
	if err != nil {
		return strictFindings{}, err
	}
	before, err := examine(ctx, c.project, dir, baseScope, strictFindings{}, nil)
	if err != nil {
		return strictFindings{}, err
	}
	before.commit, before.edits = c.base, c.edits
	return examine(ctx, c.project, root, ownScope, before, c.reverts)
}

// examine returns the findings in one folder that are new since before. reverts are those since then.
func examine(
	ctx context.Context, p *project.Project, root string, part *scope,
	before strictFindings, reverts map[string]revert.Revert,
) (found strictFindings, err error) {
	tree := history.Scan(root)
	if part == nil {
		part = &scope{living: specfile.ReadLiving(root)}
	} else {
		tree = tree.Among(part.names)
	}
	err = withWorkspace(ctx, p, tree, func(w *workspace.Workspace) (err error) {
		v := newValidation(w, part.living)
		if err := v.check(ctx, tree, ""); err != nil {
			return err
		}
		found, err = v.newFindings(ctx, before, reverts)
		return err
	})
	return found, err
}

func (v *validation) newFindings(
	ctx context.Context, before strictFindings, reverts map[string]revert.Revert,
) (_ strictFindings, err error) {
	found := strictFindings{living: v.living.Requirements, proofs: v.proofs}
	found.archived, err = v.readArchives(ctx)
	if err != nil {
		return strictFindings{}, err
	}
	found.changes, err = v.recordedChanges(ctx)
	if err != nil {
		return strictFindings{}, err
	}
	if before.commit != "" {
		found.shortfalls, err = v.shortfalls(ctx, before, reverts)
		if err != nil {
			return strictFindings{}, err
		}
	}
	found.problems, found.delivered, err = v.editedByHand(ctx)
	if err != nil {
		return strictFindings{}, err
	}
	unproven := func(r store.Refusal) bool { return r.Is(CodeUnproven) }
	for _, reason := range slices.Concat(v.Problems, lists.Filter(v.Warnings, unproven)) {
		found.problems = append(found.problems, finding{reason, keyOf(reason)})
	}
	found.warnings = slices.DeleteFunc(v.Warnings, unproven)
	found.leaveOut(before)
	problems, warnings, err := v.proofsTakenOut(ctx, before, found.archived)
	for _, problem := range problems {
		found.problems = append(found.problems, finding{Refusal: problem})
	}
	found.warnings = append(found.warnings, byPlace(warnings)...)
	return found, err
}

// keyOf leaves the line numbers out of a problem. An unproven state also keeps its key when its folder is archived.
func keyOf(r store.Refusal) string {
	parts := strings.Split(r.Message, ":")
	for i := 1; i < len(parts); i++ {
		parts[i] = strings.TrimLeftFunc(parts[i], unicode.IsDigit)
	}
	if r.Is(CodeUnproven) {
		parts = parts[1:]
	}
	return r.Code + strings.Join(parts, ":")
}

// leaveOut drops what was there before. It adds the one edit that only shows in comparison:
// the deletion of a requirement that no change wrote.
func (s *strictFindings) leaveOut(before strictFindings) {
	old := map[string]int{}
	for _, found := range before.problems {
		old[found.key]++
	}
	for _, warning := range before.warnings {
		old[keyOf(warning)]++
	}
	for _, key := range restoredKeys(s.archived.withdrawn(before.archived)) {
		old[key]++
	}
	// Each old finding accounts for one new one.
	takeOld := func(key string) bool {
		old[key]--
		return old[key] >= 0
	}
	s.problems = slices.DeleteFunc(s.problems, func(found finding) bool { return takeOld(found.key) })
	s.warnings = slices.DeleteFunc(s.warnings, func(warning store.Refusal) bool { return takeOld(keyOf(warning)) })

	lives := map[int64]bool{}
	for _, r := range s.living {
		lives[r.Number] = true
	}
	for _, r := range before.living {
		if !lives[r.Number] && !s.delivered[r.Number] && !before.delivered[r.Number] {
			r.Line = 1
			s.problems = append(s.problems, byHand(r, r.ID()+" was deleted by hand", retireInstead(r)))
		}
	}
}
