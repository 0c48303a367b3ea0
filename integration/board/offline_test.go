//go:build browser

package board

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/chromedp/chromedp"
)

// awaitNotice waits until the page says why it is out of date, and checks that the reader sees that.
func (b *browser) awaitNotice(words string) {
	b.Helper()
	b.await(fmt.Sprintf("document.getElementById('offline').textContent.includes(%q)", words))
	b.expect(`(box => scrollY > 0 && document.elementFromPoint(box.x + 20, box.y + box.height / 2).id)
		(document.getElementById('offline').getBoundingClientRect())`, "offline")
	b.expect("document.getElementById('link').textContent", "Offline")
}

func (b *browser) awaitLive() {
	b.Helper()
	b.await("document.getElementById('link').textContent == 'Live' && !document.getElementById('offline').textContent")
}

func TestBrowserSaysWhenThePageIsOutOfDate(t *testing.T) {
	b := newBrowser(t)
	p := busy(t)
	first := b.serveOn(p, "0")
	port := first.url[strings.LastIndex(first.url, ":")+1:]
	b.do(chromedp.EmulateViewport(375, 500))
	b.open(first.url)
	b.eval("scrollTo(0, 600)")

	p.must(first.Signal(syscall.SIGSTOP))
	b.awaitNotice("does not answer")
	p.must(first.Signal(syscall.SIGCONT))
	b.awaitLive()

	first.stop()
	b.awaitNotice("has ended")

	// Both projects are named gateway.
	other := b.serveOn(planned(t), port)
	b.awaitNotice("another project")
	lacks(t, b.text(), "Lock accounts")
	if folder := os.Getenv("DOTCLAUDE_SCREENSHOTS"); folder != "" {
		picture, err := chromedp.Run(b.ctx, chromedp.CaptureScreenshot())
		p.must(err)
		p.must(os.WriteFile(filepath.Join(folder, "offline.png"), picture, 0o666))
	}
	other.stop()

	listener, err := net.Listen("tcp4", "127.0.0.1:"+port)
	p.must(err)
	page := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = fmt.Fprint(w, "<main>Shop</main>") })
	stranger := &httptest.Server{Listener: listener, Config: &http.Server{Handler: page}}
	stranger.Start()
	b.awaitNotice("Another program")
	has(t, b.text(), "rate-limits")
	stranger.Close()

	b.move(p, "block", "rate-limits/P7", "--note", "Meanwhile")
	b.serveOn(p, port)
	b.awaitLive()
	has(t, b.text(), "Meanwhile")
}

func TestBrowserFollowsARunnerUntilItIsKilled(t *testing.T) {
	b := newBrowser(t)
	p := unattended(t)
	p.bill("login/P1", reviewer, 350_000, 1.75)
	url, _ := b.serve(p)
	start := func(line string) *os.Process {
		runner := b.command("sh", "-c", "exec "+line)
		runner.Dir = p.dir
		p.must(runner.Start())
		t.Cleanup(func() {
			_ = runner.Process.Kill() // it may have ended
			_ = runner.Wait()
		})
		return runner.Process
	}
	awaitText := func(words string) {
		t.Helper()
		b.await(fmt.Sprintf("document.querySelector('main').textContent.includes(%q)", words))
	}
	b.open(url + "/runs/login")
	const line = "dotclaude run login --jobs 2"
	runner := start(line)
	b.await(`document.getElementById('login:P2').textContent.includes('on attempt 1 of 3')`)
	b.look("run-working")
	p.must(runner.Kill())
	awaitText("its runner was killed")
	lacks(t, b.text(), "running", "at work on it")
	b.visit("killed", url, map[string][]string{"/": {"Needs a person", "killed", line, "No agent is running"}})

	p.write(".git/limit", "")
	start(b.eval("document.querySelector('#needs .command').textContent"))
	awaitText("It sleeps until")
	b.visit("sleeping", url, map[string][]string{
		"/": {"Runs under way", "sleeping"}, "/runs": {"sleeping"}, "/runs/login": {"It sleeps until", "limited"},
	})

	const logLink = `document.querySelector('a[href^="/logs/"]')`
	b.open(url + "/runs/login")
	b.await(logLink + " !== null")
	b.do(chromedp.Navigate(b.eval(logLink + ".href")))
	has(t, b.eval("document.body.innerText"), `<script>document.title="pwned"</script> No luck`)
	b.expect("document.scripts.length + document.title", "0")
}
