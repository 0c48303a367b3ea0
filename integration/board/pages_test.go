package board

import (
	"context"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"dotclaude/integration/fixture"
	"dotclaude/internal/board"
	"dotclaude/internal/cli/command"
	"dotclaude/internal/flow"
)

func (p *project) request(method, host, path string, header ...string) *httptest.ResponseRecorder {
	request, response := httptest.NewRequest(method, path, nil), httptest.NewRecorder()
	if request.Host = host; len(header) > 0 {
		request.Header.Set(header[0], header[1])
	}
	board.Handler(func(ctx context.Context, read func(*flow.Flow) error) error {
		return p.env().WithFlow(ctx, command.Read, read)
	}).ServeHTTP(response, request)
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
	return strings.Join(strings.Fields(html.UnescapeString(regexp.MustCompile(`<[^>]*>`).ReplaceAllString(p.get(path, http.StatusOK), " "))), " ")
}

func TestPagesShowTheStore(t *testing.T) {
	p := busy(t)
	has(t, p.words("/"),
		"5 packages waiting 3 open changes 2 agents at work",
		"blocked rate-limits/P6", "The billing service has no endpoint", "implement rate-limits/P6 --note", "56m ago",
		"verify failed rate-limits/P4", "./check src/burst exited with 1", "implement rate-limits/P4 --decision fix-code",
		"rejected key-expiry/P1", "Keys older than 90 days", "verify key-expiry/P1",
		"to review rate-limits/P5", "The reviewer is on it",
		"to merge rate-limits/P3", "merge rate-limits/P3",
		"Open changes 3", "rate-limits", "2 of 8 done", "2 done 1 approved 1 verified 2 doing 1 blocked 1 planned", "key-expiry", "audit-log", "1 open question",
		"Agents at work 2, with room for 5 more", "implementer rate-limits/P7 54m 37 turns", "reviewer rate-limits/P5 7m 4 turns",
		"Five-hour limit 61%", "Seven-day limit 33%", "7 of 20 agents may run")
	has(t, p.words("/changes/rate-limits"),
		"Limit each account's request rate implementing", "Next dotclaude spec merge rate-limits/P3",
		"P4: Allow short bursts, doing, verify failed. Waits for P1",
		"Requirements 0 of 4 delivered", "REQ-3 A steady rate partly delivered",
		"done P1 Token bucket ./check src/bucket passed at", "approved by demo merged at", "approved P3", "planned P8 Put the limiter before every route no evidence yet",
		"Timeline At most 4 agents at a time", "41m implementer, reviewer P2", "52m implementer (turn-limit)",
		"One account's retry loop")
	has(t, p.words("/changes/rate-limits/P1"),
		"Attempt 2", "done", "Verify passed", "0.014s", "Approved", "shadows the builtin", "Merged",
		"Attempt 1", "rejected", "Started", "Verify passed", "0.012s", "Rejected", "the refill reads the wall clock",
		"Brief Goal Token bucket.", "REQ-3 A steady rate", "Agent runs 4")
	has(t, p.words("/changes/rate-limits/P4"), "Verify failed", "exit 1", "was let through --- FAIL: TestBurst (0.02s) FAIL")
	has(t, p.words("/changes/audit-log"), "Open question in requirements/audit.md:9: how long are entries kept? About", "REQ-7 记录每次修改")
	has(t, p.words("/changes/key-expiry"), "REQ-2 Keys expire amended", "At most 1 package doing at a time")
	has(t, p.words("/requirements/REQ-2"), "Amended by key-expiry", "90 days", "Added by api-keys", "living", "365 days", "done P1", "merged at")
	has(t, p.get("/search?q=clocks&kind=finding", http.StatusOK), `href="/changes/rate-limits/P1"`, "<mark>clock</mark>")

	// Every link leads somewhere, and no id is used twice on a page.
	seen, queue := map[string]bool{}, []string{"/", "/search?q=key", "/search?q=limit"}
	for ; len(queue) > 0; queue = queue[1:] {
		path, target, _ := strings.Cut(queue[0], "#")
		page := p.get(path, http.StatusOK)
		if target != "" {
			has(t, page, ` id="`+target+`"`)
		}
		for _, id := range regexp.MustCompile(` id="[^"]*"`).FindAllString(page, -1) {
			if strings.Count(page, id) > 1 {
				t.Errorf("%s has%s twice", path, id)
			}
		}
		for _, match := range regexp.MustCompile(`(?:href|src)="(/[^"]*)"`).FindAllStringSubmatch(page, -1) {
			if href := html.UnescapeString(match[1]); !seen[href] {
				seen[href], queue = true, append(queue, href)
			}
		}
	}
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

func hostilePages() []string {
	return []string{"/", "/changes/evil", "/changes/evil/P1", "/changes/evil/end", "/specs/old", "/requirements/REQ-1", "/requirements/REQ-2", "/search?q=script"}
}

func TestTextStaysText(t *testing.T) {
	p := hostile(t)
	pages := []string{p.exits(0, "board", "--export", "-"), p.get("/search?q=%22%3E%3Cscript%3Edocument", http.StatusOK), p.get("/changes/%3Cimg%20src=x%3E", http.StatusNotFound)}
	for _, path := range hostilePages() {
		pages = append(pages, p.get(path, http.StatusOK))
	}
	for _, page := range pages {
		has(t, page, "&lt;")
		lacks(t, page, "<script>", "<img", `="javascript`)
	}

	description := p.exits(0, "report", "evil", "--markdown")
	lacks(t, description, "<", "](", "\n# y", "@all")
	has(t, description, "| end | a \\| b \\`c\\` \"\\] --\\> x; %%{init}%% \\\\N \\&lt; @\u2060all | blocked | REQ-2 | &lt;script\\>")
	has(t, p.exits(0, "spec", "deps", "evil", "--format", "mermaid"), "flowchart TD\n",
		`  n1["P1: #60;script#62;document#46;title#61;'pwned'#60;/script#62;`,
		`  n2["end: a #124; b #96;c#96; #34;#93; --#62; x#59; #37;#37;#123;init#125;#37;#37; #92;N #38;lt#59; #64;all<br>blocked"]:::blocked`, "\n  n1 --> n2\n")
	has(t, p.exits(0, "spec", "deps", "evil", "--format", "dot"), "digraph \"evil\" {\n",
		"  n2 [label=\"end: a | b `c` \\\"] --> x; %%{init}%% \\\\N &amp;lt; @all\\nblocked\"", "  n1 -> n2;\n}\n")
}

func TestTheServerOnlyReadsAndOnlyForLoopback(t *testing.T) {
	p := newProject(t, time.Now())
	for host, want := range map[string]int{
		"localhost": 200, "LOCALHOST:80": 200, "127.0.0.1:7417": 200, "[::1]:7417": 200,
		"": 403, "example.com": 403, "localhost.example.com": 403, "127.0.0.1.example.com:7417": 403, "0.0.0.0": 403, "192.168.1.2": 403,
	} {
		for _, path := range []string{"/", "/board.js"} {
			if got := p.request(http.MethodGet, host, path).Code; got != want {
				t.Errorf("%s for the host %q: status %d, want %d", path, host, got, want)
			}
		}
	}
	for method, want := range map[string]int{"GET": 200, "HEAD": 200, "POST": 405, "PUT": 405, "DELETE": 405, "OPTIONS": 405} {
		response := p.request(method, "localhost", "/")
		if response.Code != want {
			t.Errorf("%s: status %d, want %d", method, response.Code, want)
		}
		has(t, response.Header().Get("Content-Security-Policy"), "default-src 'none'; script-src 'self'; style-src 'self'")
	}
	tag := p.request(http.MethodGet, "localhost", "/").Header().Get("ETag")
	if got := p.request(http.MethodGet, "localhost", "/", "If-None-Match", tag).Code; got != http.StatusNotModified {
		t.Errorf("a page that has not changed: status %d", got)
	}
	p.write("secret.md", "### REQ-1: secret\n")
	for _, path := range []string{"/nothing", "/changes/x", "/changes/x/P1", "/changes?page=2", "/specs/x", "/specs/..%2f..%2f..%2fsecret", "/requirements/x", "/requirements/REQ-9"} {
		has(t, p.get(path, http.StatusNotFound), "Not found")
	}
	has(t, p.words("/search?q=x"), "Nothing matches")
	if _, err := os.Stat(filepath.Join(p.dir, ".dotclaude")); err == nil {
		t.Error("the board created .dotclaude")
	}

	p.write(".dotclaude/store.db", strings.Repeat("no database ", 100))
	has(t, p.get("/", http.StatusInternalServerError), "is corrupt", "dotclaude restore")
	has(t, p.exits(1, "board", "--port", "0"), "is corrupt")
}

func TestBadCommandLines(t *testing.T) {
	p := newProject(t, time.Now())
	taken, err := board.Listen(0)
	p.must(err)
	defer taken.Close()
	port, loopback := strings.CutPrefix(taken.Addr().String(), "127.0.0.1:")
	if !loopback {
		t.Errorf("it listens on %s", taken.Addr())
	}
	has(t, p.exits(1, "board", "--port", port), "port "+port+" is in use", "--port 0")
	has(t, p.exits(2, "board", "--port", "70000"), "from 1 to 65535")
	has(t, p.exits(2, "board", "--export", ""), "needs a file")
	has(t, p.exits(1, "board", "--export", "check/board.html"), "check/board.html")
	has(t, p.exits(2, "report", "--since", "soon"), "write a date")
	has(t, p.exits(2, "report", "--json", "--markdown"), "pick one")
	has(t, p.exits(1, "report", "nothing"), "unknown-change")
	has(t, p.exits(2, "spec", "deps", "--format", "png"), "text, mermaid, dot")
}

func TestAReaderInMidRequestBlocksNoMove(t *testing.T) {
	p := wide(t)
	ctx, stop := context.WithCancel(t.Context())
	var readers sync.WaitGroup
	for _, path := range []string{"/", "/changes/port", "/search?q=port"} {
		readers.Go(func() {
			for ctx.Err() == nil {
				if response := p.request(http.MethodGet, "localhost", path); response.Code != http.StatusOK {
					t.Errorf("%s: %s", path, response.Body)
				}
			}
		})
	}
	defer readers.Wait()
	defer stop()
	for n := 11; n <= 20; n++ {
		p.spec("block", fmt.Sprint("port/P", n), "--note", "later")
	}
	has(t, p.words("/"), "11 packages waiting")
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
