package stress

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/pressly/goose/v3"

	"dotclaude/integration/fixture"
	"dotclaude/internal/sys/lock"
	"dotclaude/migrations"
	"dotclaude/store"
)

// step is one command of a long workflow, with the site as it was before it, and as it must be after.
type step struct {
	command string
	// repeated is what the command says when an interrupted one had finished after all.
	repeated string
	snapshot string
	// history holds the ids of the events that earlier commands acknowledged.
	history  []string
	result   string
	duration time.Duration
}

// recordSteps runs every move, a sync, a first build and a migration once, undisturbed.
func recordSteps(t *testing.T, s *site) (steps []step) {
	snapshots := t.TempDir()
	record := func(command, repeated string) {
		next := step{command: command, repeated: repeated, snapshot: filepath.Join(snapshots, string(rune('A'+len(steps))))}
		s.check(exec.Command("cp", "-a", s.top, next.snapshot).Run())
		if len(steps) > 0 && repeated != "" {
			next.history = strings.Fields(s.query("SELECT id FROM v_events"))
		}
		began := time.Now()
		if output, exit := s.try(command, ""); exit != 0 {
			t.Fatalf("%s: %s", command, output)
		}
		next.duration, next.result = time.Since(began), s.result()
		steps = append(steps, next)
	}
	const wrongState = "(wrong-state)"
	record("spec specify small --verify true", "(open-question)")
	s.write(changes+"small/requirements/small.md", head("requirements", "capability: small")+"### REQ-1: One\n\nText.\n")
	record("spec specify small", "nothing was left")
	record("spec block small/P1 --note wait", "blocked -> blocked")
	record("spec drop small --reason no", wrongState)

	s.sh("dotclaude spec specify big --size large --verify true && rm " + changes + "big/requirements/big.md")
	for i, capability := range []string{"one", "two"} {
		s.write(changes+"big/requirements/"+capability+".md", head("requirements", "capability: "+capability)+"### REQ-"+string(rune('2'+i))+": Name\n\nText.\n")
	}
	s.writeBrief("big", "P1", "satisfies: [REQ-2, REQ-3]", "owns: [src]", "verify: test -f src/20")
	s.writeBrief("big", "P2", "verify: true")
	s.sh("dotclaude spec specify big")
	record("spec plan big", "nothing was left")
	record("spec drop big/P2 --reason no", wrongState)
	record("spec implement big/P1", "(already-started)")
	s.sh(`git add -A && git commit -qm spec && git worktree add -q -b worktree-1 ../.claude/worktrees/1 && cd ../.claude/worktrees/1
		mkdir src && for n in $(seq 20); do echo $n > src/$n; done && git add -A && git commit -qm work`)
	record("spec verify big/P1 --in ../.claude/worktrees/1", "verified -> verified")
	record("spec review big/P1 approve", wrongState)
	record("spec merge big/P1", wrongState)
	record("spec accept big", wrongState)
	record("spec archive big", wrongState)

	recordTeamSteps(s, record)

	other := t.TempDir()
	s.check(fixture.Write(other, 15))
	s.sh("rm -r " + other + "/.dotclaude/spec/specs && cp -R " + other + "/.dotclaude/spec .dotclaude")
	record("sync", "up to date")
	s.sh("rm .dotclaude/store.db*")
	record("spec list", "")
	downgrade(s)
	record("spec status", "")
	return steps
}

// downgrade takes from the store what the migrations after the first one added.
func downgrade(s *site) {
	ctx := context.Background()
	first, err := sql.Open("sqlite", filepath.Join(s.top, "first.db"))
	s.check(err)
	provider, err := goose.NewProvider(goose.DialectSQLite3, first, migrations.Files)
	s.check(err)
	_, err = provider.UpTo(ctx, 1)
	s.check(err)
	var script string
	s.check(first.QueryRow(`ATTACH ? AS live; SELECT group_concat('DROP ' || type || ' IF EXISTS live.' || name, ';') FROM live.sqlite_schema
		WHERE sql IS NOT NULL AND name NOT IN (SELECT name FROM main.sqlite_schema)`, s.path(".dotclaude/store.db")).Scan(&script))
	_, err = first.Exec(script + "; DELETE FROM live.goose_db_version WHERE version_id > 1")
	s.check(errors.Join(err, first.Close()))
}

// result describes all that a step leaves behind, less ids, times, and the three temporary files of a text merge.
func (s *site) result() string {
	return s.query("SELECT id, state, proven FROM v_changes", "SELECT change_id, id, state, proven FROM v_packages") + s.sh(`
		git ls-files --cached --others --exclude-standard | sed 's/-........\.jsonl$//' | sort
		git rev-list --count HEAD; git branch; git worktree list | wc -l; ls ../tmp | sed /^dotclaude-text-/d
		cat .dotclaude/spec/specs/* .dotclaude/spec/changes/*/*.md .dotclaude/spec/changes/*/*/*.md 2>/dev/null || true`)
}

// restore puts the site back as it was before the step.
func (s *site) restore(st step) {
	s.check(os.RemoveAll(s.top))
	s.check(exec.Command("cp", "-a", st.snapshot, s.top).Run())
}

// checkRecovery looks at the site after a step was cut short, and has the same command finish it.
func (s *site) checkRecovery(st step, acknowledged bool, how string) {
	s.t.Helper()
	ctx := context.Background()
	fail := func(format string, args ...any) {
		s.t.Helper()
		s.t.Fatalf("`%s`, %s: "+format, append([]any{st.command, how}, args...)...)
	}
	// A git command that outlived the process holds this lock until it is done.
	held, err := lock.Acquire(ctx, s.path(".git/dotclaude/merge.lock"), nil)
	s.check(err)
	held.Release()
	if edits := s.sh("git status --porcelain -- . ':!.dotclaude'; ls .git/index.lock .git/MERGE_HEAD 2>/dev/null || true"); edits != "" {
		fail("the main checkout is not whole:\n%s", edits)
	}
	if err := store.CheckBackup(ctx, s.path(".dotclaude/store.db")); err != nil && (acknowledged || len(st.history) > 0 || !errors.Is(err, fs.ErrNotExist)) {
		fail("%v", err)
	}
	if len(st.history) > 0 {
		present := strings.Fields(s.query("SELECT id FROM v_events"))
		if slices.ContainsFunc(st.history, func(id string) bool { return !slices.Contains(present, id) }) {
			fail("an acknowledged event is gone")
		}
	}
	if !acknowledged {
		if output, exit := s.try(st.command, ""); exit != 0 && (st.repeated == "" || !strings.Contains(output, st.repeated)) {
			fail("the second run said: %s", output)
		}
	}
	if result := s.result(); result != st.result {
		fail("it left\n%s\nin place of\n%s", result, st.result)
	}
	if output, exit := s.try("doctor", ""); exit != 0 {
		fail("doctor said:\n%s", output)
	}
	s.checkRebuild()
}
