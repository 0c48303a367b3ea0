//go:build browser

package board

import (
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// bestMatch is the range that the page has scrolled to.
const bestMatch = `[...CSS.highlights.get('best-match') ?? []][0]`

// bestMatchText is its text, with single spaces.
const bestMatchText = bestMatch + `?.toString().replace(/\s+/g, ' ')`

// bestMatchIsInView asks what is drawn where the match starts. Folded, covered or scrolled away, it is something else.
const bestMatchIsInView = `(range => {
	const box = range?.getClientRects()[0];
	if (!box) return false;
	const drawn = document.elementFromPoint(box.left + Math.min(4, box.width / 2), box.top + box.height / 2);
	return drawn === range.startContainer.parentElement && drawn.checkVisibility();
})(` + bestMatch + `)`

const bestMatchTop = `Math.round(` + bestMatch + `.getBoundingClientRect().top)`

// longText is more than a window is high.
func longText() string { return strings.Repeat("Some more is said here, to fill the page.\n\n", 40) }

// buried has each kind of text far down a long page, with a word that no other text has.
func buried(t testing.TB) *project {
	p := newProject(t, time.Now().Add(-time.Hour))
	p.write(".dotclaude/spec/specs/wild-life.md", head("spec", "capability: wild-life")+
		"# wild-life\n\n## Purpose\n\n"+longText()+"It counts each aardvark.\n\n## Requirements\n\n"+
		"### REQ-1: Burrows\n\n"+longText()+"A badger digs.\n\n"+
		"It keeps **cubs in** the\n`den`, and 用户登录失败后锁定API账户。\n\n"+
		"```\n"+strings.Repeat("wide ", 80)+"koala\n```\n\n"+
		"### REQ-2: Lemur counts\n\nThe badger is no marmot.\n")
	start := func(id, requirements string) {
		p.draft(id, id, "# "+id+"\n\n"+longText(), requirements)
	}
	start("old", "### REQ-3: Herds\n\n"+longText()+"A caribou walks.\n")
	p.brief("old/P1", "old", "Walk", 1, "", "REQ-3")
	p.plan("old")
	p.spec("implement", "old/P1")
	p.verify("old/P1", "old", "ok")
	p.spec("review", "old/P1", "approve")
	p.spec("merge", "old/P1")
	p.spec("accept", "old")
	p.spec("archive", "old")
	p.sh("f=.dotclaude/spec/specs/old.md; sed s/caribou/reindeer/ $f > new && mv new $f")

	start("reopened", "### REQ-6: Dens\n\n"+longText())
	p.brief("reopened/P1", "reopened", "Swim", 1, "", "REQ-6")
	p.plan("reopened")
	p.spec("implement", "reopened/P1")
	p.finish("reopened/P1", "reopened")
	p.spec("accept", "reopened")
	p.spec("archive", "reopened")
	p.spec("reopen", "reopened", "--reason", "A narwhal was left out.")

	start("open", "### REQ-4: Packs\n\n"+longText()+"A dingo runs.\n")
	p.brief("open/P1", "gecko", "Feed the ferret", 1, "", "REQ-4")
	p.sh("echo 'Mind the emu.' >> .dotclaude/spec/changes/open/packages/P1.md")
	p.sh(`f=.dotclaude/spec/changes/open/packages/P1.md
		awk '/^## Goal/ { print "# An okapi\n" } { print }' $f > new && mv new $f`)
	p.brief("open/P2", "later", "Rest", 1, "", "REQ-4")
	p.plan("open")
	p.brief("open/P2", "elsewhere", "Rest", 1, "", "REQ-4")
	p.spec("plan", "open")
	p.at(1).spec("implement", "open/P1", "--note", "An ibex was seen")
	p.at(2).verify("open/P1", "gecko", "ok")
	p.at(3).spec("review", "open/P1", "reject", "--decision", "fix-code",
		"--finding", "The heron is slow.\n"+longText(), "--finding", "A heron flies south in winter.")
	p.at(4).verify("open/P1", "gecko", "ok again")
	p.at(5).spec("review", "open/P1", "reject", "--decision", "fix-code", "--finding", longText())

	start("dropped", "### REQ-5: Flocks\n\n"+longText()+"A magpie sings.\n")
	p.brief("dropped/P1", "dropped", "Sing", 1, "", "REQ-5")
	p.plan("dropped")
	p.spec("drop", "dropped", "--reason", "Not now.")

	var many strings.Builder
	for n := 16; n <= 22; n++ {
		fmt.Fprintf(&many, "### REQ-%d: Draft %d\n\n%s", n, n, longText())
	}
	start("drafted", many.String()+"A jackal howls.\n")
	return p.at(10)
}

// clickHit searches, clicks the hit with the number, from 1, and waits until its page has marked what it can.
func (b *browser) clickHit(board, query string, number int) {
	b.Helper()
	b.open(board + "/search?q=" + url.QueryEscape(query))
	b.do(chromedp.Click(chromedp.CSS(fmt.Sprintf(".hits > li:nth-child(%d) .title a b", number))))
	b.await(`location.pathname != '/search' && CSS.highlights.has('best-match')`)
}

func TestBrowserShowsTheMatchOfEachKindOfHit(t *testing.T) {
	b := newBrowser(t)
	p := buried(t)
	board, _ := b.serve(p)
	policy := p.request(http.MethodGet, "localhost", "/specs/wild-life?find=x").Header().Get("Content-Security-Policy")
	has(t, policy, "default-src 'none'")
	lacks(t, policy, "unsafe")

	for _, width := range []int64{1280, 375} {
		b.do(chromedp.EmulateViewport(width, 700))
		for _, c := range []struct{ what, query, path, match string }{
			{"a spec's name", "wild-life", "/specs/wild-life", "wild-life"},
			{"a spec's Purpose", "aardvarks", "/specs/wild-life", "aardvark"},
			{"a living requirement", "digging badgers", "/specs/wild-life", "badger digs"},
			{"its id", "req-2", "/specs/wild-life", "REQ-2"},
			{"its title", "lemur", "/specs/wild-life", "Lemur"},
			{"a phrase across markup", `"keeps cubs in the den"`, "/specs/wild-life", "keeps cubs in the den"},
			{"Chinese", "登录", "/specs/wild-life", "登录"},
			{"English within Chinese", "api", "/specs/wild-life", "API"},
			{"the end of a wide line of code", "koala", "/specs/wild-life", "koala"},
			{"an earlier text", "caribou", "-old", "caribou"},
			{"an open change", "dingo", "/changes/open", "dingo"},
			{"a canceled change", "magpie", "dropped", "magpie"},
			{"a draft", "jack", "/changes/drafted", "jackal"},
			{"a brief", "emu", "/changes/open/P1", "emu"},
			{"a brief's title", "ferret", "/changes/open/P1", "ferret"},
			{"a finding", "heron flies", "/changes/open/P1", "heron flies"},
			{"a note", "ibex", "/changes/open/P1", "ibex"},
			{"a brief's first heading", "okapi", "/changes/open/P1", "okapi"},
			{"the reason of a reopen", "narwhal", "/changes/reopened", "narwhal"},
			{"the note of a revision", "owns", "/changes/open/P2", "owns"},
		} {
			b.clickHit(board, c.query, 1)
			onPage := fmt.Sprintf("location.pathname.endsWith(%q)", c.path)
			got := b.eval("[" + onPage + ", " + bestMatchText + ", " + bestMatchIsInView + "]")
			if got != "true,"+c.match+",true" {
				t.Errorf("%s, %d wide: on %s, the page, the match and whether it is in view are %s",
					c.what, width, b.eval("location"), got)
			}
			b.checkConsole()
		}
	}

	// Two findings of one review have the word, and each hit leads to its own.
	for number, want := range []string{"flies south", "is slow"} {
		b.clickHit(board, "heron", number+1)
		has(t, b.eval(bestMatch+".startContainer.data"), want)
		b.expect(bestMatchIsInView, "true")
	}
	// The same word in another requirement is not marked.
	b.clickHit(board, "marmot badger", 1)
	b.expect("[...CSS.highlights.get('match')].sort((a, b) => a.startOffset - b.startOffset)", "badger,marmot")
	b.look("hit")
	b.visit("notes", board, map[string][]string{
		"/changes/reopened": {"Notes", "Reopen", "narwhal"},
		"/changes/open/P2":  {"Notes", "Revise", "owns"},
	})
}

func TestBrowserKeepsTheMatchWhileThePageChanges(t *testing.T) {
	b := newBrowser(t)
	p := buried(t)
	board, _ := b.serve(p)
	b.do(chromedp.EmulateViewport(1280, 700))
	staysInPlace := func(match, news string, change func()) {
		t.Helper()
		b.clickHit(board, match, 1)
		// The reader scrolls on a little, and is not taken back.
		b.eval("window.scrollBy(0, 60)")
		top := b.eval(bestMatchTop)
		change()
		b.await("document.querySelector('main').textContent.includes(" + strconv.Quote(news) + ")")
		b.expect(bestMatchText, match)
		b.expect(bestMatchIsInView, "true")
		// Layout rounds to whole pixels.
		b.expect("Math.abs("+bestMatchTop+" - "+top+") <= 1", "true")
		b.checkConsole()
	}

	// A new attempt is put above the finding.
	staysInPlace("flies", "Attempt 3", func() { p.at(11).verify("open/P1", "gecko", "ok at last") })
	// The requirement stays unfolded while its package moves.
	staysInPlace("dingo", "approved by", func() { p.at(12).spec("review", "open/P1", "approve") })
	// The very text that has the match is replaced.
	staysInPlace("digs", "A young badger", func() {
		p.sh("f=.dotclaude/spec/specs/wild-life.md; sed 's/A badger/A young badger/' $f > new && mv new $f")
	})
}

func TestBrowserShowsCountsAndPagesOfHits(t *testing.T) {
	b := newBrowser(t)
	board, _ := b.serve(manyHits(t))
	b.visit("hits", board, map[string][]string{
		"/search?q=quota&page=2":    {"51 to 61 of 61 results", "Previous", "Page 2 of 2"},
		"/search?q=quota&kind=note": {"No note matches", "60 requirements, 1 spec"},
	})
}

func TestBrowserShowsTheMatchOfHitsInTheOpenSpecCorpus(t *testing.T) {
	p := openSpecCorpus(t)
	b := newBrowser(t)
	board, _ := b.serve(p)
	b.do(chromedp.EmulateViewport(1280, 700))
	for query, start := range map[string]string{
		`"in the project"`: "in the project",
		"configurat":       "configur",
		"REQ-138":          "req-138",
		"cli-archive":      "cli-archive",
	} {
		b.open(board + "/search?q=" + url.QueryEscape(query))
		count, err := strconv.Atoi(b.eval("Math.min(4, document.querySelectorAll('.hits > li').length)"))
		if err != nil || count == 0 {
			t.Fatalf("%s has %d hits: %v", query, count, err)
		}
		for number := 1; number <= count; number++ {
			b.clickHit(board, query, number)
			has(t, strings.ToLower(b.eval(bestMatchText)), start)
			b.expect(bestMatchIsInView, "true")
		}
	}
	b.visit("corpus-hits", board, map[string][]string{"/search?q=cli+archive": {"cli-archive", "Purpose"}})
}
