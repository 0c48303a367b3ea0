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
	"dotclaude/internal/spec/journal"
	"dotclaude/internal/spec/revert"
	"dotclaude/internal/spec/specfile"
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
	// shortfalls has what the checkout's branch lacks, by the value of --require that asks for it.
	shortfalls map[string][]store.Refusal
}

func runStrict(ctx context.Context, p *project.Project, request Request) (Result, error) {
	repository := git.In(p.Here.Root)
	base, err := forkPoint(ctx, repository, request.Since)
	if err != nil {
		return Result{}, err
	}
	var before strictFindings
	if base != "" {
		before, err = examineCommit(ctx, p, base)
		if err != nil {
			return Result{}, err
		}
		before.commit = base
	}
	tampered, err := journal.Tampered(ctx, repository, base)
	if err != nil {
		return Result{}, err
	}
	reverts, tampered, err := findReverts(ctx, repository, base, tampered)
	if err != nil {
		return Result{}, err
	}
	now, err := examine(ctx, p, p.Here.Root, before, reverts)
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

func examineCommit(ctx context.Context, p *project.Project, commit string) (strictFindings, error) {
	dir, err := os.MkdirTemp("", "dotclaude-since-")
	if err != nil {
		return strictFindings{}, err
	}
	defer os.RemoveAll(dir)
	if err := git.In(p.Here.Root).Export(ctx, commit, dir, project.SpecDir, project.ConfigFile); err != nil {
		return strictFindings{}, err
	}
	return examine(ctx, p, dir, strictFindings{}, nil)
}

// examine returns the findings in one folder that are new since before. reverts are those since then.
func examine(
	ctx context.Context, p *project.Project, root string, before strictFindings, reverts map[string]revert.Revert,
) (strictFindings, error) {
	v, err := newValidation(ctx, p, root)
	if err != nil {
		return strictFindings{}, err
	}
	defer v.w.Close()
	if err := v.check(ctx, ""); err != nil {
		return strictFindings{}, err
	}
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
