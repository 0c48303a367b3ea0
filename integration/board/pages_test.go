package board

import (
	"context"
	"html"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"
	"time"

	"dotclaude/integration/fixture"
	"dotclaude/internal/board"
	"dotclaude/internal/cli/command"
	"dotclaude/internal/spec/workspace"
)

func (p *project) request(method, host, path string) *httptest.ResponseRecorder {
	request := httptest.NewRequest(method, path, nil)
	request.Host = host
	return p.respond(request)
}

func (p *project) respond(request *http.Request) *httptest.ResponseRecorder {
	reader := func(ctx context.Context, read func(*workspace.Workspace) error) error {
		return p.env().WithWorkspace(ctx, command.Read, read)
	}
	response := httptest.NewRecorder()
	board.Handler(reader).ServeHTTP(response, request)
	return response
}

func (p *project) get(path string, status int) string {
	p.Helper()
	response := p.request(http.MethodGet, "localhost:7417", path)
	if response.Code != status {
		p.Fatalf("%s: status %d, want %d\n%s", path, response.Code, status, response.Body)
	}
	return response.Body.String()
}

// words returns what a reader sees on a page, with single spaces.
func (p *project) words(path string) string {
	p.Helper()
	text := regexp.MustCompile(`<[^>]*>`).ReplaceAllString(p.get(path, http.StatusOK), " ")
	return strings.Join(strings.Fields(html.UnescapeString(text)), " ")
}

func TestPagesShowTheStore(t *testing.T) {
	p := busy(t)
	has(t, p.words("/"),
		"5 packages waiting 3 open changes 2 agents at work",
		"blocked rate-limits/P6", "The billing service has no endpoint", "implement rate-limits/P6 --note", "56m ago",
		"verify failed rate-limits/P4", "./check src/burst failed with exit 1",
		"implement rate-limits/P4 --decision fix-code",
		"rejected key-expiry/P1", "Keys older than 90 days", "verify key-expiry/P1",
		"to review rate-limits/P5", "The reviewer is on it",
		"to merge rate-limits/P3", "merge rate-limits/P3",
		"Open changes 3", "rate-limits", "2 of 8 done",
		"2 done 1 approved 1 verified 2 doing 1 blocked 1 planned",
		"key-expiry", "audit-log", "1 open question",
		"Agents at work 2, with room for 5 more",
		"implementer rate-limits/P7 54m 37 turns", "reviewer rate-limits/P5 7m 4 turns",
		"Five-hour limit 61%", "Seven-day limit 33%", "7 of 20 agents may run")
	has(t, p.words("/changes/rate-limits"),
		"Limit each account's request rate implementing", "Next dotclaude spec merge rate-limits/P3",
		"P4: Allow short bursts, doing, verify failed. Waits for P1",
		"Requirements 0 of 4 delivered", "REQ-3 A steady rate partly delivered",
		"done P1 Token bucket ./check src/bucket passed at", "approved by demo merged at",
		"approved P3", "planned P8 Put the limiter before every route no evidence yet",
		"Timeline At most 4 agents at a time", "41m implementer, reviewer P2", "52m implementer (turn-limit)",
		"One account's retry loop")
	has(t, p.words("/changes/rate-limits/P1"),
		"Attempt 2", "done", "Verify passed", "0.014s", "Approved", "shadows the builtin", "Merged",
		"Attempt 1", "rejected", "Started", "Verify passed", "0.012s", "Rejected", "the refill reads the wall clock",
		"Brief Goal Token bucket.", "REQ-3 A steady rate", "Agent runs 4")
	has(t, p.words("/changes/rate-limits/P4"),
		"Verify failed", "exit 1", "was let through --- FAIL: TestBurst (0.02s) FAIL")
	has(t, p.words("/changes/audit-log"),
		"Open question in requirements/audit.md:9: how long are entries kept? About", "REQ-7 记录每次修改")
	has(t, p.words("/changes/key-expiry"), "REQ-2 Keys expire amended", "At most 1 package doing at a time")
	has(t, p.words("/requirements/REQ-2"),
		"Amended by key-expiry", "90 days", "Added by api-keys", "living", "365 days", "done P1", "merged at")
	has(t, p.get("/search?q=clocks&kind=finding", http.StatusOK),
		`href="/changes/rate-limits/P1?find=clock&`, "<mark>clock</mark>")

	seen := p.followLinks("/", "/search?q=key", "/search?q=limit")
	if !seen["/changes/rate-limits/P8"] || !seen["/requirements/REQ-1"] {
		t.Errorf("the links reached only %v", seen)
	}

	// A fresh clone has the history, but neither outputs nor runs.
	p.sh("rm .dotclaude/store.db*")
	has(t, p.words("/changes/rate-limits/P4"), "its output is in the clone that ran it")
	has(t, p.words("/changes/rate-limits"), "At most 5 packages doing at a time")

	for _, id := range []string{"rate-limits", "key-expiry", "audit-log"} {
		p.spec("drop", id, "--reason", "Later.")
	}
	has(t, p.words("/"), "No change is open", "Last finished", "canceled rate-limits", "archived api-keys 1 of 1 done")
}

// followLinks checks that every link leads somewhere, and that no page uses an id twice. It returns the links.
func (p *project) followLinks(queue ...string) map[string]bool {
	p.Helper()
	ids := regexp.MustCompile(` id="[^"]*"`)
	links := regexp.MustCompile(`(?:href|src)="(/[^"]*)"`)
	seen := map[string]bool{}
	for len(queue) > 0 {
		path, target, _ := strings.Cut(queue[0], "#")
		queue = queue[1:]
		page := p.get(path, http.StatusOK)
		if target != "" {
			has(p, page, ` id="`+target+`"`)
		}
		for _, id := range ids.FindAllString(page, -1) {
			if strings.Count(page, id) > 1 {
				p.Errorf("%s has%s twice", path, id)
			}
		}
		for _, match := range links.FindAllStringSubmatch(page, -1) {
			href := html.UnescapeString(match[1])
			if !seen[href] {
				seen[href] = true
				queue = append(queue, href)
			}
		}
	}
	return seen
}

func hostilePages() []string {
	return []string{
		"/", "/changes/evil", "/changes/evil/P1", "/changes/evil/end",
		"/specs/old", "/requirements/REQ-1", "/requirements/REQ-2", "/search?q=script",
	}
}

func TestTextStaysText(t *testing.T) {
	p := hostile(t)
	pages := []string{
		p.exits(0, "board", "--export", "-"),
		p.get("/search?q=%22%3E%3Cscript%3Edocument", http.StatusOK),
		p.get("/changes/%3Cimg%20src=x%3E", http.StatusNotFound),
	}
	for _, path := range hostilePages() {
		pages = append(pages, p.get(path, http.StatusOK))
	}
	for _, page := range pages {
		has(t, page, "&lt;")
		lacks(t, page, "<script>", "<img", `="javascript`)
	}

	description := p.exits(0, "report", "evil", "--markdown")
	lacks(t, description, "<", "](", "\n# y", "@all")
	has(t, description,
		"| end | a \\| b \\`c\\` \"\\] --\\> x; %%{init}%% \\\\N \\&lt; @\u2060all | blocked | REQ-2 | &lt;script\\>")
	has(t, p.exits(0, "spec", "deps", "evil", "--format", "mermaid"), "flowchart TD\n",
		`  n1["P1: #60;script#62;document#46;title#61;'pwned'#60;/script#62;`,
		`  n2["end: a #124; b #96;c#96; #34;#93; --#62; x#59; #37;#37;#123;init#125;#37;#37; #92;N `+
			`#38;lt#59; #64;all<br>blocked"]:::blocked`,
		"\n  n1 --> n2\n")
	has(t, p.exits(0, "spec", "deps", "evil", "--format", "dot"), "digraph \"evil\" {\n",
		"  n2 [label=\"end: a | b `c` \\\"] --> x; %%{init}%% \\\\N &amp;lt; @all\\nblocked\"", "  n1 -> n2;\n}\n")
}

func TestControlCharactersAreShownAsPictures(t *testing.T) {
	p := newProject(t, time.Now())
	page := p.get("/search?q=a%1B%22b", http.StatusOK)
	has(t, page, "<title>a␛&#34;b", `value="a␛&#34;b"`, "<bdi>a␛&#34;b</bdi>")
	lacks(t, page, "\x1b")
}

// BenchmarkOverview is one request, which opens the store, on a project of 2,000 changes. 400 of them are open.
func BenchmarkOverview(b *testing.B) {
	p := &project{TB: b, dir: b.TempDir(), now: time.Now()}
	p.must(fixture.Write(p.dir, 2000))
	has(b, p.words("/"), "400 packages waiting 400 open changes")
	for b.Loop() {
		p.get("/", http.StatusOK)
	}
}

// BenchmarkGraph is the page of a change with 200 packages.
func BenchmarkGraph(b *testing.B) {
	p := wide(b)
	for b.Loop() {
		p.get("/changes/port", http.StatusOK)
	}
}

func TestEachPageShowsTheStepThatStatusGives(t *testing.T) {
	p := busy(t)
	waiting := p.words("/changes/rate-limits/P8")
	has(t, waiting, "Next wait: rate-limits/P8 waits for")
	if strings.Contains(waiting, "spec implement") {
		t.Errorf("a package with an open dep is offered a claim:\n%s", waiting)
	}
	has(t, p.words("/changes/rate-limits/P5"),
		"Next review:", "review rate-limits/P5 approve or dotclaude spec review rate-limits/P5 reject")
	has(t, p.words("/changes/key-expiry/P1"), "Next fix: a review rejected it", "Then dotclaude spec verify")

	p.sh(`cd .dotclaude/spec/changes/rate-limits/packages &&
		sed 's/^verify: /verify: true \&\& /' P3.md >new && mv new P3.md`)
	has(t, p.words("/changes/rate-limits/P3"), "Next dotclaude spec plan rate-limits")
	p.exits(0, "spec", "plan", "rate-limits")
	has(t, p.words("/"), "spec revised rate-limits/P3")
}
