package main

import (
	"fmt"
	"regexp"
	"strings"
)

// slowdownTarget is how many times the release's time a row may take.
const slowdownTarget = 1.1

// bench times the same work under this build and under the release.
type bench struct {
	current  *site
	released *site
	only     *regexp.Regexp
	rounds   int
	// comparisons are the rows of the last table.
	comparisons []*comparison
	// matched says that -only has selected a row, of that table or another.
	matched bool
}

// comparison is one piece of work, with its times under each build.
type comparison struct {
	name  string
	times map[*site]samples
}

func (c *comparison) add(s *site, times samples) { c.times[s] = append(c.times[s], times...) }

func (c *comparison) median(s *site) float64 { return c.times[s].median() }

// wants reports whether -only selects a row.
func (b *bench) wants(name string) bool {
	wanted := b.only.MatchString(strings.ReplaceAll(name, "`", ""))
	b.matched = b.matched || wanted
	return wanted
}

// comparison returns the row of that name, and adds it if it is new.
func (b *bench) comparison(name string) *comparison {
	for _, c := range b.comparisons {
		if c.name == name {
			return c
		}
	}
	c := &comparison{name: name, times: map[*site]samples{}}
	b.comparisons = append(b.comparisons, c)
	return c
}

func (b *bench) sites() []*site { return []*site{b.current, b.released} }

// turns returns the builds in the order for a round. They alternate, so that neither always finds warm caches.
func (b *bench) turns(round int) []*site {
	for _, s := range b.sites() {
		s.recopy()
	}
	if round%2 == 1 {
		return []*site{b.released, b.current}
	}
	return b.sites()
}

// slowRounds is the number of rounds for work that takes seconds.
func (b *bench) slowRounds() int { return max(1, b.rounds/4) }

// printComparisons prints each row beside the release.
func (b *bench) printComparisons() error {
	if len(b.comparisons) == 0 && b.matched {
		return nil
	}
	if len(b.comparisons) == 0 {
		return fmt.Errorf("no row's name matches %s", b.only)
	}
	fmt.Printf("\n| Beside %s | This build (ms) | Release (ms) | Ratio (target %g) |\n|---|--:|--:|---|\n",
		b.released.build.Name, slowdownTarget)
	for _, c := range b.comparisons {
		current := c.median(b.current)
		if len(c.times[b.released]) == 0 {
			fmt.Printf("| %s | %.1f | | not in the release |\n", c.name, current)
			continue
		}
		released := c.median(b.released)
		ratio := current / released
		fmt.Printf("| %s | %.1f | %.1f | %.2f, %s |\n",
			c.name, current, released, ratio, verdict(ratio <= slowdownTarget))
	}
	return nil
}

func verdict(met bool) string {
	if met {
		return "met"
	}
	return "**missed**"
}
