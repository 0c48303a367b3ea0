package stress

import (
	"context"
	"database/sql"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/pressly/goose/v3"

	"dotclaude/integration/fixture"
	"dotclaude/migrations"
)

// step is one command of a long workflow, with the site as it was before it, and as it must be after.
type step struct {
	command string
	// repeated is what the command says when an interrupted one had finished after all.
	repeated string
	// failure is what a command prints whose right answer has the exit code 1.
	failure  string
	snapshot string
	// history has the ids of the events that earlier commands acknowledged.
	history   []string
	result    string
	usersWork string
	duration  time.Duration
}

// finished reports whether a run of the command got to its end.
func (st step) finished(output string, exit int) bool {
	if st.failure != "" {
		return exit == 1 && strings.Contains(output, st.failure)
	}
	return exit == 0
}

// workflow is a series of steps on one site.
type workflow struct {
	name   string
	record func(*recorder)
}

var workflows = []workflow{
	{"plain", (*recorder).recordPlain},
	{"proof", (*recorder).recordProof},
	{"team", (*recorder).recordTeam},
}

// forEachStep runs the workflow once, undisturbed, on a site in the folder. Then it has a subtest for each step.
func (w workflow) forEachStep(t *testing.T, dir string, test func(*site, step)) {
	r := &recorder{site: newSite(t, filepath.Join(dir, "site")), snapshots: t.TempDir()}
	w.record(r)
	for _, st := range r.steps {
		t.Run(strings.ReplaceAll(st.command, "/", "."), func(t *testing.T) {
			s := *r.site
			s.t = t
			test(&s, st)
		})
	}
}

// recordPlain runs every move, a sync, a first build and a migration, without proof or a team.
func (r *recorder) recordPlain() {
	r.recordSmallChange()
	r.recordLargeChange()
	r.recordAmendments()
	r.recordRenumber()
	r.recordImport()
	r.recordCommit()
	r.recordResolve()

	other := filepath.Join(r.snapshots, "other")
	r.check(fixture.Write(other, 15))
	r.sh("rm -r " + other + "/.dotclaude/spec/specs && cp -R " + other + "/.dotclaude/spec .dotclaude")
	r.record("sync", "up to date")
	r.sh("rm .dotclaude/store.db*")
	r.record("spec list", "")
	downgrade(r.site)
	// A read would go on with a store that is upgraded far enough, and leave the rest to a writer.
	r.record("sync", "")
}

// recorder runs commands on a site, and keeps each as a step.
type recorder struct {
	*site
	snapshots string
	steps     []step
}

func (r *recorder) record(command, repeated string) {
	r.add(step{command: command, repeated: repeated})
}

func (r *recorder) recordFailure(command, failure string) {
	r.add(step{command: command, failure: failure})
}

func (r *recorder) add(next step) {
	next.snapshot = filepath.Join(r.snapshots, fmt.Sprint(len(r.steps)))
	next.usersWork = r.usersWork()
	r.check(exec.Command("cp", "-a", r.top, next.snapshot).Run())
	if r.remote != "" {
		r.check(exec.Command("cp", "-a", r.remote, next.snapshot+".remote").Run())
	}
	// Before the first command, a first build or a migration, there is no store that a query could read as it is.
	if len(r.steps) > 0 && next.repeated != "" {
		next.history = strings.Fields(r.query("SELECT id FROM v_events"))
	}
	began := time.Now()
	output, exit := r.try(next.command, "")
	if !next.finished(output, exit) {
		r.t.Fatalf("%s: %s", next.command, output)
	}
	next.duration = time.Since(began)
	next.result = r.result()
	r.steps = append(r.steps, next)
}

const wrongState = "(wrong-state)"

func (r *recorder) recordSmallChange() {
	r.record("spec specify small --verify true", "(open-question)")
	r.writeRequirements("small", "small", "### REQ-1: One\n\nText.\n")
	r.record("spec specify small", "nothing was left")
	r.record("spec block small/P1 --note wait", "blocked -> blocked")
	r.record("spec drop small --reason no", wrongState)
}

// recordLargeChange leaves REQ-2 living in the capability `one`, and REQ-3 in `two`.
func (r *recorder) recordLargeChange() {
	r.sh("dotclaude spec specify big --size large --verify true && rm " + changes + "big/requirements/big.md")
	r.writeRequirements("big", "one", "### REQ-2: Name\n\nText.\n")
	r.writeRequirements("big", "two", "### REQ-3: Name\n\nText.\n")
	r.writeBrief("big", "P1", "satisfies: [REQ-2, REQ-3]", "owns: [src]", "verify: test -f src/20")
	r.writeBrief("big", "P2", "verify: true")
	r.writeBrief("big", "P3", "owns: [more]", "verify: test -f more -a -f src/20 -a ! -e stray && touch stray")
	r.sh("dotclaude spec specify big")
	r.record("spec plan big", "nothing was left")
	r.record("spec drop big/P2 --reason no", wrongState)
	r.record("spec implement big/P1", "(already-started)")
	r.sh(`git add -A
		git commit -qm spec
		git worktree add -q -b worktree-1 ../.claude/worktrees/1
		cd ../.claude/worktrees/1
		mkdir src
		for n in $(seq 20); do echo $n > src/$n; done
		git add -A
		git commit -qm work`)
	r.record("spec verify big/P1 --in ../.claude/worktrees/1", "verified -> verified")
	r.record("spec review big/P1 approve", wrongState)
	r.record("spec merge big/P1", wrongState)
	// The first merge made the scratch checkout, and this one finds it used.
	r.sh(`dotclaude spec implement big/P3
		git worktree add -q -b more ../more
		(cd ../more && echo more > more && git add more && git commit -qm more)
		dotclaude spec verify big/P3 --in ../more
		dotclaude spec review big/P3 approve
		cd ../tmp/dotclaude-scratch-*/checkout
		touch stray
		rm src/20`)
	r.record("spec merge big/P3", wrongState)
	r.record("spec accept big", wrongState)
	r.record("spec archive big", wrongState)
	r.record("spec reopen big --reason feedback", wrongState)
	r.sh("test ! -e .dotclaude/spec/specs/one.md && dotclaude spec archive big")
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
	const listDrops = `ATTACH ? AS live;
		SELECT group_concat('DROP ' || type || ' IF EXISTS live.' || name, ';') FROM live.sqlite_schema
		WHERE sql IS NOT NULL AND name NOT IN (SELECT name FROM main.sqlite_schema)`
	var script string
	s.check(first.QueryRow(listDrops, s.path(".dotclaude/store.db")).Scan(&script))
	// A later migration replaces some of the first one's views with others that need its tables.
	const listViews = `SELECT group_concat(
		'DROP VIEW live.' || name || ';' || replace(sql, 'CREATE VIEW ', 'CREATE VIEW live.') || char(10), ';')
		FROM main.sqlite_schema WHERE type = 'view'`
	var views string
	s.check(first.QueryRow(listViews).Scan(&views))
	_, err = first.Exec(script + ";" + views + "; DELETE FROM live.goose_db_version WHERE version_id > 1")
	s.check(err)
	s.check(first.Close())
}
