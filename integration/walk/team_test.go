package walk

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"
)

// team is one walk: the clones of one origin, and what the walk knows of their history.
type team struct {
	t      *testing.T
	random *rand.Rand
	root   string
	clones []*clone
	oracle *oracle
	seen   *tally
	// transcript has each command that changes something, with its output, and each edit.
	transcript strings.Builder
	// usualLine has, for a file of requirements, the line that its edits mostly change.
	usualLine map[string]int
	// made counts names and wordings, so that each is new.
	made int
}

// newTeam makes an origin whose living specs have one requirement, and two or three clones of it.
func newTeam(t *testing.T, seed uint64, seen *tally) *team {
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	w := &team{
		t: t, random: rand.New(rand.NewPCG(seed, 0)), root: root,
		oracle: newOracle(), seen: seen, usualLine: map[string]int{},
	}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("the transcript of seed %d:\n%s", seed, strings.ReplaceAll(w.transcript.String(), root, "$WORK"))
		}
	})
	first := w.at("first")
	first.write(".gitignore", "/.claude/\n")
	first.write(sharedFile, "first\n")
	first.write(specsDir+"/core.md", frontMatter("spec", "capability: core")+"# core\n"+w.newRequirement(1))
	// In some teams nobody holds the file that several packages edit, and an approval must be another person's.
	if seed%3 == 0 {
		first.write(configFile, "review: independent\nshared:\n  "+sharedFile+":\n")
	}
	first.sh(`git init -q -b main && git add -A && git commit -q -m first
		git clone -q --bare . ../origin
		git init -q ../rebuilt`)
	for _, name := range []string{"a", "b", "c"}[:2+w.random.IntN(2)] {
		w.clones = append(w.clones, w.cloneOrigin(name))
	}
	return w
}

// at returns the checkout with the name.
func (w *team) at(name string) *clone {
	return &clone{team: w, name: name, dir: filepath.Join(w.root, name)}
}

func (w *team) cloneOrigin(name string) *clone {
	w.at(".").sh("git clone -q origin " + name)
	return w.at(name)
}

func (w *team) logf(format string, args ...any) { fmt.Fprintf(&w.transcript, format+"\n", args...) }

// chance is true in that many cases out of 100.
func (w *team) chance(percent int) bool { return w.random.IntN(100) < percent }

// unique returns the prefix with a number that no other call gives.
func (w *team) unique(prefix string) string {
	w.made++
	return fmt.Sprint(prefix, w.made)
}

func pick[T any](w *team, among []T) T { return among[w.random.IntN(len(among))] }

// pull commits all that the main checkout has, and merges the origin. It settles each conflict for one side, as a
// person would.
func (c *clone) pull() {
	c.sh(`git add -A && git commit -q --allow-empty -m save
		git fetch -q origin
		git merge -q --no-edit -X ` + pick(c.team, []string{"ours", "theirs"}) + ` origin/main >/dev/null ||
			{ git add -A && git commit -q --no-edit; }`)
	c.unsynced = true
}

// commitRecords commits .dotclaude/, which must take all of that and nothing else.
func (c *clone) commitRecords() {
	others := []string{"status", "--porcelain", "--", ".", ":!.dotclaude"}
	before := c.git(others...)
	if c.move("dotclaude commit").exit != 0 {
		return
	}
	if left := c.git("status", "--porcelain", "--", ".dotclaude"); left != "" || c.git(others...) != before {
		c.fatalf("commit left %q, and turned %q into %q", left, before, c.git(others...))
	}
	c.seen.add("committed records")
}

func (c *clone) push() {
	c.pull()
	c.sh("git push -q origin main")
}

// sync first resolves the conflicts that a rebase has left in any change, since those would have it refused.
func (c *clone) sync() {
	c.resolveMarkers()
	c.mustMove("dotclaude sync")
}

// exchange gives every clone all that any of them has.
func (w *team) exchange() {
	for _, c := range w.clones {
		c.resolveMarkers()
		c.push()
	}
	for _, c := range w.clones {
		c.sh("git pull -q --ff-only origin main")
		c.sync()
	}
}
