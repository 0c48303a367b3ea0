package board

import (
	"sync"
	"time"
)

const (
	// settling is how old its files must be for a stamp to count. File times are coarse, and SQLite writes a commit
	// a moment before readers see it, so a younger stamp may stay the same while the page changes.
	settling = 2 * time.Second
	// No stamp covers the files of a checkout, whose edits can change a step. So a page is rendered again after
	// shortestTrust in any case, or after trustFactor times what it took, if that is longer.
	shortestTrust = 5 * time.Second
	trustFactor   = 50
	// maxRemembered bounds the addresses whose last answer is kept.
	maxRemembered = 256
)

// polls remembers the last answer for each address, to tell a browser that its page is current without rendering it.
type polls struct {
	mutex   sync.Mutex
	answers map[string]answer
}

// answer is a page that was sent, without its text.
type answer struct {
	tag, identity string
	sources       *sources
	stamp         uint64
	// It counts from the time that it shows until the time until, both by clock.
	from, until time.Time
	clock       func() time.Time
}

func newPolls() *polls { return &polls{answers: map[string]answer{}} }

// current returns the last answer for the address, if it has that tag and nothing that it was made from has changed.
func (p *polls) current(address, tag string) (answer, bool) {
	p.mutex.Lock()
	last, found := p.answers[address]
	p.mutex.Unlock()
	if !found || last.tag != tag {
		return answer{}, false
	}
	if now := last.clock(); now.Before(last.from) || !now.Before(last.until) {
		return answer{}, false
	}
	stamp, _ := last.sources.stamp()
	return last, stamp == last.stamp
}

// remember keeps the tag of a page that the loader has read since began.
func (p *polls) remember(address, tag string, l loader, began time.Time) {
	last := answer{
		tag: tag, identity: identityOf(l.ws.Project), sources: l.sources,
		from: l.now.Round(0), clock: l.ws.Project.Now, // Round drops the reading that stands still in a suspend
	}
	l.sources.changesAt(last.from.Add(max(shortestTrust, trustFactor*time.Since(began))))
	last.until = l.sources.due
	var newest time.Time
	last.stamp, newest = l.sources.stamp()

	p.mutex.Lock()
	defer p.mutex.Unlock()
	if len(p.answers) >= maxRemembered {
		clear(p.answers)
	}
	if newest.After(began.Add(-settling)) {
		delete(p.answers, address)
		return
	}
	p.answers[address] = last
}
