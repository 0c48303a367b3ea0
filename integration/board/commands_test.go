//go:build browser

package board

import (
	"fmt"
	"maps"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/sys/shell"
	"dotclaude/internal/sys/textfile"
)

// state is a project at one point of the workflow, with what its pages offer.
type state struct {
	name string
	// reach takes the project there, from the state named from.
	from  string
	reach func(p *project)
	// first does what the step says must come before its command.
	first func(p *project)
	// offers are the commands, without `dotclaude spec`. $DIR is the project's parent folder.
	offers []string
}

const (
	resume   = `implement login/P1 --note "<what changed>"`
	takeOver = `implement login/P1 --note "its agent left no commit"`
	approve  = "review login/P1 approve"
	reject   = `review login/P1 reject --finding "<what is wrong>" --decision fix-code`
	verify   = "verify login/P1"
	fixCode  = "implement login/P1 --decision fix-code"
	revise   = "implement login/P1 --decision revise-spec"
)

func move(args ...string) func(*project) { return func(p *project) { p.spec(args...) } }

func commitWork(p *project) {
	p.sh("mkdir -p src/lock; echo ok >>src/lock/result; git add src; git commit -qm Work")
}

func writeRequirements(p *project) {
	const dir = ".dotclaude/spec/changes/login/"
	p.write(dir+"change.md", head("change", "id: login", "size: large", "verify: sh -n check")+"# Lock accounts\n")
	p.write(dir+"requirements/auth.md", head("requirements", "capability: auth")+"### REQ-1: Five\n\nIt locks.\n")
}

func agentEnds(times int, outcome string) func(*project) {
	return func(p *project) {
		for minute := range times {
			p.record(run{"login/P1", implementer, "sonnet", "", minute, minute + 1, 3, 1000, outcome})
		}
	}
}

func blockWhileItsAgentRuns(p *project) {
	p.record(run{"login/P1", implementer, "sonnet", "", 0, 120, 3, 1000, ""})
	p.spec("block", "login/P1", "--note", "No test account.")
}

// pull brings the events of a move in the journals, and leaves the store as it was.
func pull(change func(*project)) func(*project) {
	return func(p *project) {
		p.sh("mkdir ../old && cp .dotclaude/store.db* ../old")
		change(p)
		p.sh("rm -f .dotclaude/store.db* .git/dotclaude/journals-known && mv ../old/* .dotclaude && rmdir ../old")
	}
}

func workInAWorktree(p *project) {
	p.sh(`git worktree add -q -b work "../two  spaces" && cd "../two  spaces" &&
		mkdir -p src/lock && echo ok >src/lock/result && git add src && git commit -qm Work`)
}

// meetAConflict takes the worktree's commit as far as a merge, after another one on the same line has landed.
func meetAConflict(p *project) {
	p.spec("verify", "login/P1", "--in", filepath.Join(p.dir, "..", "two  spaces"))
	p.spec("review", "login/P1", "approve")
	p.sh("mkdir -p src/lock && echo other >src/lock/result && git add src && git commit -qm Other")
	p.exits(1, "spec", "merge", "login/P1")
}

func resolveTheConflict(p *project) {
	p.sh(`cd "../two  spaces" && ! git merge -q main && echo both >src/lock/result && git commit -qam Resolve`)
}

func claimInAnotherClone(p *project) {
	p.teamUp().spec("implement", "login/P1")
	p.exits(0, "sync")
}

func states() []state {
	return []state{
		{name: "empty", reach: func(*project) {}, offers: []string{"specify <id>"}},
		{name: "template", from: "empty", reach: move("specify", "login", "--size", "large", "--capability", "auth"),
			first: writeRequirements, offers: []string{"specify login"}},
		{name: "draft", from: "empty", reach: (*project).draftLogin, offers: []string{"specify login"}},
		{name: "specified", from: "draft", reach: move("specify", "login"),
			first: (*project).briefLogin, offers: []string{"plan login"}},
		{name: "briefed", from: "specified", reach: (*project).briefLogin, offers: []string{"plan login"}},
		{name: "planned", from: "briefed", reach: move("plan", "login"), offers: []string{"implement login/P1"}},
		{name: "unsynced", from: "planned", reach: pull(move("implement", "login/P1")),
			offers: []string{"dotclaude sync"}},
		{name: "edited", from: "planned", offers: []string{"plan login"}, reach: func(p *project) {
			p.brief("login/P1", "other", "Count the tries", 1, "", "REQ-1")
		}},
		{name: "nothing left", from: "planned", reach: move("drop", "login/P1", "--reason", "Later."),
			offers: []string{`drop login --reason "<why>"`}},
		{name: "canceled", from: "planned", reach: move("drop", "login", "--reason", "Later."),
			offers: []string{"specify <id>"}},
		{name: "doing", from: "planned", reach: move("implement", "login/P1"), first: commitWork,
			offers: []string{verify}},
		{name: "agent at work", from: "doing", reach: func(p *project) {
			p.record(run{"login/P1", implementer, "sonnet", "", 0, 120, 3, 1000, ""})
		}},
		{name: "agent died", from: "doing", reach: agentEnds(1, ""), offers: []string{takeOver}},
		{name: "out of attempts", from: "doing", reach: agentEnds(3, runs.Failed),
			offers: []string{fixCode + ` --note "<what to try>"`, takeOver}},
		{name: "blocked", from: "doing", reach: blockWhileItsAgentRuns,
			offers: []string{resume, `drop login/P1 --reason "<why>"`}},
		{name: "in a worktree", from: "doing", reach: workInAWorktree,
			offers: []string{verify + " --in '$DIR/two  spaces'"}},
		{name: "conflict", from: "in a worktree", reach: meetAConflict, first: resolveTheConflict,
			offers: []string{verify + " --in '$DIR/two  spaces'"}},
		{name: "in another clone", from: "planned", reach: claimInAnotherClone, offers: []string{"dotclaude sync"}},
		{name: "committed", from: "doing", reach: commitWork, offers: []string{verify}},
		{name: "agent left commits", from: "committed", reach: agentEnds(1, runs.TurnLimit), offers: []string{verify}},
		{name: "dirty", from: "committed", reach: func(p *project) { p.write("src/lock/result", "more\n") },
			first: commitWork, offers: []string{verify}},
		{name: "failed", from: "doing", reach: func(p *project) { p.verify("login/P1", "lock", "FAIL") },
			offers: []string{fixCode, revise}},
		{name: "verified", from: "committed", reach: move("verify", "login/P1"), offers: []string{approve, reject}},
		{name: "rejected", from: "verified", first: commitWork, offers: []string{verify},
			reach: move("review", "login/P1", "reject", "--decision", "fix-code", "--finding", "Off by one.")},
		{name: "approved", from: "verified", reach: move("review", "login/P1", "approve"),
			offers: []string{"merge login/P1"}},
		{name: "moved since", from: "verified", reach: commitWork, offers: []string{verify}},
		{name: "done", from: "approved", reach: move("merge", "login/P1"), offers: []string{"accept login"}},
		{name: "accepted", from: "done", reach: move("accept", "login"), offers: []string{"archive login"}},
		{name: "archived", from: "accepted", reach: move("archive", "login"), offers: []string{"specify <id>"}},
		{name: "new journal", from: "archived", offers: []string{"dotclaude sync", "specify <id>"},
			reach: pull(move("specify", "theirs"))},
	}
}

func TestBrowserOffersOnlyCommandsThatWork(t *testing.T) {
	b := newBrowser(t)
	b.allowClipboard()
	p := newProject(t, time.Now().Add(-time.Hour))
	url, _ := b.serve(p)
	// A project is put back at its own path, which its store and its worktrees name.
	parent, saved := filepath.Dir(p.dir), t.TempDir()
	save := func(name string) { p.sh("cp -Rp .. " + shell.Quote(filepath.Join(saved, name))) }
	restore := func(name string) {
		p.sh("cd .. && rm -rf ./* && cp -Rp " + shell.Quote(filepath.Join(saved, name)) + "/. .")
	}
	placeholder := regexp.MustCompile(`<[a-z ]+>`)
	for _, s := range states() {
		if s.from != "" {
			restore(s.from)
		}
		s.reach(p)
		save(s.name)
		offered := b.offers(p, url)
		want := slices.Clone(s.offers)
		for i, offer := range want {
			if !strings.HasPrefix(offer, "dotclaude") {
				want[i] = "dotclaude spec " + strings.ReplaceAll(offer, "$DIR", textfile.RealPath(parent))
			}
		}
		if slices.Sort(want); !slices.Equal(offered, want) {
			t.Errorf("%s: the pages offer\n%q, want\n%q", s.name, offered, want)
		}
		for _, line := range offered {
			restore(s.name)
			if s.first != nil {
				s.first(p)
			}
			cmd := b.command("sh", "-c", placeholder.ReplaceAllString(line, "filled"))
			cmd.Dir = p.dir
			if output, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%s: %s: %v\n%s", s.name, line, err, output)
			}
		}
	}
}

func (b *browser) allowClipboard() {
	b.Helper()
	b.do(chromedp.Navigate("about:blank"))
	for _, name := range []string{"clipboard-read", "clipboard-write"} {
		_, err := chromedp.Call(b.ctx, cdpbrowser.SetPermission, cdpbrowser.SetPermissionParams{
			Permission: &cdpbrowser.PermissionDescriptor{Name: name}, Setting: cdpbrowser.PermissionSettingGranted,
		})
		if err != nil {
			b.Fatal(err)
		}
	}
	focus := emulation.SetFocusEmulationEnabledParams{Enabled: true}
	if _, err := chromedp.Call(b.ctx, emulation.SetFocusEmulationEnabled, focus); err != nil {
		b.Fatal(err)
	}
}

// offers returns each command for a shell that the pages of the change `login` offer, sorted.
func (b *browser) offers(p *project, url string) []string {
	b.Helper()
	found := map[string]bool{}
	for _, path := range []string{"/", "/changes/login", "/changes/login/P1", "/runs/login"} {
		if p.request(http.MethodGet, "localhost", path).Code != http.StatusOK {
			continue
		}
		b.open(url + path)
		for _, line := range b.copyEach() {
			found[line] = true
		}
		b.checkConsole()
	}
	b.do(chromedp.Navigate("about:blank")) // no poll is to meet the project while it is put back
	maps.DeleteFunc(found, func(line string, _ bool) bool { return strings.HasPrefix(line, "/dotclaude:") })
	return slices.Sorted(maps.Keys(found))
}

// copyEach tabs through the page, presses each copy button, and returns what the clipboard then has.
func (b *browser) copyEach() []string {
	b.Helper()
	var copied []string
	commands := b.eval("document.querySelectorAll('.command').length")
	for presses := 0; fmt.Sprint(len(copied)) != commands; presses++ {
		if presses > 100 {
			b.Fatalf("the keyboard reached %d of %s commands on %s", len(copied), commands, b.eval("location"))
		}
		b.do(chromedp.KeyEvent(kb.Tab))
		if b.eval("document.activeElement.className") != "copy" {
			continue
		}
		b.do(chromedp.KeyEvent(kb.Enter))
		b.await("'copied' in document.activeElement.dataset && document.getElementById('copied').textContent")
		b.eval("window.pasted = '', navigator.clipboard.readText().then(text => window.pasted = text)")
		b.await("window.pasted")
		copied = append(copied, b.eval("window.pasted"))
	}
	return copied
}
