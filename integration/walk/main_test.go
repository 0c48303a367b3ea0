// Package walk takes a team through seeded random histories, with the real commands and real git. It checks that:
//
//   - each step of `status --json` is accepted as printed, unless its kind says that something comes first
//     (steps_test.go);
//   - doing what the steps say takes a change to the archive (progress_test.go);
//   - clones agree with each other, and a store with one rebuilt from its journals (agreement_test.go);
//   - only a wording and a commit that were verified, reviewed and merged are delivered (oracle_test.go);
//   - after any such history, proof, independent review, claims and a revert work across the clones (proof_test.go).
//
// A seed fixes the choices. Event ids, which settle a tie between two clones, stay random, so a failure may need
// several runs of its seed: go test ./integration/walk -seed 17 -seeds 1 -count 5
package walk

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"dotclaude/internal/cli"
	"dotclaude/internal/view/steps"
)

const (
	defaultSeeds = 4
	spareSeeds   = 8
)

var (
	firstSeed = flag.Uint64("seed", 1, "the first seed")
	seeds     = flag.Uint64("seeds", defaultSeeds, "how many seeds to walk")
	length    = flag.Int("actions", 36, "how many random actions each walk takes")
)

// TestMain puts dotclaude on the PATH as a copy of the test binary, so the race detector covers it.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"dotclaude": func() { os.Exit(cli.Main()) }})
}

func TestRandomHistories(t *testing.T) {
	isolate(t)
	defer debug.SetGCPercent(debug.SetGCPercent(800))
	seen := &tally{counts: map[string]int{}}
	defer t.Logf("%d seeds of %d actions led to:%v", *seeds, *length, seen)
	next := *firstSeed + *seeds
	walkSeeds(t, *firstSeed, next, seen)
	if *seeds < defaultSeeds {
		return
	}
	// A tie that falls the other way changes the rest of a walk, so a few seeds can miss a situation by chance.
	for spare := spareSeeds; spare > 0 && !t.Failed() && len(seen.missing()) > 0; spare -= 2 {
		walkSeeds(t, next, next+2, seen)
		next += 2
	}
	if missing := seen.missing(); len(missing) > 0 && !t.Failed() {
		t.Errorf("no seed led to these: %q", missing)
	}
}

func walkSeeds(t *testing.T, first, end uint64, seen *tally) {
	t.Run("seed", func(t *testing.T) {
		for seed := first; seed < end; seed++ {
			t.Run(fmt.Sprint(seed), func(t *testing.T) {
				t.Parallel()
				team := newTeam(t, seed, seen)
				team.start(seed%2 == 0)
				for range *length {
					pick(team, team.clones).act()
				}
				last := team.finish()
				// That takes a while, and chance has less of a part in it.
				if seed%2 == 1 {
					team.proveAsATeam(last)
				}
			})
		}
	})
}

// situations lists what the seeds must lead to between them, or else the test would prove less than it says.
func situations() []string {
	all := []string{
		"fork of a package", "verify in the main checkout", "verify in a worktree", "failed verify", "merge conflict",
		"approval", "rejection", "block", "drop", "renumber", "clean rebase", "refused gate",
		"wait for a dep", "wait for an agent", "agent with a commit", "agent without a commit",
		"moved commit", "uncommitted edit", "removed worktree", "reworded requirement", "edited brief",
		"delivered wording", "archived wording", "archive in every clone", "reopened archive",
		"grant", "committed records", "proven change", "reverted change", "resolved proofs",
	}
	for _, kind := range steps.Kinds() {
		all = append(all, "step "+string(kind))
	}
	return all
}

// isolate keeps the user's settings from the commands, both those in this process and those that it starts.
func isolate(t *testing.T) {
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if strings.HasPrefix(name, "GIT_") || strings.Contains(name, "CLAUDE") {
			t.Setenv(name, "") // restores it after the test
			os.Unsetenv(name)
		}
	}
	home := t.TempDir()
	const gitConfig = `[user]
		name = Test
		email = test@example.com
		[maintenance]
		auto = false
		[merge]
		directoryRenames = true
	`
	if err := os.WriteFile(home+"/.gitconfig", []byte(gitConfig), 0o666); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", home+"/.config")
	t.Setenv("CLAUDE_CONFIG_DIR", home+"/.claude")
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("GORACE", "atexit_sleep_ms=0")
}

// tally counts the situations that the walks came to.
type tally struct {
	mutex  sync.Mutex
	counts map[string]int
}

func (t *tally) add(situation string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.counts[situation]++
}

func (t *tally) missing() []string {
	return slices.DeleteFunc(situations(), func(situation string) bool { return t.counts[situation] > 0 })
}

func (t *tally) String() string {
	var text strings.Builder
	for _, situation := range slices.Sorted(maps.Keys(t.counts)) {
		fmt.Fprintf(&text, "\n%6d %s", t.counts[situation], situation)
	}
	return text.String()
}
