// Package doctor looks for what would stop the workflow, and says how to mend each thing it finds.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"dotclaude/internal/checkout"
	"dotclaude/internal/project"
	"dotclaude/internal/project/backup"
	"dotclaude/internal/refusal"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/shell"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/team"
	"dotclaude/internal/text/natural"
	"dotclaude/store"
)

// Finding is the result of one check. One that is not OK has a fix. One that is OK and has a fix is advice.
type Finding struct {
	Check   string `json:"check"`
	OK      bool   `json:"ok"`
	Message string `json:"message"`
	Fix     string `json:"fix,omitempty"`
}

// Result is the findings of all checks. It is OK if each of them is.
type Result struct {
	OK       bool      `json:"ok"`
	Findings []Finding `json:"findings"`
}

// Examine runs every check. It builds no store and mends nothing, though opening an older store upgrades it.
func Examine(ctx context.Context, p *project.Project, version string) Result {
	findings := slices.Concat(
		[]Finding{gitVersion(ctx, p)},
		config(ctx, p),
		storeAndHistory(ctx, p),
		hiddenRecords(ctx, p),
		leftovers(ctx, p),
		scratchCheckouts(p),
		installation(ctx, p, version),
		[]Finding{claudeVersion(ctx, p)},
		otherHosts(p))
	failed := slices.ContainsFunc(findings, func(f Finding) bool { return !f.OK })
	return Result{OK: !failed, Findings: findings}
}

// fixForError is the fix where only an error's own words say what is wrong.
const fixForError = "mend that, then run: dotclaude doctor"

// report turns a check's reasons into findings, or into one that says all is well.
func report(check, well string, reasons []store.Refusal, err error) []Finding {
	var findings []Finding
	for _, reason := range reasons {
		findings = append(findings, Finding{Check: check, Message: reason.Message, Fix: reason.Fix})
	}
	if err != nil {
		findings = append(findings, Finding{Check: check, Message: err.Error(), Fix: fixForError})
	}
	if len(findings) == 0 {
		return []Finding{{Check: check, OK: true, Message: well}}
	}
	return findings
}

func gitVersion(ctx context.Context, p *project.Project) Finding {
	const oldest = "2.38" // merge-tree --write-tree
	output, err := git.In(p.Main).Run(ctx, "version")
	version := strings.TrimPrefix(output, "git version ")
	const fix = "install git " + oldest + " or newer"
	switch {
	case err != nil:
		return Finding{Check: "git", Message: err.Error(), Fix: fix}
	case natural.Compare(version, oldest) < 0:
		return Finding{Check: "git", Message: fmt.Sprintf("git %s is too old to merge", version), Fix: fix}
	}
	return Finding{Check: "git", OK: true, Message: "version " + version}
}

func config(ctx context.Context, p *project.Project) []Finding {
	_, faults, err := project.ReadConfig(p.Main)
	var reasons []store.Refusal
	for _, fault := range faults {
		reasons = append(reasons, store.Refusal{Message: fault.Error(), Fix: "edit " + project.ConfigFile})
	}
	if t, teamErr := team.Of(p, nil); teamErr == nil {
		reasons = append(reasons, refusal.Reasons(t.Check(ctx))...)
	}
	return report("config", "no fault", reasons, err)
}

func storeAndHistory(ctx context.Context, p *project.Project) []Finding {
	s, err := p.Open(ctx, project.Access{})
	if errors.Is(err, fs.ErrNotExist) {
		message := "there is none yet; the first command that needs it builds it from the files"
		if _, err := backup.Newest(p); err == nil {
			message += ", and `dotclaude restore` brings back the newest backup"
		}
		return []Finding{{Check: "store", OK: true, Message: message}}
	}
	if err != nil {
		return brokenStore(p, err)
	}
	defer s.Close()
	version, err := s.SchemaVersion(ctx)
	if err != nil {
		return brokenStore(p, err)
	}
	if err := s.Check(ctx); err != nil {
		return brokenStore(p, err)
	}
	findings := report("store", fmt.Sprintf("integrity ok, schema version %d", version), nil, nil)
	w := workspace.New(p, s)
	journals, err := journalFaults(ctx, w)
	findings = append(findings, report("journals", "they match the store", journals, err)...)
	moves, err := unfinishedMoves(ctx, w)
	return append(findings, report("moves", "none is unfinished", moves, err)...)
}

func brokenStore(p *project.Project, err error) []Finding {
	return []Finding{{Check: "store", Message: err.Error(), Fix: storeFix(p, err)}}
}

func storeFix(p *project.Project, err error) string {
	_, noBackup := backup.Newest(p)
	switch {
	case errors.Is(err, store.ErrCorrupt) && noBackup == nil:
		return "dotclaude restore && dotclaude sync"
	case errors.Is(err, store.ErrCorrupt):
		return "dotclaude restore --from-files"
	case errors.Is(err, store.ErrNewer):
		return "upgrade dotclaude"
	}
	return fixForError
}

func leftovers(ctx context.Context, p *project.Project) []Finding {
	const check, well = "leftovers", "no scratch worktree and no index.lock"
	scratches, err := checkout.Scratches(ctx, git.In(p.Main))
	if err != nil {
		return report(check, well, nil, err)
	}
	if len(scratches) > 0 && merging(ctx, p) {
		return report(check, "a merge is running", nil, nil)
	}
	var reasons []store.Refusal
	for _, dir := range scratches {
		reasons = append(reasons, store.Refusal{
			Message: "a killed merge left the scratch worktree " + dir,
			Fix:     "git worktree remove --force --force " + shell.Quote(dir),
		})
	}
	main, err := git.Locate(p.Main)
	if err != nil {
		return report(check, well, reasons, err)
	}
	if indexLock := filepath.Join(main.GitDir, "index.lock"); textfile.Exists(indexLock) {
		reasons = append(reasons, store.Refusal{
			Message: "git left " + indexLock + ", unless it is running now",
			Fix:     "rm " + shell.Quote(indexLock),
		})
	}
	return report(check, well, reasons, nil)
}

func merging(ctx context.Context, p *project.Project) bool {
	ctx, cancel := context.WithTimeout(ctx, 50*time.Millisecond)
	defer cancel()
	lock, err := p.Lock(ctx, "merge", nil)
	if err == nil {
		lock.Release()
	}
	return errors.Is(err, context.DeadlineExceeded)
}
