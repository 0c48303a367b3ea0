package specsync

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"dotclaude/integration/fixture"
	"dotclaude/internal/project"
	"dotclaude/internal/spec/workspace"
	"dotclaude/store"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// changes is the size of a clone. Only the last is open.
const changes = 5

// clone is a project of the fixture, whose store is open only during a call.
type clone struct {
	*testing.T
	project *project.Project
}

func newClone(t *testing.T) clone {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	dir := t.TempDir()
	must(t, fixture.Write(dir, changes))
	p, err := project.Find(dir, func(string) string { return "" }, time.Now)
	must(t, err)
	return clone{t, p}
}

// sh runs a script in .dotclaude/. `edit` is sed in place, with the file's time put back.
func (c clone) sh(script string) {
	c.Helper()
	const prelude = `edit() { cp -p "$2" ~/old; sed "$1" ~/old >"$2"; touch -r ~/old "$2"; }
		commit() { git add spec
			git -c maintenance.auto=false -c user.name=t -c user.email=t@example.com commit -qm Work; }
		open=$(echo spec/journal/change-5-*)
		`
	cmd := exec.Command("sh", "-ec", prelude+script)
	cmd.Dir = c.project.Path(project.Dir)
	if output, err := cmd.CombinedOutput(); err != nil {
		c.Fatalf("%v: %s", err, output)
	}
}

func (c clone) with(use func(*workspace.Workspace)) {
	w, err := workspace.Open(c.Context(), c.project, workspace.Options{Write: true})
	must(c.T, err)
	defer w.Close()
	use(w)
}

func (c clone) sync() (result Result, err error) {
	c.with(func(w *workspace.Workspace) { result, err = Sync(c.Context(), w, false) })
	return result, err
}

func (c clone) wantSync(events, exported int) {
	c.Helper()
	result, err := c.sync()
	if err != nil || result.Events != events || result.Exported != exported {
		c.Fatalf("got %+v, %v; want %d events and %d exported", result, err, events, exported)
	}
}

func (c clone) settled() (ids []string) {
	c.with(func(w *workspace.Workspace) {
		for _, e := range recall(c.Context(), w, true).settled {
			ids = append(ids, strings.TrimPrefix(e.ID, "change-"))
		}
	})
	slices.Sort(ids)
	return ids
}

// settle syncs until the living specs and all changes are settled, which takes a tick of the file system's clock.
func (c clone) settle() {
	c.Helper()
	isDone := func() (done bool) {
		c.with(func(w *workspace.Workspace) {
			m := recall(c.Context(), w, true)
			done = m.livingSettled && len(m.settled) == changes
		})
		return done
	}
	for round := 0; !isDone(); round++ {
		if _, err := c.sync(); err != nil || round == 300 {
			c.Fatalf("%v are settled: %v", c.settled(), err)
		}
		time.Sleep(60 * time.Millisecond)
	}
}

func (c clone) value(query string) (value any) {
	c.with(func(w *workspace.Workspace) {
		table, err := w.Store.Query(c.Context(), query)
		must(c.T, err)
		value = table.Rows[0][0]
	})
	return value
}

func TestOnlyWhatChangedIsRead(t *testing.T) {
	c := newClone(t)
	c.sh(`cp $open ~/whole; edit '$d' $open`)
	c.settle()
	c.sh(`cat ~/whole >$open`)
	if got := strings.Join(c.settled(), " "); got != "1 2 3 4" {
		t.Errorf("%s are settled", got)
	}
	c.wantSync(1, 0)
	c.settle()
}

func TestAnEditInPlaceIsSeen(t *testing.T) {
	for _, script := range []string{
		`edit '$s/^{"/}"/' $open`,
		`edit 's/^### REQ-41/<<<<<<< aa/;s/^### REQ-42.*/=======/;s/^### REQ-43/>>>>>>> bb/' spec/changes/*5/req*/*`,
		`printf '<<<<<<< a\n=======\n>>>>>>> b\n' >>spec/specs/change-1.md`,
		`echo nonsense >spec/changes/change-5/events.jsonl`,
	} {
		c := newClone(t)
		c.settle()
		c.sh(script)
		for range 2 {
			if _, err := c.sync(); err == nil {
				t.Errorf("no refusal after: %s", script)
			}
		}
	}
}

func TestAnOlderStoreGetsItsEventsAgain(t *testing.T) {
	c := newClone(t)
	c.sh(`cp $open ~/whole; edit '$d' $open`)
	c.settle()
	c.sh(`cp store.db ~/store.db; cat ~/whole >$open`)
	c.settle()
	c.sh(`cat ~/store.db >store.db`)
	c.wantSync(1, 0)
}

func TestAStoreWithAsManyOtherEventsIsNoContinuation(t *testing.T) {
	c := newClone(t)
	c.sh(`cp $open ~/whole; edit '$s/"id":"./"id":"x/' $open`)
	c.settle()
	c.sh(`mv store.db ~/store.db; cat ~/whole >$open`)
	c.settle()
	c.sh(`cat ~/store.db >store.db`)
	c.wantSync(1, 1)
}

func TestAStoreThatLacksProseGetsIt(t *testing.T) {
	for _, file := range []string{"spec/changes/change-5/packages/P7.md", "spec/specs/change-1.md"} {
		c := newClone(t)
		c.sh("mv " + file + " ~/file")
		c.settle()
		c.sh("mv store.db ~/store.db; mv ~/file " + file)
		c.settle()
		const count = "SELECT (SELECT count(*) FROM texts) + (SELECT count(*) FROM living)"
		want := c.value(count)
		c.sh(`cat ~/store.db >store.db`)
		c.wantSync(0, 0)
		if got := c.value(count); got != want {
			t.Errorf("without %s: %v rows, want %v", file, got, want)
		}
	}
}

func TestAMoveThatWasKilledBeforeItsExportIsCompleted(t *testing.T) {
	c := newClone(t)
	c.settle()
	c.with(func(w *workspace.Workspace) {
		named, err := w.Store.Named(t.Context(), "change-5")
		must(t, err)
		_, err = w.Store.Restate(t.Context(), store.Restatement{Change: named[0], Move: string(store.MoveRebase)})
		must(t, err)
	})
	c.wantSync(0, 1)
}

func TestASwitchOfBranchIsSeen(t *testing.T) {
	c := newClone(t)
	c.sh(`commit; git branch ahead; edit '$d' $open; touch $open; commit`)
	c.settle()
	c.sh(`git switch -q ahead`)
	c.wantSync(1, 0)
}

func TestASecondJournalOfASettledChangeIsTakenIn(t *testing.T) {
	c := newClone(t)
	c.sh(`cp $open ~/whole; edit '$d' $open`)
	c.settle()
	c.sh(`cp ~/whole spec/journal/change-5-copy.jsonl`)
	if result, err := c.sync(); err != nil || result.Events != 1 {
		t.Errorf("got %+v, %v", result, err)
	}
	if got := strings.Join(c.settled(), " "); strings.Contains(got, "5") {
		t.Errorf("%s are settled", got)
	}
}

func TestANoteThatIsDamagedOrOfAnotherProgramCountsForNothing(t *testing.T) {
	c := newClone(t)
	path := c.project.SyncNote()
	for name, spoil := range map[string]func(data []byte) error{
		"deleted":   func([]byte) error { return os.Remove(path) },
		"cut short": func(data []byte) error { return os.WriteFile(path, data[:len(data)/2], 0o666) },
		"edited": func(data []byte) error {
			return os.WriteFile(path, []byte(strings.Replace(string(data), "archive/", "archivE/", 1)), 0o666)
		},
		"upgraded": func([]byte) error {
			c.with(func(w *workspace.Workspace) {
				n := recall(t.Context(), w, true).last
				n.Program++
				n.write(path)
			})
			return nil
		},
	} {
		c.settle()
		data, err := os.ReadFile(path)
		must(t, err)
		must(t, spoil(data))
		if got := c.settled(); len(got) > 0 {
			t.Errorf("%s: %v are settled", name, got)
		}
		c.wantSync(0, 0)
	}
}

func TestHistoriesThatWereNotKeptAreReadAgain(t *testing.T) {
	c := newClone(t)
	c.sh(`cp $open ~/whole; edit '$d' $open`)
	c.wantSync(0, 0)
	c.sh(`cat ~/whole >$open`)
	c.with(func(w *workspace.Workspace) {
		read, err := readHistories(t.Context(), w, []string{w.Project.Main}, recall(t.Context(), w, false))
		must(t, err)
		read.kept = read.kept[:2]
		c.sh(`echo nonsense >>$open`)
		if _, err := read.importInto(t.Context(), w.Store, false); err == nil {
			t.Error("a fault that came meanwhile was passed over")
		}
		c.sh(`cat ~/whole >$open`)
		imports, err := read.importInto(t.Context(), w.Store, false)
		if err != nil || len(imports) != 1 || imports[0].Events != 1 {
			t.Errorf("got %+v, %v", imports, err)
		}
	})
}
