package board

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"dotclaude/internal/board"
)

func TestTheServerOnlyReadsAndOnlyForLoopback(t *testing.T) {
	p := newProject(t, time.Now())
	for host, want := range map[string]int{
		"localhost": 200, "LOCALHOST:80": 200, "127.0.0.1:7417": 200, "[::1]:7417": 200,
		"": 403, "example.com": 403, "localhost.example.com": 403,
		"127.0.0.1.example.com:7417": 403, "0.0.0.0": 403, "192.168.1.2": 403,
	} {
		for _, path := range []string{"/", "/board.js"} {
			got := p.request(http.MethodGet, host, path).Code
			if got != want {
				t.Errorf("%s for the host %q: status %d, want %d", path, host, got, want)
			}
		}
	}
	methods := map[string]int{"GET": 200, "HEAD": 200, "POST": 405, "PUT": 405, "DELETE": 405, "OPTIONS": 405}
	for method, want := range methods {
		response := p.request(method, "localhost", "/")
		if response.Code != want {
			t.Errorf("%s: status %d, want %d", method, response.Code, want)
		}
		policy := response.Header().Get("Content-Security-Policy")
		has(t, policy, "default-src 'none'; script-src 'self'; style-src 'self'")
	}
	tag := p.request(http.MethodGet, "localhost", "/").Header().Get("ETag")
	again := httptest.NewRequest(http.MethodGet, "http://localhost/", nil)
	again.Header.Set("If-None-Match", tag)
	got := p.respond(again).Code
	if got != http.StatusNotModified {
		t.Errorf("a page that has not changed: status %d", got)
	}
	p.write("secret.md", "### REQ-1: secret\n")
	for _, path := range []string{
		"/nothing", "/changes/x", "/changes/x/P1", "/changes?page=2",
		"/specs/x", "/specs/..%2f..%2f..%2fsecret", "/requirements/x", "/requirements/REQ-9",
	} {
		has(t, p.get(path, http.StatusNotFound), "Not found")
	}
	has(t, p.words("/search?q=x"), "Nothing matches")
	_, err := os.Stat(filepath.Join(p.dir, ".dotclaude"))
	if err == nil {
		t.Error("the board created .dotclaude")
	}

	p.write(".dotclaude/store.db", strings.Repeat("no database ", 100))
	has(t, p.get("/", http.StatusInternalServerError), "is corrupt", "dotclaude restore")
	has(t, p.exits(1, "board", "--port", "0"), "is corrupt")
}

func TestAnAddressMayEndInASlashOrHaveALowerCaseID(t *testing.T) {
	p := planned(t)
	for from, to := range map[string]string{
		"/specs/": "/specs", "/changes/login/P1//": "/changes/login/P1", "/search/?q=a%2Fb/": "/search?q=a%2Fb/",
		"/changes/a%2Fb/": "/changes/a%2Fb", "//example.com/": "/example.com", "/%5Cexample.com/": "/%5Cexample.com",
	} {
		response := p.request(http.MethodGet, "localhost", "http://localhost"+from)
		if got := response.Header().Get("Location"); response.Code != http.StatusFound || got != to {
			t.Errorf("%s: status %d to %q, want %q", from, response.Code, got, to)
		}
	}
	has(t, p.words("/requirements/req-1"), "REQ-1 Five tries")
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
				response := p.request(http.MethodGet, "localhost", path)
				if response.Code != http.StatusOK {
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
