package stress

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"dotclaude/internal/sys/lock"
	"dotclaude/store"
)

// result describes all that a step leaves behind, less ids, times, and the temporary files of a text merge, of a
// run of the tests and of its trees.
func (s *site) result() string {
	states := s.query(
		"SELECT id, state, proven FROM v_changes",
		"SELECT change_id, id, state, proven, owns FROM v_packages",
		"SELECT change_id, package_id, requirement_id, test, evidence FROM v_proofs",
		"SELECT change_id, package_id, ground FROM v_events WHERE independent ORDER BY 1, 2")
	return states + s.ledger() + s.sh(`
		git ls-files --cached --others --exclude-standard | sed 's/-........\.jsonl$//' | sort
		git status --porcelain | sed 's/-........\.jsonl$//' | sort
		git rev-list --count HEAD; git branch; git worktree list | wc -l
		ls ../tmp | sed -E '/^dotclaude-(text|tests|index)-/d'
		grep -soE '"(status|since)":"[^"]*"' .git/dotclaude/last-check || true
		for scratch in ../tmp/dotclaude-scratch-*/checkout; do
			test ! -e $scratch || git -C $scratch status --short
		done
		spec=.dotclaude/spec
		cat lock .dotclaude/config.yaml .git/dotclaude/reverted 2>/dev/null || true
		cat $spec/specs/* $spec/proofs/* $spec/changes/*/*.md $spec/changes/*/*/*.md 2>/dev/null || true`)
}

// ledger describes the names, numbers and claims on the team's remote.
func (s *site) ledger() string {
	if s.remote == "" {
		return ""
	}
	var ledger struct {
		Highest int
		Changes []struct {
			Name    string
			Numbers []int
		}
		Claims []struct {
			Package, State, By string
			Paths              []string
		}
	}
	s.check(json.Unmarshal([]byte(s.sh("git -C "+s.remote+" show refs/dotclaude/team:team.json")), &ledger))
	return fmt.Sprintln(ledger)
}

// usersWork describes what is staged, edited or under way outside .dotclaude/. No command may change it.
func (s *site) usersWork() string {
	return s.sh(`git --no-optional-locks status --porcelain -- . ':!.dotclaude'
		git diff --cached -- . ':!.dotclaude'
		ls .git/index.lock .git/MERGE_HEAD 2>/dev/null || true`)
}

// restore puts the site back as it was before the step.
func (s *site) restore(st step) {
	s.check(os.RemoveAll(s.top))
	s.check(exec.Command("cp", "-a", st.snapshot, s.top).Run())
	if s.remote != "" {
		s.check(os.RemoveAll(s.remote))
		s.check(exec.Command("cp", "-a", st.snapshot+".remote", s.remote).Run())
	}
}

// checkRecovery looks at the site after a step was cut short, and has the same command finish it.
func (s *site) checkRecovery(st step, acknowledged bool, how string) {
	s.t.Helper()
	ctx := context.Background()
	fail := func(format string, args ...any) {
		s.t.Helper()
		s.t.Fatalf("`%s`, %s: "+format, append([]any{st.command, how}, args...)...)
	}
	// A git command that outlived the process keeps this lock until it is done.
	mergeLock, err := lock.Acquire(ctx, s.path(".git/dotclaude/merge.lock"), nil)
	s.check(err)
	mergeLock.Release()
	if edits := s.usersWork(); edits != st.usersWork {
		fail("the main checkout has\n%s\nin place of\n%s", edits, st.usersWork)
	}
	err = store.CheckBackup(ctx, s.path(".dotclaude/store.db"))
	notYetCreated := errors.Is(err, fs.ErrNotExist) && !acknowledged && len(st.history) == 0
	if err != nil && !notYetCreated {
		fail("%v", err)
	}
	if len(st.history) > 0 {
		present := strings.Fields(s.query("SELECT id FROM v_events"))
		for _, id := range st.history {
			if !slices.Contains(present, id) {
				fail("the acknowledged event %s is gone", id)
			}
		}
	}
	if !acknowledged {
		output, exit := s.try(st.command, "")
		hadFinished := st.repeated != "" && strings.Contains(output, st.repeated)
		if !st.finished(output, exit) && !hadFinished {
			fail("the second run said: %s", output)
		}
	}
	result := s.result()
	if result != st.result {
		fail("%s", diff.Diff("undisturbed", []byte(st.result), "left", []byte(result)))
	}
	output, exit := s.try("doctor", "")
	if exit != 0 {
		fail("doctor said:\n%s", output)
	}
	s.checkRebuild()
}
