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
	"testing"

	"dotclaude/migrations"
)

var release = flag.String("release", "", "write testdata/released/`NAME` with this build")

// released is what one release's project showed, beside its .dotclaude folder.
type released struct {
	// Migrations maps each file to its SHA-256.
	Migrations map[string]string           `json:"migrations"`
	Views      map[string][]map[string]any `json:"views"`
}

func migrationSum(name string) string {
	text, _ := migrations.Files.ReadFile(name) // a missing one gives another sum
	return fmt.Sprintf("%x", sha256.Sum256(text))
}

func (c checkout) rows(view string) (rows []map[string]any) {
	if err := json.Unmarshal([]byte(c.run("sql", "--json", "SELECT * FROM "+view)), &rows); err != nil {
		c.t.Fatal(err)
	}
	return rows
}

func TestWhatEachReleaseStoredOpensWhole(t *testing.T) {
	if *release != "" {
		record(t, filepath.Join("testdata", "released", *release))
	}
	dirs, _ := filepath.Glob("testdata/released/*")
	if len(dirs) == 0 {
		t.Fatal("found no release")
	}
	for _, dir := range dirs {
		var want released
		if err := json.Unmarshal([]byte(document(t, filepath.Join("integration", dir, "released.json"))), &want); err != nil {
			t.Fatal(err)
		}
		for name, sum := range want.Migrations {
			if migrationSum(name) != sum {
				t.Errorf("%s was released with %s, and must not be edited", name, dir)
			}
		}
		c := checkout{t: t, dir: t.TempDir(), env: isolated(t, t.TempDir())}
		if err := os.CopyFS(filepath.Join(c.dir, ".dotclaude"), os.DirFS(filepath.Join(dir, "dotclaude"))); err != nil {
			t.Fatal(err)
		}
		c.sh("git init -q -b main && git commit -q --allow-empty -m first")
		// A later release may add columns, but must keep each row and cell.
		compare := func(views ...string) {
			for _, view := range views {
				got := c.rows(view)
				if len(got) != len(want.Views[view]) || len(got) == 0 {
					t.Fatalf("%s: %s has %d rows, want %d", dir, view, len(got), len(want.Views[view]))
				}
				for i, row := range want.Views[view] {
					for column, cell := range row {
						if now, ok := got[i][column]; !ok || !reflect.DeepEqual(now, cell) {
							t.Errorf("%s: %s.%s is %v, want %v", dir, view, column, now, cell)
						}
					}
				}
			}
		}
		for view := range want.Views {
			compare(view)
		}
		c.sh("dotclaude doctor && dotclaude spec validate --strict && mv .dotclaude/store.db kept.db")
		compare("v_changes", "v_packages", "v_events")
		// The digests must still match the files, or this would be spec-changed.
		c.sh("rm .dotclaude/store.db* && mv kept.db .dotclaude/store.db && dotclaude spec implement second/P1 --note again")
	}
}

// record takes a project through each kind of thing that is stored, and saves it in dir.
func record(t *testing.T, dir string) {
	c := checkout{t: t, dir: t.TempDir(), env: isolated(t, t.TempDir())}
	c.sh(document(t, "integration/testdata/release.sh"))
	state := released{Migrations: map[string]string{}, Views: map[string][]map[string]any{}}
	files, _ := migrations.Files.ReadDir(".") // embedded
	for _, file := range files {
		state.Migrations[file.Name()] = migrationSum(file.Name())
	}
	for _, view := range migrations.Views() {
		state.Views[view.Name] = c.rows(view.Name)
	}
	// These follow the clock.
	for _, row := range state.Views["v_skills"] {
		for column, cell := range row {
			if _, number := cell.(float64); number && column != "uses" && column != "successes" && column != "failures" {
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
