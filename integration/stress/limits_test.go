package stress

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestInputPastALimitIsRefusedWithinAMemoryCap(t *testing.T) {
	s := newSite(t, t.TempDir())
	s.sh("dotclaude spec specify a --verify true")
	s.writeRequirements("a", "a", "### REQ-1: One\n\nText.\n")
	s.sh("dotclaude spec specify a && git add -A && git commit -qm spec")
	before := s.query("SELECT * FROM v_events")
	// Each file grows to 8 GiB without taking space.
	huge := func(pattern string) func() {
		return func() {
			file := strings.TrimSpace(s.sh("ls " + pattern))
			s.check(os.Truncate(s.path(file), 8<<30))
		}
	}
	tooManyBriefs := func() {
		for n := 2; n <= 5001; n++ {
			s.write(fmt.Sprintf("%sa/packages/P%d.md", changes, n), "")
		}
	}
	for _, test := range []struct {
		arrange       func()
		command, want string
	}{
		{huge(changes + "a/change.md"), "dotclaude spec specify a", "4 MiB"},
		{huge(changes + "a/packages/P1.md"), "dotclaude spec validate", "4 MiB"},
		{huge(".dotclaude/spec/journal/*"), "dotclaude spec implement P1", "1 MiB"},
		{huge(".dotclaude/spec/journal/*"), "dotclaude sync", "1 MiB"},
		{tooManyBriefs, "dotclaude spec plan a", "5,000 packages"},
		{func() {}, "dotclaude hook < /dev/zero", "64 MiB"},
		{func() {}, "dotclaude sql < /dev/zero", "1 MiB"},
	} {
		test.arrange()
		output := s.sh("ulimit -d 400000; " + test.command + " || echo exit $?")
		if !strings.Contains(output, test.want) || strings.Contains(output, "exit 2") {
			t.Errorf("%s: %.400s", test.command, output)
		}
		s.sh("git checkout -q . && git clean -fdq")
		after := s.query("SELECT * FROM v_events")
		if after != before {
			t.Errorf("%s changed the store", test.command)
		}
	}
}

func TestOnlyTheEndOfAFloodOfOutputIsKept(t *testing.T) {
	s := newSite(t, t.TempDir())
	s.sh("dotclaude spec specify a --verify 'yes | head -c 600000000; echo last'")
	s.writeRequirements("a", "a", "### REQ-1: One\n\nText.\n")
	s.sh(`dotclaude spec specify a
		dotclaude spec implement P1
		touch x
		git add x
		git commit -qm x
		ulimit -d 400000
		dotclaude spec verify P1`)
	got := s.query("SELECT length(output), trim(substr(output, -5), char(10)) FROM v_outputs")
	if got != "65536 last\n" {
		t.Errorf("kept %s", got)
	}
}
