//go:build browser

package board

import (
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

func TestBrowserShowsProof(t *testing.T) {
	b := newBrowser(t)
	p := proved(t)
	p.at(60).spec("check")
	p.amendTimeout()
	url, _ := b.serve(p)
	b.open(url + "/specs/auth")
	p.breakLockout()
	p.at(120).exits(1, "spec", "check", "--bisect")
	b.await("document.querySelector('#REQ-1 .badge').textContent == 'broken'")
	b.visit("proof", url, map[string][]string{
		"/":                   {"Needs a person", "TestAttempts fails"},
		"/specs":              {"1 broken"},
		"/specs/auth":         {"Attempts is 6", "weak evidence", "needs a printer"},
		"/changes/login":      {"failed before", "broken", "did-not-build"},
		"/changes/shorter":    {"Doubt:", "Its living text"},
		"/changes/shorter/P1": {"Doubt:"},
		"/requirements/REQ-2": {"15 minutes", "30 minutes"},
	})
}

func TestBrowserShowsTheClaimsOfOtherClones(t *testing.T) {
	b := newBrowser(t)
	p := newProject(t, time.Now().Add(-2*time.Hour))
	p.planRateLimits()
	p.brief("rate-limits/P9", "docs", "Describe the limits", 1, "", "REQ-6")
	p.brief("rate-limits/P10", "load", "Add a load test", 1, "", "REQ-3")
	p.spec("plan", "rate-limits")
	bo := p.teamUp()
	bo.at(60).spec("implement", "rate-limits/P1")
	bo.at(70).finish("rate-limits/P1", "bucket")
	bo.spec("implement", "rate-limits/P2", "--note", "The old format must keep working.")
	bo.at(80).spec("implement", "rate-limits/P9")
	bo.spec("implement", "rate-limits/P10")
	p.editClaim("P9", map[string]any{"by": "build", "machine": "ci-1", "lease": 60})
	p.editClaim("P10", map[string]any{"by": "build", "machine": "ci-2", "lease": 60, "stuck": true})
	p.at(100).exits(0, "sync")
	p.at(110).exits(0, "sync")
	url, _ := b.serve(p)
	b.visit("team", url, map[string][]string{
		"/":                       {inOtherClones, "claimed", "lapsed", "stuck", "done there", "Fetched from origin"},
		"/changes/rate-limits":    {inOtherClones, "The old format"},
		"/changes/rate-limits/P2": {inOtherClones, "The old format"},
	})
}

// overprintedIDs finds each id in a graph that touches the word or the icon of its state.
const overprintedIDs = `[...document.querySelectorAll('.node .id')].filter(id =>
	[...id.parentNode.querySelectorAll('.state, use')].some(state => {
		const a = id.getBoundingClientRect(), b = state.getBoundingClientRect();
		return a.width && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
	})).map(id => id.textContent)`

func TestBrowserKeepsLongIDsOffTheirStates(t *testing.T) {
	b := newBrowser(t)
	url, _ := b.serve(mostlyByHand(t))
	b.visit("long-ids", url, map[string][]string{"/changes/move": {"switch-over", "Timeline"}})
	for _, width := range []int64{375, 1280} {
		b.do(chromedp.EmulateViewport(width, 800))
		b.expect(overprintedIDs, "")
	}
}

func TestBrowserHasContentsAtEachWidth(t *testing.T) {
	b := newBrowser(t)
	p := newProject(t, time.Now())
	p.longSpec()
	url, _ := b.serve(p)
	b.visit("order", url, map[string][]string{"/specs/orders": {"Refunds"}})
	const visibleLinks = `[...document.querySelectorAll('a[href="#REQ-13"]')].filter(a => a.checkVisibility())`
	b.do(chromedp.EmulateViewport(1280, 400))
	b.expect(visibleLinks+".length", "1")
	b.do(chromedp.EmulateViewport(375, 400))
	b.expect(visibleLinks+".length", "0")
	b.expect("document.querySelector('.folded-contents summary').checkVisibility()", "true")
	b.eval("document.querySelector('.folded-contents summary').click()")
	b.eval(visibleLinks + "[0].click()")
	const top = "document.getElementById('REQ-13').getBoundingClientRect().top"
	b.await(top + " >= 0 && " + top + " < innerHeight")
}

func TestBrowserShowsTheLinesOfAVerify(t *testing.T) {
	b := newBrowser(t)
	url, _ := b.serve(noisy(t))
	b.visit("noisy", url, map[string][]string{"/": {"verify failed"}})
	b.expect("document.querySelector('#needs .lines').innerText", "set -e\ntest -d src\n./check src/noise")
	b.visit("noisy", url, map[string][]string{"/changes/noise/P1": {"64 KiB"}})
	b.expect("document.querySelector('#attempts .lines').innerText", "set -e\ntest -d src\n./check src/noise")
}

func TestBrowserShowsWhatWasGivenUp(t *testing.T) {
	b := newBrowser(t)
	url, _ := b.serve(canceled(t))
	b.visit("canceled", url, map[string][]string{
		"/changes/rate-limits": {"load balancer"},
		"/changes":             {"Nobody asked"},
	})
	url, _ = b.serve(undelivered(t))
	b.visit("undelivered", url, map[string][]string{
		"/requirements/REQ-2": {"undelivered", "living"},
		"/changes/tighten":    {"undelivered"},
	})
}

func TestBrowserMarksWhatDiffersInTheOpenSpecCorpus(t *testing.T) {
	p := openSpecCorpus(t)
	b := newBrowser(t)
	url, _ := b.serve(p)
	b.visit("marks", url, map[string][]string{"/requirements/REQ-189": {"Archive Process", "living"}})
	b.expect("[...document.querySelectorAll('.version ins')].some(ins => ins.textContent.includes('keeping'))", "true")
}
