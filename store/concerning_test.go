package store

import (
	"slices"
	"testing"

	"dotclaude/internal/sys/lists"
)

func TestPackagesConcerningFindsEachWayToAPath(t *testing.T) {
	const odd = "a\"b\\c\t<é>\u2028.go"
	histories := []struct {
		owns   []string
		detail Detail
	}{
		{owns: []string{"cafe\u0301/"}},
		{owns: []string{"other"}, detail: Detail{Edits: []Edit{{Path: "main.go"}, {Path: odd}, {Path: "日本"}}}},
		{owns: []string{"other"}, detail: Detail{Generated: []string{"made.go"}, Merged: "abc1234"}},
		{},
	}
	var events []Event
	for i, h := range histories {
		id := "P" + string(rune('1'+i))
		brief := Detail{Brief: &Brief{Owns: h.owns}}
		events = append(events,
			Event{ID: id + "-1", Package: id, Seq: 1, State: string(StatePlanned), Detail: brief},
			Event{ID: id + "-2", Package: id, Seq: 2, State: string(StateDone), Detail: h.detail})
	}
	s := memory(t)
	importEvents(t, s, events...)
	for _, c := range []struct{ paths, merges, want []string }{
		{paths: []string{"unknown.go"}, merges: []string{"abd12345"}, want: []string{"P4"}},
		{paths: []string{"café/menu.go"}, want: []string{"P1", "P4"}},
		{paths: []string{"made.go", "main.go"}, want: []string{"P2", "P3", "P4"}},
		{paths: []string{odd}, want: []string{"P2", "P3", "P4"}},
		{paths: []string{"日本"}, want: []string{"P1", "P2", "P3", "P4"}},
		{merges: []string{"fff", "abc1234567", "000"}, want: []string{"P3", "P4"}},
	} {
		packages, err := s.PackagesConcerning(t.Context(), c.paths, c.merges)
		must(t, err)
		if got := lists.Map(packages, func(p Package) string { return p.ID }); !slices.Equal(got, c.want) {
			t.Errorf("for %q and %q: got %v, want %v", c.paths, c.merges, got, c.want)
		}
	}
}
