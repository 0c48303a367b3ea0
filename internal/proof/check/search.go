package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"dotclaude/internal/proof"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/phrase"
)

// Origin is what a bisection found out about a requirement.
type Origin struct {
	// Since is the first bad commit. It is empty if the search was inconclusive.
	Since   string `json:"since,omitempty"`
	Subject string `json:"since_subject,omitempty"`
	Author  string `json:"since_author,omitempty"`
	// Suspects are the commits, oldest first, of which an inconclusive search knows that one is the first bad one.
	Suspects []string `json:"suspects,omitempty"`
	// Note says why the search was inconclusive, or what to know about its answer.
	Note string `json:"bisect_note,omitempty"`
}

// search looks through the history of HEAD for where each failing test went bad. Every run serves all of the tests.
type search struct {
	runner     proof.Runner
	repository git.Git
	head       string
	graph      *git.Graph
	// atHead has the state of each test that is searched for.
	atHead map[string]State
	// seen has their states at each commit that was tried, and tried has those commits in order.
	seen  map[string]map[string]State
	tried []string
	// confirmed has the commits whose tests ran twice.
	confirmed map[string]bool
	// verified has the commits at which the journals say that each test passed. It is read when it is first needed.
	verified map[string][]string
}

func newSearch(runner proof.Runner, repository git.Git, head string) *search {
	atHead := map[string]State{}
	return &search{
		runner: runner, repository: repository, head: head, atHead: atHead,
		seen: map[string]map[string]State{head: atHead}, confirmed: map[string]bool{head: true},
	}
}

// explain gives each requirement that has problems the origin of the earliest one.
func (s *search) explain(ctx context.Context, requirements []Requirement) error {
	for _, r := range requirements {
		for _, problem := range r.Problems {
			s.atHead[problem.Test] = problem.State
		}
	}
	for i, r := range requirements {
		var origins []Origin
		for _, problem := range r.Problems {
			origin, err := s.confirmedOrigin(ctx, problem.Test)
			if err != nil {
				return err
			}
			origins = append(origins, origin)
		}
		var err error
		requirements[i].Origin, err = s.describe(ctx, s.earliest(origins))
		if err != nil {
			return err
		}
	}
	return nil
}

func (s *search) earliest(origins []Origin) Origin {
	var first Origin
	for i, origin := range origins {
		if i == 0 || (origin.Since != "" && (first.Since == "" || s.precedes(origin.Since, first.Since))) {
			first = origin
		}
	}
	if open, found := lists.Find(origins, func(o Origin) bool { return o.Since == "" }); found {
		first.Note = cmp.Or(first.Note, open.Note)
	}
	return first
}

func (s *search) describe(ctx context.Context, origin Origin) (Origin, error) {
	if origin.Since == "" {
		return origin, nil
	}
	text, err := s.repository.Run(ctx,
		"log", "-1", "--no-show-signature", "--encoding=UTF-8", "--format=%aN%x00%s", origin.Since, "--")
	origin.Author, origin.Subject, _ = strings.Cut(text, "\x00")
	return origin, err
}

// precedes reports whether the history of the later commit has the earlier one.
func (s *search) precedes(earlier, later string) bool {
	_, found := s.graph.Descendants(earlier)[later]
	return found
}

// stateAt returns a test's state at a commit, and runs the tests there if that is not known.
func (s *search) stateAt(ctx context.Context, commit, test string) (State, error) {
	if s.seen[commit] == nil {
		if err := s.run(ctx, proof.Side{Commit: commit}); err != nil {
			return unknown, err
		}
	}
	return s.known(commit, test), nil
}

// known returns a test's state at a commit, or "" if that was not tried. That a test does not build tells nothing of
// it, unless that is what is wrong with it at HEAD.
func (s *search) known(commit, test string) State {
	state := s.seen[commit][test]
	if state == DidNotBuild && s.atHead[test] != DidNotBuild {
		return unknown
	}
	return state
}

func (s *search) run(ctx context.Context, side proof.Side) error {
	side.Name = "at " + git.Short(side.Commit) + " to find the first bad commit"
	result, err := s.runner.Run(ctx, side)
	if err != nil {
		return err
	}
	if !side.Again {
		s.seen[side.Commit] = map[string]State{}
		s.tried = append(s.tried, side.Commit)
	}
	for test := range s.atHead {
		if state := observe(result, test).State; !side.Again || state == passed {
			s.seen[side.Commit][test] = state
		}
	}
	return nil
}

// confirmedOrigin blames no commit for a single failure. If the test passes in a second run, the search goes on.
func (s *search) confirmedOrigin(ctx context.Context, test string) (Origin, error) {
	for {
		origin, err := s.origin(ctx, test)
		if err != nil || origin.Since == "" || s.confirmed[origin.Since] {
			return origin, err
		}
		s.confirmed[origin.Since] = true
		if err := s.run(ctx, proof.Side{Commit: origin.Since, Again: true}); err != nil {
			return Origin{}, err
		}
	}
}

func (s *search) origin(ctx context.Context, test string) (Origin, error) {
	good, err := s.recordedGood(ctx, test)
	if err != nil {
		return Origin{}, err
	}
	if good == "" {
		return s.walkBack(ctx, test, s.head)
	}
	return s.between(ctx, test, good, s.head)
}

// between finds the first bad commit on the way from one at which the test passes to a later one at which it does not.
// Every commit on that way comes after the test, so one that lacks it has taken it out.
func (s *search) between(ctx context.Context, test, good, bad string) (Origin, error) {
	way, err := s.narrow(ctx, test, s.way(good, bad), func(state State) bool { return state == passed })
	if err != nil {
		return Origin{}, err
	}
	if len(way) > 2 {
		const note = "the first bad commit for %s is one of %s; " +
			"all but the last do not build or prepare, or were not tried"
		return Origin{Suspects: way[1:], Note: fmt.Sprintf(note, test, listCommits(way[1:]))}, nil
	}
	return s.intoMerged(ctx, test, way[0], way[1])
}

func listCommits(commits []string) string { return phrase.List(lists.Map(commits, git.Short)) }

// way returns a line of commits from an earlier one to a later one. It keeps to first parents where it can.
func (s *search) way(from, to string) []string {
	descendants := s.graph.Descendants(from)
	leadsThere := func(commit string) bool {
		_, found := descendants[commit]
		return found
	}
	way := []string{to}
	for to != from {
		to, _ = lists.Find(s.graph.Parents[to], leadsThere)
		way = append(way, to)
	}
	slices.Reverse(way)
	return way
}

// intoMerged looks at what else a bad commit merged besides its good parent. A branch on which the test passed and
// then went bad has the culprit. If there is none, the test fails only with both sides, and the merge is to blame.
func (s *search) intoMerged(ctx context.Context, test, good, bad string) (Origin, error) {
	origin := Origin{Since: bad}
	for _, side := range lists.Filter(s.graph.Parents[bad], func(parent string) bool { return parent != good }) {
		state, err := s.stateAt(ctx, side, test)
		if err != nil {
			return Origin{}, err
		}
		if state == passed {
			continue
		}
		start, err := s.goodBefore(ctx, test, side, good)
		if err != nil {
			return Origin{}, err
		}
		if start != "" && state != unknown {
			return s.between(ctx, test, start, side)
		}
		if state != NotFound {
			const note = "it merged %s, which may have the cause, but the search for %s could not go into that branch"
			origin.Note = fmt.Sprintf(note, git.Short(side), test)
		}
	}
	return origin, nil
}

// goodBefore returns a commit at which the test passes and which a merged side shares with the good one, or "".
func (s *search) goodBefore(ctx context.Context, test, side, good string) (string, error) {
	forks, err := s.repository.Lines(ctx, "merge-base", "--all", good, side)
	if err != nil && git.ExitCode(err) != 1 { // 1 says that the two share no history
		return "", err
	}
	earlier := lists.Filter(s.passedAt(test), func(commit string) bool { return s.precedes(commit, side) })
	return s.firstGood(ctx, test, slices.Concat(forks, earlier))
}

// maxUnknown bounds the runs in a stretch of commits that tell nothing, which may be long.
const maxUnknown = 12

// narrow bisects a line of commits, of which the first is early and the last is not. It returns the part from the last
// early commit to the next that is not. Those between them tell nothing, or lie among many that do.
func (s *search) narrow(ctx context.Context, test string, line []string, isEarly func(State) bool) ([]string, error) {
	for {
		states := lists.Map(line, func(commit string) State { return s.known(commit, test) })
		first := 0
		for i, state := range states[:len(states)-1] {
			if isEarly(state) {
				first = i
			}
		}
		last := first + 1
		for last < len(line)-1 && (states[last] == "" || states[last] == unknown) {
			last++
		}
		line = line[first : last+1]
		next := nextToTry(states[first : last+1])
		if next < 0 {
			return line, nil
		}
		if _, err := s.stateAt(ctx, line[next], test); err != nil {
			return nil, err
		}
	}
}

// gap is a stretch of commits that were not tried, from first up to end.
type gap struct{ first, end int }

func (g gap) middle() int { return (g.first + g.end) / 2 }

func gapsIn(states []State) []gap {
	var gaps []gap
	for i, state := range states {
		switch {
		case state != "":
		case len(gaps) > 0 && gaps[len(gaps)-1].end == i:
			gaps[len(gaps)-1].end++
		default:
			gaps = append(gaps, gap{first: i, end: i + 1})
		}
	}
	return gaps
}

func widest(gaps []gap) gap {
	return slices.MaxFunc(gaps, func(a, b gap) int { return cmp.Compare(a.end-a.first, b.end-b.first) })
}

// nextToTry returns the index of the commit to try, or -1. The gaps at the two ends come first: between commits that do
// not build, most others do not either.
func nextToTry(states []State) int {
	gaps := gapsIn(states)
	outer := lists.Filter(gaps, func(g gap) bool { return g.first == 1 || g.end == len(states)-1 })
	if len(outer) > 0 {
		return widest(outer).middle()
	}
	if len(gaps) == 0 || len(lists.Filter(states, func(state State) bool { return state == unknown })) >= maxUnknown {
		return -1
	}
	return widest(gaps).middle()
}
