package validate

import (
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
	"time"

	"dotclaude/integration/fixture"
	"dotclaude/internal/project"
	"dotclaude/internal/spec/history"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// sh runs a script in the project's spec folder. `edit` is sed in place, and `draft` writes a change with a number.
func sh(t *testing.T, p *project.Project, script string) {
	t.Helper()
	const prelude = `edit() { sed "$1" "$2" >"$HOME/edited"; cat "$HOME/edited" >"$2"; }
		draft() { mkdir -p changes/$1; sed "s/change-1/$1/" changes/archive/*-change-1/change.md >changes/$1/change.md
			printf '\n### REQ-%s: New\n\nIt MUST work.\n' $2 >>changes/$1/change.md; }
		commit() { git add -A ..
			git -c maintenance.auto=false -c user.name=t -c user.email=t@example.com commit -qm Work; }
		`
	cmd := exec.Command("sh", "-ec", prelude+script)
	cmd.Dir = p.Path(project.SpecDir)
	if output, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
}

// newProject has the archived changes 1 to 4 and 6, and the open change 5. The nth has the numbers 10n-9 to 10n.
func newProject(t *testing.T) *project.Project {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	dir := t.TempDir()
	must(t, fixture.Write(dir, 6))
	p, err := project.Find(dir, func(string) string { return "" }, time.Now)
	must(t, err)
	return p
}

func TestNarrowCheckFindsWhatTheFullOneDoes(t *testing.T) {
	const proofs = `mkdir proofs; printf 'REQ-1:\n  - TestOne\n' >proofs/change-1.yaml`
	const renamed = `mv changes/change-5 changes/later; edit s/change-5/later/ changes/later/change.md
		edit 's/"name":"change-5"/"name":"later"/' journal/change-5-*`
	for _, c := range []struct {
		name, base, branch string
		// quiet says that nothing is found, and full that the check cannot be narrowed.
		quiet, full bool
	}{
		{name: "nothing", quiet: true},
		{name: "old faults", base: `edit s/MUST/MAY/ specs/change-1.md; echo x >>specs/change-2.md`, quiet: true},
		{name: "new change", branch: `draft new 900`},
		{name: "number of an archive", branch: `draft new 011`},
		{name: "number of an open change", branch: `draft new 41`},
		{name: "number only in a journal", base: `rm -r changes/change-5`, branch: `draft new 41`},
		{name: "name of an archive", branch: `draft Change-1 900`},
		{name: "living text", branch: `edit s/MUST/MAY/ specs/change-2.md`},
		{name: "living spec gone", branch: `rm specs/change-2.md`},
		{name: "living takes an open number", branch: `printf '\n### REQ-41: A\n\nIt MUST.\n' >>specs/change-2.md`},
		{name: "living number twice", branch: `printf '\n### REQ-1: A\n\nIt MUST.\n' >>specs/change-2.md`},
		{name: "capability in another case",
			branch: `sed '/^###/,$d;s/change-1/Change-5/' specs/change-1.md >specs/Change-5.md`},
		{name: "archive gone", branch: `rm -r journal/change-3-* changes/archive/*-change-3`},
		{name: "folder gone", branch: `rm -r changes/change-5`},
		{name: "renamed folder gone", base: renamed, branch: `rm -r changes/later`},
		{name: "renamed brief", base: renamed, branch: `edit s/REQ-45/REQ-46/ changes/later/packages/P5.md`},
		{name: "journal skips a gate", branch: `edit '/"state":"approved"/d' journal/change-3-*`},
		{name: "journal under another name",
			branch: `sed '2!d;s/"name":"change-3"/"note":""/' journal/change-3-* >~/first
			echo '{"id":"x","package":"P99","state":"planned"}' | cat ~/first - >journal/other-1.jsonl`},
		{name: "broken line", branch: `for j in journal/change-3-*; do echo '{"state":1}' >>$j; done`, full: true},
		{name: "hidden from git", branch: `git update-index --assume-unchanged specs/change-2.md
			edit s/MUST/MAY/ specs/change-2.md`},
		{name: "only a mode", branch: `chmod +x changes/change-5/change.md`},
		{name: "folder for a file", branch: `mkdir changes/change-5/design.md`},
		{name: "bad folder name", branch: `mkdir 'changes/no id'`},
		{name: "old bad folder name", base: `mkdir 'changes/no id'; echo x >'changes/no id/x'
			echo '{"id":"x","state":"draft"}' >'journal/no id-1.jsonl'`, quiet: true},
		{name: "text that only another change has", branch: `edit s/MUST/MAY/ changes/change-5/requirements/*`,
			base: `cp -R changes/change-5 changes/twin; edit 's/REQ-/REQ-9/' changes/twin/requirements/*
				rm -r changes/twin/packages
				sed '4,$d;s/"id":"/&t/;s/"name":"change-5"/"name":"twin"/;s/"number":/&9/g' \
					journal/change-5-* >journal/twin-1.jsonl`},
		{name: "test taken out", base: proofs, branch: `rm proofs/change-1.yaml`},
		{name: "bound requirement gone", base: proofs, branch: `rm specs/change-1.md`},
		{name: "proof of a draft that is gone", branch: `rm -r changes/new`,
			base: `draft new 900; printf 'REQ-900:\n  - TestOne\n' >changes/change-5/proofs.yaml`},
		{name: "conflict", branch: `printf '<<<<<<< a\n=======\n>>>>>>> b\n' >>specs/change-2.md`, full: true},
		{name: "config", branch: `echo 'unknown: 1' >../config.yaml`, full: true},
		{name: "symlink", branch: `ln -s change-1.md specs/link.md`, full: true},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := newProject(t)
			sh(t, p, c.base+"\ncommit\n"+c.branch)
			repository := git.In(p.Main)
			base, err := repository.Commit(t.Context(), "HEAD")
			must(t, err)
			edits, err := repository.EditsIn(t.Context(), base, project.ChangesDir)
			must(t, err)
			both := comparison{project: p, base: base, edits: edits}
			full, err := both.run(t.Context(), false)
			must(t, err)
			want := reported(full)
			if (len(want) == 0) != c.quiet {
				t.Errorf("the full check found %v", want)
			}
			found, err := examineSince(t.Context(), p, base, nil)
			must(t, err)
			if got := reported(found); !slices.Equal(got, want) {
				t.Errorf("got %v\nwant %v", got, want)
			}
			narrowed, err := both.run(t.Context(), true)
			if (err != nil) != c.full {
				t.Fatalf("the narrow check ended with %v", err)
			}
			message := func(r store.Refusal) string { return r.Message }
			got := lists.Map(reported(narrowed), message)
			if !c.full && !slices.Equal(got, lists.Map(want, message)) {
				t.Errorf("the narrow check found %v\nwant %v", got, want)
			}
		})
	}
}

func reported(found strictFindings) []store.Refusal {
	all := lists.Map(found.problems, func(f finding) store.Refusal { return f.Refusal })
	all = append(byPlace(all), found.warnings...)
	for _, value := range Requirable() {
		all = append(all, found.shortfalls[value]...)
	}
	return all
}

func TestNarrowCheckLeavesOutUnrelatedChanges(t *testing.T) {
	p := newProject(t)
	sh(t, p, "commit; draft new 11")
	_, now, err := narrow(t.Context(), p.Main, "HEAD", t.TempDir(), nil)
	must(t, err)
	tree := history.Scan(p.Main).Among(now.names)
	ids := lists.Map(slices.Collect(tree.Changes()), func(s *history.Source) string { return s.ID })
	if want := []string{"change-2", "new"}; !slices.Equal(ids, want) {
		t.Errorf("got %v, want %v", ids, want)
	}
}

func TestLargeProjectsGetTheSameResult(t *testing.T) {
	p := newProject(t)
	sh(t, p, `draft new 11; edit '/"state":"approved"/d' journal/change-3-*`)
	want, err := Run(t.Context(), p, Request{})
	must(t, err)
	if len(want.Problems) == 0 || len(want.Warnings) == 0 {
		t.Fatalf("too little was found: %v", want)
	}
	// A journal that cannot be found has no events, and still makes the project large.
	tree := history.Scan(p.Main)
	tree.Journals = append(tree.Journals, slices.Repeat([]string{"absent-1.jsonl"}, largeProject)...)
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	must(t, withWorkspace(t.Context(), p, tree, func(w *workspace.Workspace) error {
		if files, _ := filepath.Glob(scratch + "/*/store.db*"); len(files) == 0 {
			t.Error("the store is in no file")
		}
		v := newValidation(w, specfile.ReadLiving(p.Main))
		v.forgetful = true
		must(t, v.check(t.Context(), tree, ""))
		if !reflect.DeepEqual(v.Result, want) {
			t.Errorf("got %v\nwant %v", v.Result, want)
		}
		return nil
	}))
	if left, _ := os.ReadDir(scratch); len(left) > 0 {
		t.Errorf("%v is left", left)
	}
}
