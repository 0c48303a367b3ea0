package board

import (
	"context"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"dotclaude/integration/fixture"
	"dotclaude/internal/agent/usage"
	"dotclaude/internal/board"
	"dotclaude/internal/checkout"
	"dotclaude/internal/cli/command"
	"dotclaude/internal/spec/workspace"
	"dotclaude/store"
)

// tab asks one board for one page, as the script in a browser does.
type tab struct {
	*project
	handler   http.Handler
	path, tag string
	// opened counts the requests for which the board opened the project.
	opened int
}

func (p *project) openTab(path string) *tab {
	tab := &tab{project: p, path: path}
	tab.handler = board.Handler(func(ctx context.Context, read func(*workspace.Workspace) error) error {
		tab.opened++
		env := p.env()
		env.Getenv = func(name string) string { return p.env().Getenv(name) }
		return env.WithWorkspace(ctx, command.Read, read)
	})
	return tab
}

// poll returns the page, or nothing if it has not changed.
func (t *tab) poll() string {
	request := httptest.NewRequest(http.MethodGet, "http://localhost"+t.path, nil)
	request.Header.Set("If-None-Match", t.tag)
	response := httptest.NewRecorder()
	t.handler.ServeHTTP(response, request)
	t.tag = response.Header().Get("ETag")
	return response.Body.String()
}

// settle polls until the board answers without opening the project. It does so only for files that have some age.
func (t *tab) settle() {
	t.Helper()
	t.sh("find . -type f -mmin -1 -exec touch -t 202001010000 {} + && find . -type d -exec touch -t 202001010000 {} +")
	t.awaitCheapPoll()
}

func (t *tab) awaitCheapPoll() {
	t.Helper()
	isCheap := func() bool {
		before := t.opened
		return t.poll() == "" && t.opened == before
	}
	if !eventually(isCheap) {
		t.Fatalf("each poll of %s opens the project", t.path)
	}
}

func TestAPollOfAnUnchangedPageDoesNotOpenTheProject(t *testing.T) {
	p := busy(t)
	for _, path := range []string{
		"/", "/changes", "/changes/rate-limits", "/changes/audit-log", "/changes/rate-limits/P4", "/runs",
		"/runs/rate-limits", "/specs", "/specs/auth", "/requirements/REQ-2", "/search?q=key",
	} {
		p.openTab(path).settle()
	}
}

func TestAMoveDoesNotRenderTheListOfSpecs(t *testing.T) {
	p := busy(t)
	p.spec("block", "rate-limits/P7", "--note", "Soon.")
	tab := p.openTab("/specs")
	tab.awaitCheapPoll()
	before := tab.opened
	p.spec("block", "rate-limits/P8", "--note", "Later.")
	if tab.poll() != "" || tab.opened != before {
		t.Error("the poll opened the project")
	}
}

func TestAPollNoticesEachChangeThatAPageShows(t *testing.T) {
	p := busy(t)
	// The edits keep the file, its size and its time, and so does the folder's.
	edit := func(file, from, to string) func() {
		return func() {
			p.sh("f=.dotclaude/spec/" + file + "; cp -p $f old; sed 's/" + from + "/" + to + "/' old >$f; " +
				"touch -r old $f; rm old")
		}
	}
	release := func() {}
	startMerge := func() {
		p.must(p.env().WithWorkspace(t.Context(), command.Read, func(w *workspace.Workspace) error {
			pkg, err := w.Package(t.Context(), "rate-limits/P3")
			p.must(err)
			release, err = checkout.MarkRunning(t.Context(), w.Project, pkg, store.MoveMerge, nil)
			return err
		}))
	}
	for _, c := range []struct {
		name, path string
		change     func()
		want       string
	}{
		{"a move", "/", func() { p.spec("block", "rate-limits/P8", "--note", "Later.") }, "Later."},
		{"a row of the store", "/", func() { p.sample(&usage.Window{Used: 77}, nil) }, "77%"},
		{"the cap", "/", func() { p.variables = map[string]string{usage.CapVariable: "8"} }, "of 8 agents"},
		{"a living spec", "/specs/auth", edit("specs/auth.md", "365 days", "366 days"), "366 days"},
		{"a living requirement", "/requirements/REQ-2", edit("specs/auth.md", "366 days", "367 days"), "<ins>367<"},
		{"a spec's count", "/specs", edit("specs/auth.md", "### REQ-2", "and REQ-2"), "1 requirement"},
		{"a new spec", "/specs", func() { p.sh("cd .dotclaude/spec/specs; sed s/auth/more/ auth.md >more.md") },
			"spec:more"},
		{"a title", "/", edit("changes/audit-log/change.md", "记录管理操作", "管理操作记录"), "管理操作记录"},
		{"a change's text", "/changes/audit-log", edit("changes/audit-log/change.md", "Nobody", "No one"), "No one"},
		{"a commit", "/changes/rate-limits/P4",
			func() { p.sh("echo ok >src/burst/result; git commit -qm Mend src") }, "spec verify rate-limits/P4"},
		{"a merge that starts", "/", startMerge, "a merge of it is running"},
		{"a merge that is killed", "/", func() { release() }, "spec merge rate-limits/P3"},
		{"an agent's silence", "/", func() { p.at(195) }, "agent ended"},
		{"a clock that is put back", "/", func() { p.at(182) }, "Agents at work</h2><span class=\"remark\">2"},
		{"an edit of the work, after a while", "/changes/rate-limits/P4",
			func() { p.at(240).write("src/burst/result", "edited") }, "src/burst/result"},
	} {
		t.Log(c.name)
		tab := p.openTab(c.path)
		tab.settle()
		c.change()
		has(t, tab.poll(), c.want)
	}
}

func TestAPollNoticesTheMinuteInWhichATimeReadsDifferently(t *testing.T) {
	p := busy(t)
	p.now = p.minute(181).Add(-time.Second)
	tab := p.openTab("/changes/rate-limits/P5")
	tab.settle()
	p.at(181)
	has(t, tab.poll(), "10m ago")
}

// BenchmarkSpecs is the list of the living specs in a project of 2,000 changes: rendered, and polled while unchanged.
func BenchmarkSpecs(b *testing.B) { benchmarkPoll(b, "/specs", true) }

// BenchmarkPoll is the overview of that project, polled while unchanged.
func BenchmarkPoll(b *testing.B) { benchmarkPoll(b, "/", false) }

func benchmarkPoll(b *testing.B, path string, alsoRendered bool) {
	p := &project{TB: b, dir: b.TempDir(), now: time.Now()}
	p.must(fixture.Write(p.dir, 2000))
	tab := p.openTab(path)
	tab.poll()
	tab.awaitCheapPoll()
	b.Run("unchanged", func(b *testing.B) {
		for b.Loop() {
			tab.poll()
		}
	})
	if alsoRendered {
		b.Run("rendered", func(b *testing.B) {
			for b.Loop() {
				p.get(path, http.StatusOK)
			}
		})
	}
}
