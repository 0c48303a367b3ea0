package integration

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"dotclaude/migrations"
)

var release = flag.String("release", "", "write testdata/released/`NAME` with this build")

// released is what one release's project showed, beside its .dotclaude folder.
type released struct {
	// Migrations maps each file to its SHA-256.
	Migrations map[string]string           `json:"migrations"`
	Views      map[string][]map[string]any `json:"views"`
	// Ledger is the file in the ref on its team's remote. The first release had none.
	Ledger string `json:"ledger"`
}

func migrationSum(name string) string {
	text, _ := migrations.Files.ReadFile(name) // a missing one gives another sum
	return fmt.Sprintf("%x", sha256.Sum256(text))
}

func (c checkout) rows(view string) []map[string]any {
	output := c.run("sql", "--json", "SELECT * FROM "+view)
	var rows []map[string]any
	if err := json.Unmarshal([]byte(output), &rows); err != nil {
		c.t.Fatal(err)
	}
	return rows
}

func TestWhatEachReleaseStoredOpensWhole(t *testing.T) {
	if *release != "" {
		record(t, filepath.Join("testdata", "released", *release))
	}
	dirs, err := filepath.Glob("testdata/released/*")
	if err != nil || len(dirs) == 0 {
		t.Fatalf("found no release (%v)", err)
	}
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) { openReleasedProject(t, dir) })
	}
}

func openReleasedProject(t *testing.T, dir string) {
	var want released
	text := document(t, filepath.Join("integration", dir, "released.json"))
	if err := json.Unmarshal([]byte(text), &want); err != nil {
		t.Fatal(err)
	}
	for name, sum := range want.Migrations {
		if migrationSum(name) != sum {
			t.Errorf("%s was released, and must not be edited", name)
		}
	}

	c := checkout{t: t, dir: t.TempDir(), env: isolated(t, t.TempDir())}
	if err := os.CopyFS(filepath.Join(c.dir, ".dotclaude"), os.DirFS(filepath.Join(dir, "dotclaude"))); err != nil {
		t.Fatal(err)
	}
	c.sh("git init -q -b main && git commit -q --allow-empty -m first")
	if want.Ledger != "" {
		c.addTeamRemote(want.Ledger)
	}
	for view, rows := range want.Views {
		c.checkView(view, rows)
	}
	c.sh("dotclaude doctor && dotclaude spec validate --strict")

	// Without the store, the journals must give the same history.
	c.sh("mv .dotclaude/store.db kept.db")
	for _, view := range []string{"v_changes", "v_packages", "v_events", "v_proofs"} {
		if rows, released := want.Views[view]; released {
			c.checkView(view, rows)
		}
	}
	// And the remote must give the same claims.
	if want.Ledger != "" {
		c.sh("dotclaude sync")
		for _, row := range want.Views["v_claims"] {
			delete(row, "fetched_at")
			delete(row, "mine") // this is another clone
		}
		c.checkView("v_claims", want.Views["v_claims"])
	}

	// The digests must still match the files, or this would be spec-changed.
	c.sh("rm .dotclaude/store.db* && mv kept.db .dotclaude/store.db && dotclaude spec implement second/P1 --note again")
}

func (c checkout) addTeamRemote(ledger string) {
	if err := os.WriteFile(filepath.Join(c.dir, ".git", "team.json"), []byte(ledger), 0o666); err != nil {
		c.t.Fatal(err)
	}
	c.sh(`git init -q --bare .git/remote && git remote add origin "$PWD/.git/remote"
		tree=$(printf '100644 blob %s\tteam.json\n' "$(git hash-object -w .git/team.json)" | git mktree)
		git push -q origin "$(git commit-tree -m Ledger "$tree"):refs/dotclaude/team"`)
}

// checkView wants each row and cell of a released view. A later release may add columns.
func (c checkout) checkView(view string, want []map[string]any) {
	got := c.rows(view)
	if len(got) != len(want) || len(got) == 0 {
		c.t.Fatalf("%s has %d rows, want %d", view, len(got), len(want))
	}
	for i, row := range want {
		for column, wantCell := range row {
			cell, ok := got[i][column]
			if !ok || !reflect.DeepEqual(cell, wantCell) {
				c.t.Errorf("%s.%s is %v, want %v", view, column, cell, wantCell)
			}
		}
	}
}

// record takes a project through each kind of thing that is stored, and saves it in dir.
func record(t *testing.T, dir string) {
	c := checkout{t: t, dir: t.TempDir(), env: isolated(t, t.TempDir())}
	c.sh(document(t, "integration/testdata/release.sh"))
	state := released{Migrations: map[string]string{}, Views: map[string][]map[string]any{}}
	state.Ledger = c.sh("git -C .git/remote show refs/dotclaude/team:team.json")
	files, err := migrations.Files.ReadDir(".")
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		state.Migrations[file.Name()] = migrationSum(file.Name())
	}
	for _, view := range migrations.Views() {
		state.Views[view.Name] = c.rows(view.Name)
	}
	// A skill's scores follow the clock, so of its numbers only the counts are kept.
	counts := []string{"loads", "successes", "failures"}
	for _, row := range state.Views["v_skills"] {
		for column, cell := range row {
			_, isNumber := cell.(float64)
			if isNumber && !slices.Contains(counts, column) {
				delete(row, column)
			}
		}
	}
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetIndent("", " ")
	if err := encoder.Encode(state); err != nil {
		t.Fatal(err)
	}
	c.sh("dotclaude backup copy.db && rm .dotclaude/store.db* .dotclaude/.git* && mv copy.db .dotclaude/store.db")
	if err := os.CopyFS(filepath.Join(dir, "dotclaude"), os.DirFS(filepath.Join(c.dir, ".dotclaude"))); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(filepath.Join(dir, "released.json"), text.Bytes(), 0o666); err != nil {
		t.Fatal(err)
	}
}
