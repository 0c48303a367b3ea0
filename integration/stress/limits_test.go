package stress

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

func TestInputPastALimitIsRefusedWithinAMemoryCap(t *testing.T) {
	t.Parallel()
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
	cases := []struct {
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
	}
	for _, test := range cases {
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
	t.Logf("%d commands met such input", len(cases))
}

// Each input lies in wait for the command that reads it, in a project with proof and a team.
func TestInputOfProofOrATeamPastALimitIsRefusedWithinAMemoryCap(t *testing.T) {
	t.Parallel()
	s := teamSite(t, "")
	s.addTests("team: origin\n" + strictConfig)
	s.draft("known", "feature", 1, "known")
	s.plan("known")
	s.deliver("known")
	s.draft("a", "adopt", 2, "old")
	s.plan("a")
	s.sh("dotclaude spec implement a/P1 && dotclaude commit && git tag start")
	const (
		huge     = "dd if=/dev/null bs=1 seek=8589934592 2>/dev/null of="
		living   = ".dotclaude/spec/proofs/known.yaml"
		bindings = changes + "a/proofs.yaml"
	)
	runner := func(script string) string { return "echo '" + script + "' >run-tests && git commit -qam runner" }
	hugeReport := runner(huge + "$DOTCLAUDE_REPORTS/all.xml")
	hugeStdout := runner("head -c 270000000 /dev/zero")
	ledger := func(script string) string {
		return `cd ../origin
			blob=$({ ` + script + `; } | git hash-object -w --stdin)
			tree=$(printf '100644 blob %s\tteam.json\n' $blob | git mktree)
			git update-ref refs/dotclaude/team $(git commit-tree -m Large $tree)`
	}
	hugeLedger := ledger("head -c 20000000 /dev/zero") // git must fetch it within 8 seconds
	const claim = `{"origin":"o","change":"o","package":"P%g","state":"doing","event":"e"},`
	manyClaims := ledger(`echo '{"format":1,"claims":['; seq -f '` + claim + `' 2001; echo '{}]}'`)
	cases := []struct{ arrange, command, want string }{
		{huge + bindings, "spec verify a/P1", "4 MiB"},
		{huge + bindings, "spec validate", "4 MiB"},
		{huge + living, "spec check", "4 MiB"},
		{huge + living, "spec verify a/P1", "4 MiB"},
		{huge + living, "spec reopen known --reason x", "4 MiB"},
		{huge + ".dotclaude/config.yaml", "init --detect", "1 MiB"},
		{huge + ".dotclaude/config.yaml", "spec check", "1 MiB"},
		{hugeReport, "spec check", "256 MiB"},
		{hugeReport, "init --detect", "256 MiB"},
		{hugeReport, "spec verify a/P1 --dry-run", "256 MiB"},
		{hugeStdout, "spec check", "256 MiB"},
		{hugeLedger, "sync", "4 MiB"},
		{"", "spec specify b", "4 MiB"},
		{"", "team release a/P1 --note x", "4 MiB"},
		{manyClaims, "spec reopen known/P1 --reason x", "2000 claims"},
	}
	before := s.query("SELECT * FROM v_events")
	for _, test := range cases {
		s.sh(test.arrange)
		output := s.sh("ulimit -d 400000; dotclaude " + test.command + " || echo exit $?")
		if !strings.Contains(output, test.want) || !strings.HasSuffix(output, "exit 1\n") {
			t.Errorf("%s, after %s: %.600q", test.command, test.arrange, output)
		}
		s.sh("git reset -q --hard start && git clean -fdq")
		if after := s.query("SELECT * FROM v_events"); after != before {
			t.Fatalf("%s changed the store", test.command)
		}
	}
	t.Logf("%d commands met such input", len(cases))
}

func TestOnlyTheEndOfAFloodOfOutputIsKept(t *testing.T) {
	t.Parallel()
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
