package flow

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
	"unicode"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/journal"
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

// strictness is what the strict check finds in the files of one commit, or of the checkout.
type strictness struct {
	findings []finding
	warnings []store.Refusal
	living   []store.Requirement
	// amended has the numbers that archived changes wrote or removed.
	amended map[int64]bool
}

// ValidateStrict is the check for pull requests. Besides what Validate finds, it fails on unproven history, on
// journal lines that were edited or removed, and on living requirements that no change delivered. With since,
// it leaves out what was there when this branch left that ref. It needs no store, and writes nothing in the repository.
func ValidateStrict(ctx context.Context, p *project.Project, since string) (Validation, error) {
	repository := git.In(p.Here.Root)
	base, err := forkPoint(ctx, repository, since)
	if err != nil {
		return Validation{}, err
	}
	now, err := examine(ctx, p, p.Here.Root)
	if err != nil {
		return Validation{}, err
	}
	if base != "" {
		before, err := examineCommit(ctx, p, base)
		if err != nil {
			return Validation{}, err
		}
		now.leaveOut(before)
	}
	v := Validation{Problems: []store.Refusal{}, Warnings: append([]store.Refusal{}, now.warnings...)}
	for _, found := range now.findings {
		v.Problems = append(v.Problems, found.Refusal)
	}
	tampered, err := journal.Tampered(ctx, repository, base)
	v.Problems = byPlace(append(v.Problems, refusalsAt("journal-edited", tampered, "put the line back as it was: a journal only grows")...))
	if shallow, _ := repository.Run(ctx, "rev-parse", "--is-shallow-repository"); shallow == "true" && base == "" {
		v.Warnings = append(v.Warnings, store.Refusal{
			Code: "shallow", Message: "this clone is shallow, so earlier edits of the journals cannot be seen", Fix: "git fetch --unshallow",
		})
	}
	return v, err
}

// forkPoint returns the commit at which HEAD left the ref. What the ref gained since is not this branch's to have.
func forkPoint(ctx context.Context, repository git.Git, since string) (string, error) {
	if since == "" {
		return "", nil
	}
	const cure = "fetch it with its history (in GitHub Actions, check out with `fetch-depth: 0`)"
	commit, err := repository.Commit(ctx, since)
	if err != nil || commit == "" {
		return "", cmp.Or(err, fmt.Errorf("--since %s: no such branch or commit; %s", since, cure))
	}
	base, err := repository.Run(ctx, "merge-base", commit, "HEAD")
	if git.ExitCode(err) == 1 {
		return "", fmt.Errorf("--since %s: it shares no history with HEAD; %s", since, cure)
	}
	return base, err
}

func examineCommit(ctx context.Context, p *project.Project, commit string) (strictness, error) {
	dir, err := os.MkdirTemp("", "dotclaude-since-")
	if err != nil {
		return strictness{}, err
	}
	defer os.RemoveAll(dir)
	if err := git.In(p.Here.Root).Export(ctx, commit, dir, project.SpecDir, project.ConfigFile); err != nil {
		return strictness{}, err
	}
	return examine(ctx, p, dir)
}

func examine(ctx context.Context, p *project.Project, root string) (s strictness, err error) {
	at := *p
	at.Here.Root = root
	v, err := validate(ctx, &at, "", func(f *Flow, living specfile.Living) (err error) {
		s.living = living.Requirements
		s.findings, s.amended, err = f.editedByHand(ctx, living)
		return err
	})
	unproven := func(r store.Refusal) bool { return r.Code == "unproven" }
	for _, r := range slices.Concat(v.Problems, lists.Filter(v.Warnings, unproven)) {
		s.findings = append(s.findings, finding{r, keyOf(r)})
	}
	s.warnings = slices.DeleteFunc(v.Warnings, unproven)
	return s, err
}

// keyOf leaves the line numbers out of a problem. An unproven state also keeps its key when its folder is archived.
func keyOf(r store.Refusal) string {
	parts := strings.Split(r.Message, ":")
	for i := 1; i < len(parts); i++ {
		parts[i] = strings.TrimLeftFunc(parts[i], unicode.IsDigit)
	}
	if r.Code == "unproven" {
		parts = parts[1:]
	}
	return r.Code + strings.Join(parts, ":")
}

// leaveOut drops what was there before. It adds the one edit that only shows in comparison:
// the deletion of a requirement that no change wrote.
func (s *strictness) leaveOut(before strictness) {
	old, lives := map[string]int{}, map[int64]bool{}
	for _, found := range before.findings {
		old[found.key]++
	}
	for _, warning := range before.warnings {
		old[keyOf(warning)]++
	}
	known := func(key string) bool { old[key]--; return old[key] >= 0 }
	s.findings = slices.DeleteFunc(s.findings, func(found finding) bool { return known(found.key) })
	s.warnings = slices.DeleteFunc(s.warnings, func(warning store.Refusal) bool { return known(keyOf(warning)) })
	for _, r := range s.living {
		lives[r.Number] = true
	}
	for _, r := range before.living {
		if !lives[r.Number] && !s.amended[r.Number] && !before.amended[r.Number] {
			r.Line = 1
			s.findings = append(s.findings, byHand(r, r.ID()+" was deleted by hand",
				fmt.Sprintf("restore it, and retire it with `%samend <change> %s --remove --reason <why>`", cli, r.ID())))
		}
	}
}
