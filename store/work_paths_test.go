package store

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"github.com/pressly/goose/v3"

	"dotclaude/internal/sys/lists"
	"dotclaude/migrations"
)

const oddPath = "a\"b\\c\t<é>\u2028.go"

// importWork imports packages that concern paths in each of the ways.
func importWork(t *testing.T, s *Store) {
	t.Helper()
	works := []struct {
		owns   []string
		detail Detail
	}{
		{owns: []string{"cafe\u0301/"}},
		{owns: []string{"src/"}, detail: Detail{Edits: []Edit{{Path: "main.go"}, {Path: oddPath}}}},
		{owns: []string{"other"}, detail: Detail{Generated: []string{"made.go"}, Merged: "abc1234"}},
		{},
		{detail: Detail{After: "P5-1", OtherEdits: []Edit{{Path: "listed.go"}}}},
		{owns: []string{"many"}, detail: Detail{After: "P6-1", EditsDigest: "digest"}},
	}
	var events []Event
	for i, work := range works {
		id := fmt.Sprint("P", i+1)
		brief := Detail{Brief: &Brief{Owns: work.owns}}
		events = append(events,
			Event{ID: id + "-1", Package: id, Seq: 1, State: string(StatePlanned), Detail: brief},
			Event{ID: id + "-2", Package: id, Seq: 2, State: string(StateDone), Detail: work.detail})
	}
	importEvents(t, s, events...)
}

// checkConcerned asks for each way. always has the packages that the store returns for every path.
func checkConcerned(t *testing.T, s *Store, always ...string) {
	t.Helper()
	for _, c := range []struct{ files, merges, want []string }{
		{files: []string{"unknown.go", "src2/a.go"}, merges: []string{"abd12345"}},
		{files: []string{"café/menu.go"}, want: []string{"P1"}},
		{files: []string{"src/deep/a.go"}, want: []string{"P2"}},
		{files: []string{"made.go", "main.go"}, want: []string{"P2", "P3"}},
		{files: []string{oddPath}, want: []string{"P2"}},
		{files: []string{"listed.go"}, want: []string{"P5"}},
		{files: []string{"many/one.go"}, want: []string{"P6"}},
		{merges: []string{"ffff", "abc1234567", "0000"}, want: []string{"P3"}},
	} {
		packages, err := s.PackagesConcerning(t.Context(), c.files, c.merges)
		must(t, err)
		want := slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.want, always))))
		if got := lists.Map(packages, func(p Package) string { return p.ID }); !slices.Equal(got, want) {
			t.Errorf("for %q and %q: got %v, want %v", c.files, c.merges, got, want)
		}
	}
}

func TestPackagesConcerningFindsEachWayToAFile(t *testing.T) {
	s := memory(t)
	importWork(t, s)
	checkConcerned(t, s, "P4")
}

func TestPackagesConcerningFindsWorkFromBeforeAnUpgrade(t *testing.T) {
	s := newStore(filepath.Join(t.TempDir(), "store.db"), "mode=rwc", Options{})
	defer s.Close()
	provider, err := goose.NewProvider(goose.DialectSQLite3, s.pool, migrations.Files)
	must(t, err)
	s.schema = workPathsSchema - 1
	_, err = provider.UpTo(t.Context(), s.schema)
	must(t, err)
	importWork(t, s)
	checkConcerned(t, s, "P1", "P2", "P3", "P4", "P5", "P6")

	must(t, s.upgrade(t.Context()))
	s.schema = latestVersion()
	checkConcerned(t, s, "P1", "P4")
}
