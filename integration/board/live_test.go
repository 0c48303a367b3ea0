//go:build browser

package board

import (
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
)

// visit opens each page, finds its words there in order, and looks at it.
func (b *browser) visit(name, url string, pages map[string][]string) {
	b.Helper()
	for path, words := range pages {
		b.open(url + path)
		has(b, b.text(), words...)
		b.look(name + strings.NewReplacer("/", "_", "?", "_", "=", "_").Replace(path))
	}
}

func TestBrowserShowsEveryPage(t *testing.T) {
	b := newBrowser(t)
	p := busy(t)
	url, _ := b.serve(p)
	b.visit("busy", url, map[string][]string{
		"/":                       {"Needs a person", "Open changes", "Agents at work", "Usage"},
		"/changes":                {"rate-limits", "api-keys"},
		"/changes/rate-limits":    {"Token bucket", "A steady rate", "Timeline"},
		"/changes/audit-log":      {"记录管理操作", "how long are entries kept?"},
		"/changes/rate-limits/P1": {"Attempt 2", "Attempt 1", "wall clock", "Brief"},
		"/changes/rate-limits/P4": {"request 21 of 20"},
		"/specs":                  {"auth"},
		"/specs/auth":             {"A key names its account", "Keys expire"},
		"/requirements/REQ-2":     {"90 days", "365 days"},
		"/search?q=keys":          {"Keys expire"},
	})
	b.open(url + "/changes/key-expiry")
	const thenIsBesideItsCommand = `(offer => offer.previousElementSibling.textContent == 'Then' &&
		offer.previousElementSibling.offsetLeft < offer.offsetLeft)(document.querySelector('.next .offer'))`
	b.expect(thenIsBesideItsCommand, "true")

	file := filepath.Join(t.TempDir(), "board.html")
	p.exits(0, "board", "--export", file)
	b.open("file://" + file)
	b.look("export")
	b.expect("performance.getEntriesByType('resource').length + document.scripts.length", "0")
	const brokenLinks = `[...document.querySelectorAll('a')].map(a => a.getAttribute('href'))
		.filter(href => !document.getElementById(href.slice(1)))`
	b.expect(brokenLinks, "")
}

func TestBrowserFollowsMovesAndKeepsItsPlace(t *testing.T) {
	b := newBrowser(t)
	p := busy(t)
	url, stop := b.serve(p)
	b.do(chromedp.EmulateViewport(1280, 400))

	// A row above the focused one goes, and a new one comes. The focused link stays where it is on the screen.
	b.open(url)
	const link = `document.querySelector('#open a[href="/changes/key-expiry"]')`
	b.do(chromedp.KeyEvent("/"))
	b.eval("document.activeElement.select()")
	b.do(chromedp.KeyEvent("half typed"))
	b.eval(link + ".focus(), " + link + ".scrollIntoView(), window.place = " + link + ".getBoundingClientRect().top")
	b.move(p, "block", "rate-limits/P7", "--note", "A new reason")
	b.await("document.querySelector('#needs').textContent.includes('A new reason')")
	b.expect("document.activeElement == "+link, "true")
	b.expect("scrollY > 0 && Math.abs("+link+".getBoundingClientRect().top - window.place) < 2", "true")
	b.expect("document.getElementById('q').value", "half typed")
	b.expect("document.title", "(6) Overview · gateway")

	// A focused row that moves in its list keeps the focus.
	b.move(p, "block", "key-expiry/P1", "--note", "Another reason")
	b.await("document.querySelector('#open li').id == 'open:key-expiry'")
	b.expect("document.activeElement == "+link, "true")

	// In the graph, the focused node changes its state, and what the reader unfolded stays so.
	b.open(url + "/changes/rate-limits")
	const node = `document.querySelector('.roomy a[href$="/P5"]')`
	b.eval("document.querySelector('details').open = true, " + node + ".focus(), window.place = scrollY")
	b.move(p, "review", "rate-limits/P5", "approve")
	b.await(node + ".querySelector('.state').textContent == 'approved'")
	b.expect("document.activeElement == "+node, "true")
	b.expect("document.querySelector('details').open", "true")
	b.expect("scrollY == window.place", "true")

	// The keyboard leads on to the package, which follows too.
	b.do(chromedp.KeyEvent(kb.Enter))
	b.await("document.title.startsWith('rate-limits/P5') && document.readyState == 'complete'")
	b.eval("window.loaded = true")
	b.move(p, "merge", "rate-limits/P5")
	b.await("window.loaded && document.querySelector('#attempts').textContent.includes('Merged')")
	b.checkConsole()

	// Without its server, the page says that it is no longer live. The browser logs the failed request,
	// which also shows that this test would have seen an error on the console.
	stop()
	b.await("document.getElementById('link').textContent == 'Offline'")
	if !eventually(func() bool { return strings.Contains(b.console(), "net::ERR_") }) {
		t.Fatal("the console shows no failed request")
	}
}

func TestBrowserLeadsFromAnEmptyProjectToItsFirstChange(t *testing.T) {
	b := newBrowser(t)
	p := newProject(t, time.Now())
	url, _ := b.serve(p)
	b.visit("empty", url, map[string][]string{"/specs": {"no living spec"}, "/search": {"Type some words"}})
	b.visit("empty", url, map[string][]string{"/": {"No change is open", "dotclaude spec specify <id>"}})
	b.eval("window.loaded = true")
	b.move(p, "specify", "first")
	b.await("window.loaded && document.querySelector('#open')?.textContent.includes('first')")
	b.checkConsole()
}

func TestBrowserShowsMarkupAsText(t *testing.T) {
	b := newBrowser(t)
	url, _ := b.serve(hostile(t))
	for _, path := range hostilePages() {
		b.visit("hostile", url, map[string][]string{path: {"<script>document.title='pwned'</script>"}})
		b.expect(`document.querySelectorAll('main script, img, a[href^="javascript" i]').length`, "0")
	}
	b.open(url + "/changes/evil/P1")
	b.expect("document.querySelector('h1').innerText", "P1 "+script)
	b.expect("document.title", "evil/P1 · gateway")

	// The policy would stop a script that got in.
	b.eval("document.body.append(Object.assign(document.createElement('script'), {text: 'window.ran = true'}))")
	b.expect("window.ran", "undefined")
}

func TestBrowserDrawsTwoHundredPackages(t *testing.T) {
	b := newBrowser(t)
	url, _ := b.serve(wide(t))
	b.visit("wide", url, map[string][]string{"/changes/port": {"Wave 20", "P200"}})
	b.expect("document.querySelectorAll('.roomy .node').length", "200")
	const texts = "[...document.querySelectorAll('.roomy .node text')]"
	b.expect(texts+".filter(text => text.textContent.includes('…')).length", "0")
}

func TestBrowserShowsTheOpenSpecCorpus(t *testing.T) {
	p := openSpecCorpus(t)
	b := newBrowser(t)
	url, _ := b.serve(p)
	b.visit("corpus", url, map[string][]string{
		"/":                               {"22 open changes"},
		"/changes":                        {"22 open", "83 finished"},
		"/specs":                          {"36 specs", "251 requirements"},
		"/specs/cli-archive":              {"Scenario"},
		"/search?q=archive+command":       {"cli-archive"},
		"/requirements/REQ-21":            {"Archive Process", "living"},
		"/changes/make-codex-skills-only": {"About", "Requirements"},
		"/changes/add-archive-command":    {"archived"},
	})
}
