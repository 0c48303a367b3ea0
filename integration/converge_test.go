package integration

import (
	"encoding/csv"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

var teamSeeds = flag.Int("seeds", 2, "how many seeds TestThreeClonesConverge tries")

// team is three clones of one origin, and what any of them has recorded.
type team struct {
	*testing.T
	random *rand.Rand
	clones []checkout
	events map[string]bool
	// moved has the changes whose folder some clone has moved. git cannot merge two different moves of one folder.
	moved map[string]string
	// made counts the changes and work files, to give each a name of its own.
	made int
	// seen counts the moves that went through, and the forks.
	seen map[string]int
}

// Three clones make random moves, and push, pull and sync in random order. They must end with the same
// states, the same as a fresh clone's, and with every event that any of them ever recorded.
// A seed fixes the choices. Event ids, which settle a tie, stay random.
func TestThreeClonesConverge(t *testing.T) {
	seen := map[string]int{}
	for seed := range *teamSeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			top := checkout{t: t, dir: t.TempDir(), env: isolated(t, t.TempDir())}
			team := newTeam(t, top, seed, seen)
			for range 160 {
				team.step(team.clones[team.random.IntN(len(team.clones))])
			}
			// After two rounds, each clone has all that any of them pushed.
			for _, c := range slices.Concat(team.clones, team.clones) {
				team.push(c)
				team.sync(c)
			}
			fresh := cloneOrigin(top, "fresh")
			team.checkAgreement(fresh)
			team.checkEvents(fresh)
		})
	}
	t.Log(seen)
	for _, what := range strings.Fields("fork merge archive reopen renumber rename") {
		if seen[what] == 0 {
			t.Errorf("no seed led to a %s", what)
		}
	}
}

// newTeam makes an origin with one commit in top's folder, and three clones of it.
func newTeam(t *testing.T, top checkout, seed int, seen map[string]int) *team {
	top.sh(`git init -q -b main first
		git -C first commit -q --allow-empty -m first
		git clone -q --bare first origin`)
	return &team{
		T:      t,
		random: rand.New(rand.NewPCG(uint64(seed), 0)),
		clones: []checkout{cloneOrigin(top, "a"), cloneOrigin(top, "b"), cloneOrigin(top, "c")},
		events: map[string]bool{},
		moved:  map[string]string{},
		seen:   seen,
	}
}

func cloneOrigin(top checkout, name string) checkout {
	top.sh("git clone -q origin " + name)
	return checkout{t: top.t, dir: filepath.Join(top.dir, name), env: top.env}
}

// checkAgreement wants each clone to show what a fresh one does.
func (t *team) checkAgreement(fresh checkout) {
	for _, query := range []string{
		"SELECT * FROM v_changes",
		"SELECT * FROM v_packages",
		"SELECT * FROM v_events ORDER BY id",
		"SELECT id, change_id, capability, name FROM v_requirements WHERE change_id IS NOT NULL ORDER BY 2, 1",
	} {
		want := fresh.run("sql", "--csv", query)
		for _, c := range t.clones {
			got := c.run("sql", "--csv", query)
			if got != want {
				t.Fatalf("%s has\n%s\nand a fresh clone\n%s", c.dir, got, want)
			}
		}
	}
}

// checkEvents wants a fresh clone to have each event that was ever recorded, as proven.
func (t *team) checkEvents(fresh checkout) {
	lost := maps.Clone(t.events)
	for _, row := range rows(fresh, "SELECT id, proven FROM v_events") {
		id, proven := row[0], row[1]
		delete(lost, id)
		if proven != "1" {
			t.Errorf("the event %s is unproven", id)
		}
	}
	if len(lost) > 0 {
		t.Errorf("lost events: %v", lost)
	}
}

// rows returns the rows of a query, without the header.
func rows(c checkout, query string) [][]string {
	c.t.Helper()
	all, err := csv.NewReader(strings.NewReader(c.run("sql", "--csv", query))).ReadAll()
	if err != nil {
		c.t.Fatal(err)
	}
	return all[1:]
}

func (t *team) step(c checkout) {
	n := t.random.IntN(100)
	switch {
	case n < 14:
		t.push(c)
	case n < 22:
		t.pull(c)
	case n < 34:
		t.sync(c)
	default:
		if n >= 42 || !t.reopen(c) {
			t.move(c)
		}
		for _, row := range rows(c, "SELECT id FROM v_events") {
			t.events[row[0]] = true
		}
	}
}

// pull settles a conflict in the Markdown for this clone's side, as a person would for one or the other.
func (t *team) pull(c checkout) {
	c.sh(`dotclaude commit
		git pull -q --no-rebase --no-edit -X ours origin main`)
}

func (t *team) push(c checkout) {
	t.pull(c)
	c.sh("git push -q origin main")
}

func (t *team) sync(c checkout) { t.seen["fork"] += strings.Count(c.run("sync"), "fork in") }

// try makes a move that a gate may refuse. Any other failure fails the test.
func (t *team) try(c checkout, args ...string) bool {
	output, err := c.command(append([]string{"spec"}, args...)...).CombinedOutput()
	t.Logf("%s: %s\n%s", filepath.Base(c.dir), strings.Join(args, " "), output)
	switch {
	case strings.Contains(string(output), "refused (unsynced)"):
		t.sync(c)
	case err != nil && !strings.Contains(string(output), "refused ("):
		t.Fatal(err)
	case err == nil && !strings.Contains(string(output), "no number clashes"):
		t.seen[args[0]]++
	}
	return err == nil
}

// tryOr makes a move, or if that is refused, the move that should remove the cause.
func (t *team) tryOr(c checkout, move, cure []string) {
	if !t.try(c, move...) {
		t.try(c, cure...)
	}
}

// move makes a random move on an open change, and mostly the one that takes it forward.
func (t *team) move(c checkout) {
	open := rows(c, `SELECT c.id, c.state, coalesce(p.state, '')
		FROM v_changes c LEFT JOIN v_packages p ON p.change_id = c.id
		WHERE c.state NOT IN ('archived', 'canceled')`)
	if len(open) == 0 || (len(open) < 3 && t.random.IntN(8) == 0) {
		t.begin(c)
		return
	}
	row := open[t.random.IntN(len(open))]
	id, changeState, packageState := row[0], row[1], row[2]
	pkg := id + "/P1"
	n := t.random.IntN(100)
	switch {
	case n < 4:
		t.try(c, "block", pkg, "--note", "waits")
	case n < 6:
		t.try(c, "drop", id, "--reason", "not needed")
	case n < 11:
		t.try(c, "review", pkg, "reject", "--finding", "wrong", "--decision", "fix-code")
	case n < 18:
		t.try(c, "renumber", id)
	case n < 22 && t.moved[firstName(id)] == "":
		if t.try(c, "rename", id, id+"-renamed") {
			t.moved[firstName(id)] = id + "-renamed"
		}
	case changeState == "draft":
		t.tryOr(c, []string{"specify", id}, []string{"renumber", id})
	case changeState == "accepted":
		t.archive(c, id)
	case packageState == "doing":
		t.made++
		c.sh(fmt.Sprintf("echo work >work-%d && git add -A && git commit -q -m work", t.made))
		t.tryOr(c, []string{"verify", pkg}, []string{"specify", id})
	case packageState == "verified":
		t.tryOr(c, []string{"review", pkg, "approve"}, []string{"verify", pkg})
	case packageState == "approved":
		t.tryOr(c, []string{"merge", pkg}, []string{"verify", pkg})
	case packageState == "done":
		t.try(c, "accept", id)
	default:
		t.try(c, "implement", pkg, "--note", "go")
	}
}

// firstName returns the name that a change had before a rename.
func firstName(id string) string { return strings.TrimSuffix(id, "-renamed") }

// archive tries to archive a change, unless some clone has moved its folder to another name.
func (t *team) archive(c checkout, id string) {
	movedTo := t.moved[firstName(id)]
	if movedTo != "" && movedTo != id {
		return
	}
	if !t.try(c, "archive", id) {
		renumbered := t.try(c, "renumber", id)
		if renumbered {
			return
		}
	}
	t.moved[firstName(id)] = id
}

// reopen tries to take a change out of the archive, with or without its package. It reports whether there was one.
func (t *team) reopen(c checkout) bool {
	archived := rows(c, "SELECT id FROM v_changes WHERE state = 'archived'")
	if len(archived) == 0 {
		return false
	}
	subject := archived[t.random.IntN(len(archived))][0] + []string{"", "/P1"}[t.random.IntN(2)]
	t.try(c, "reopen", subject, "--reason", "feedback")
	return true
}

// begin starts a change with the next number that this clone knows to be free, so clones clash.
func (t *team) begin(c checkout) {
	t.made++
	id := fmt.Sprint("change-", t.made)
	t.try(c, "specify", id, "--size", "trivial", "--verify", "true")
	file := filepath.Join(c.dir, changes, id, "change.md")
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	before, _, _ := strings.Cut(string(text), "[NEEDS CLARIFICATION")
	writeFile(t, file, before+"It does "+id+".\n")
}

func writeFile(t testing.TB, path, text string) {
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

// Three clones archive changes into two shared specs, and meet by merge and by rebase. One of them merges journals
// as a forge does. `commit` and `resolve` are all they need, and every requirement ends up in its spec once.
func TestThreeClonesConvergeOnSharedSpecs(t *testing.T) {
	seen := map[string]int{}
	for seed := range *teamSeeds {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			top := checkout{t: t, dir: t.TempDir(), env: isolated(t, t.TempDir())}
			team := newTeam(t, top, seed, seen)
			team.clones[0].sh("echo '*.jsonl merge=text' > .git/info/attributes")
			team.draft(team.clones[0], "standing", "other", 100)
			team.clones[0].sh("dotclaude spec specify standing")
			for _, c := range team.clones {
				team.meet(c)
			}
			const shipped = 9
			for number := 1; number <= shipped; number++ {
				c := team.clones[team.random.IntN(len(team.clones))]
				team.ship(c, []string{"auth", "mail"}[team.random.IntN(2)], number)
				c.run("spec", "block", "standing/P1", "--note", fmt.Sprint("waits for ", number))
				for _, row := range rows(c, "SELECT id FROM v_events") {
					team.events[row[0]] = true
				}
				if team.random.IntN(2) == 0 {
					team.meet(c)
				}
			}
			for _, c := range slices.Concat(team.clones, team.clones) {
				team.meet(c)
			}
			fresh := cloneOrigin(top, "fresh")
			team.checkAgreement(fresh)
			team.checkEvents(fresh)
			fresh.run("spec", "validate", "--strict")
			specs := fresh.sh("cat .dotclaude/spec/specs/*")
			for number := 1; number <= shipped; number++ {
				if strings.Count(specs, requirementText(number)) != 1 {
					t.Errorf("REQ-%d is not once in\n%s", number, specs)
				}
			}
		})
	}
	for _, folder := range []string{"specs", "journal"} {
		if seen[folder] == 0 {
			t.Errorf("no seed led to a conflict in %s/", folder)
		}
	}
}

func requirementText(number int) string {
	return fmt.Sprintf("### REQ-%d: Name %[1]d\n\nText %[1]d.\n", number)
}

// draft starts a change with one requirement.
func (t *team) draft(c checkout, id, capability string, number int) {
	c.run("spec", "specify", id, "--capability", capability, "--verify", "true")
	folder := filepath.Join(c.dir, changes, id)
	writeFile(t, folder+"/change.md", specHeader("change", "id: "+id, "size: medium", "verify: true"))
	writeFile(t, folder+"/requirements/"+capability+".md",
		specHeader("requirements", "capability: "+capability)+requirementText(number))
}

// ship takes a new change to the archive.
func (t *team) ship(c checkout, capability string, number int) {
	id := fmt.Sprint("change-", number)
	t.draft(c, id, capability, number)
	c.sh("id=" + id + `
		dotclaude spec specify $id
		dotclaude spec implement $id/P1
		echo work > $id && git add $id && git commit -qm work
		dotclaude spec verify $id/P1
		dotclaude spec review $id/P1 approve
		dotclaude spec merge $id/P1
		dotclaude spec accept $id
		dotclaude spec archive $id
		dotclaude commit`)
}

// meet takes in the origin's commits, resolves wherever git stops, and pushes.
func (t *team) meet(c checkout) {
	output := c.sh("how=" + []string{"merge", "rebase"}[t.random.IntN(2)] + `
		export GIT_EDITOR=true
		dotclaude commit
		git fetch -q
		git $how origin/main || {
			dotclaude resolve
			until git $how --continue; do dotclaude resolve | grep 'Merged and staged'; done
		}
		dotclaude sync
		test -z "$(git status --porcelain)"
		git push -q origin main`)
	for _, folder := range []string{"specs", "journal"} {
		t.seen[folder] += strings.Count(output, "Merged and staged .dotclaude/spec/"+folder)
	}
}
