package integration

import (
	"encoding/csv"
	"flag"
	"fmt"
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
	made  int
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
			dir := t.TempDir()
			top := checkout{t: t, dir: dir, env: isolated(t, t.TempDir())}
			top.sh(`git init -q -b main first && git -C first commit -q --allow-empty -m first && git clone -q --bare first origin
				for name in a b c; do git clone -q origin $name; done`)
			team := &team{T: t, random: rand.New(rand.NewPCG(uint64(seed), 0)), events: map[string]bool{}, moved: map[string]string{}, seen: seen}
			for _, name := range []string{"a", "b", "c"} {
				team.clones = append(team.clones, checkout{t: t, dir: filepath.Join(dir, name), env: top.env})
			}
			for range 160 {
				team.step(team.clones[team.random.IntN(3)])
			}
			for _, c := range slices.Concat(team.clones, team.clones) {
				team.push(c)
				team.sync(c)
			}
			top.sh("git clone -q origin fresh")
			fresh := checkout{t: t, dir: filepath.Join(dir, "fresh"), env: top.env}
			for _, query := range []string{
				"SELECT * FROM v_changes", "SELECT * FROM v_packages", "SELECT * FROM v_events ORDER BY id",
				"SELECT id, change_id, capability, name FROM v_requirements WHERE change_id IS NOT NULL ORDER BY 2, 1",
			} {
				want := fresh.run("sql", "--csv", query)
				for _, c := range team.clones {
					if got := c.run("sql", "--csv", query); got != want {
						t.Fatalf("%s has\n%s\nand a fresh clone\n%s", c.dir, got, want)
					}
				}
			}
			for _, row := range rows(fresh, "SELECT id, proven FROM v_events") {
				if delete(team.events, row[0]); row[1] != "1" {
					t.Errorf("the event %s is unproven", row[0])
				}
			}
			if len(team.events) > 0 {
				t.Errorf("lost events: %v", team.events)
			}
		})
	}
	t.Log(seen)
	for _, what := range strings.Fields("fork merge archive renumber rename") {
		if seen[what] == 0 {
			t.Errorf("no seed led to a %s", what)
		}
	}
}

func rows(c checkout, query string) [][]string {
	c.t.Helper()
	all, err := csv.NewReader(strings.NewReader(c.run("sql", "--csv", query))).ReadAll()
	if err != nil {
		c.t.Fatal(err)
	}
	return all[1:]
}

func (t *team) step(c checkout) {
	switch n := t.random.IntN(100); {
	case n < 14:
		t.push(c)
	case n < 22:
		t.pull(c)
	case n < 34:
		t.sync(c)
	default:
		t.move(c)
		for _, row := range rows(c, "SELECT id FROM v_events") {
			t.events[row[0]] = true
		}
	}
}

// pull settles a conflict in the Markdown for this clone's side, as a person would for one or the other.
func (t *team) pull(c checkout) {
	c.sh("git add -A && git commit -q --allow-empty -m save && git pull -q --no-rebase --no-edit -X ours origin main")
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

func (t *team) move(c checkout) {
	open := rows(c, `SELECT c.id, c.state, coalesce(p.state, '') FROM v_changes c LEFT JOIN v_packages p ON p.change_id = c.id
		WHERE c.state NOT IN ('archived', 'canceled')`)
	if len(open) == 0 || (len(open) < 3 && t.random.IntN(8) == 0) {
		t.begin(c)
		return
	}
	row := open[t.random.IntN(len(open))]
	id, pkg := row[0], row[0]+"/P1"
	first := strings.TrimSuffix(id, "-renamed")
	switch n := t.random.IntN(100); {
	case n < 4:
		t.try(c, "block", pkg, "--note", "waits")
	case n < 6:
		t.try(c, "drop", id, "--reason", "not needed")
	case n < 11:
		t.try(c, "review", pkg, "reject", "--finding", "wrong", "--decision", "fix-code")
	case n < 18:
		t.try(c, "renumber", id)
	case n < 22 && t.moved[first] == "":
		if t.try(c, "rename", id, id+"-renamed") {
			t.moved[first] = id + "-renamed"
		}
	case row[1] == "draft":
		_ = t.try(c, "specify", id) || t.try(c, "renumber", id)
	case row[1] == "accepted":
		if (t.moved[first] == "" || t.moved[first] == id) && (t.try(c, "archive", id) || !t.try(c, "renumber", id)) {
			t.moved[first] = id
		}
	case row[2] == "doing":
		t.made++
		c.sh(fmt.Sprintf("echo work >work-%d && git add -A && git commit -q -m work", t.made))
		_ = t.try(c, "verify", pkg) || t.try(c, "specify", id)
	case row[2] == "verified":
		_ = t.try(c, "review", pkg, "approve") || t.try(c, "verify", pkg)
	case row[2] == "approved":
		_ = t.try(c, "merge", pkg) || t.try(c, "verify", pkg)
	case row[2] == "done":
		t.try(c, "accept", id)
	default:
		t.try(c, "implement", pkg, "--note", "go")
	}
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
