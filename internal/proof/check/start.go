package check

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/proof/testreport"
	"dotclaude/internal/spec/bindings"
	"dotclaude/internal/spec/history"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
)

// This file finds the commit that a bisection starts from: one at which the test passes.

// maxHints bounds the commits that are tried from each kind of record.
const maxHints = 3

// recordedGood returns a commit at which the test passes, or "". It tries those that it has run already, then those
// that wrote the test into the living proofs, and then those at which a verify bound it.
func (s *search) recordedGood(ctx context.Context, test string) (string, error) {
	if known := s.passedAt(test); len(known) > 0 {
		return known[0], nil
	}
	written := strings.Trim(bindings.Quote(test), `"`)
	commits, err := s.repository.Lines(ctx, "log", "--format=%H", "--no-show-signature", "--no-follow",
		fmt.Sprintf("--max-count=%d", maxHints), "-S"+written, s.head, "--", project.ProofsDir)
	if err != nil {
		return "", err
	}
	good, err := s.firstGood(ctx, test, commits)
	if err != nil || good != "" {
		return good, err
	}
	return s.firstGood(ctx, test, s.verifiedAt(test))
}

// passedAt returns the commits at which the test was seen to pass, starting with one that none of the others follows.
func (s *search) passedAt(test string) []string {
	var commits []string
	for _, commit := range s.tried {
		switch {
		case s.known(commit, test) != passed:
		case len(commits) > 0 && s.precedes(commits[0], commit):
			commits = slices.Insert(commits, 0, commit)
		default:
			commits = append(commits, commit)
		}
	}
	return commits
}

func (s *search) firstGood(ctx context.Context, test string, commits []string) (string, error) {
	for _, commit := range commits {
		state, err := s.stateAt(ctx, commit, test)
		if err != nil || state == passed {
			return commit, err
		}
	}
	return "", nil
}

// verifiedAt returns the last commits in the history of HEAD at which the journals say that the test passed.
func (s *search) verifiedAt(test string) []string {
	if s.verified == nil {
		s.verified = map[string][]string{}
		for source := range history.Scan(s.repository.Dir).Changes() {
			for _, event := range source.Events {
				if commit := s.graph.Resolve(event.SHA); commit != "" && event.Proof != nil {
					for _, binding := range event.Proof.Bindings {
						s.verified[binding.Test] = append(s.verified[binding.Test], commit)
					}
				}
			}
		}
	}
	commits := s.verified[test]
	if len(commits) == 0 {
		for _, id := range slices.Sorted(maps.Keys(s.verified)) {
			if testreport.CanMean(test, id) {
				commits = append(commits, s.verified[id]...)
			}
		}
	}
	commits = slices.Clone(commits[max(0, len(commits)-maxHints):])
	slices.Reverse(commits)
	return commits
}

// maxGuesses bounds the further runs that look for a test which none of the commits tried so far has.
const maxGuesses = 8

// walkBack searches from a bad commit along first parents, in steps that double. It is for a test of which
// no record has led to a good commit.
func (s *search) walkBack(ctx context.Context, test, bad string) (Origin, error) {
	line := []string{bad}
	for parents := s.graph.Parents[bad]; len(parents) > 0; parents = s.graph.Parents[parents[0]] {
		line = append(line, parents[0])
	}
	exists := s.known(bad, test) != NotFound
	for previous, back := 0, 1; previous < len(line)-1; previous, back = back, min(2*back, len(line)-1) {
		state, err := s.stateAt(ctx, line[back], test)
		switch {
		case err != nil:
			return Origin{}, err
		case state == passed:
			return s.between(ctx, test, line[back], bad)
		case state == NotFound && exists:
			return s.sinceItsStart(ctx, test, line[:back+1])
		}
		exists = exists || (state != NotFound && state != unknown)
	}
	for range maxGuesses {
		gaps := gapsIn(lists.Map(line, func(commit string) State { return s.known(commit, test) }))
		if exists || len(gaps) == 0 {
			break
		}
		commit := line[widest(gaps).middle()]
		state, err := s.stateAt(ctx, commit, test)
		if err != nil {
			return Origin{}, err
		}
		if state == passed {
			return s.between(ctx, test, commit, bad)
		}
	}
	oldest := git.Short(line[len(line)-1])
	note := fmt.Sprintf("%s passes at none of the commits that were tried, back to %s", test, oldest)
	if s.repository.IsShallow(ctx) {
		note += "; this clone is shallow, so run: git fetch --unshallow"
	}
	return Origin{Note: note}, nil
}

// sinceItsStart searches a line of commits, newest first, whose last one is from before the test was written.
func (s *search) sinceItsStart(ctx context.Context, test string, newestFirst []string) (Origin, error) {
	bad := newestFirst[0]
	// A test that is gone at the newest commits was there before them.
	there := slices.IndexFunc(newestFirst, func(commit string) bool {
		return !slices.Contains([]State{"", unknown, NotFound}, s.known(commit, test))
	})
	line := slices.Clone(newestFirst[there:])
	slices.Reverse(line)
	line, err := s.narrow(ctx, test, line, func(state State) bool { return state == passed || state == NotFound })
	if err != nil {
		return Origin{}, err
	}
	if s.known(line[0], test) == passed {
		return s.between(ctx, test, line[0], bad)
	}
	if len(line) > 2 {
		const note = "%s passes at none of the commits that were tried; it came with one of %s"
		return Origin{Suspects: line[1:], Note: fmt.Sprintf(note, test, listCommits(line[1:]))}, nil
	}
	first := line[1]
	for _, side := range s.graph.Parents[first][1:] {
		state, err := s.stateAt(ctx, side, test)
		switch {
		case err != nil:
			return Origin{}, err
		case state == passed:
			return s.between(ctx, test, side, first)
		case state != NotFound && state != unknown:
			return s.walkBack(ctx, test, side)
		}
	}
	const note = "%s came with this commit, and does not pass even there; the cause may lie outside the repository"
	return Origin{Since: first, Note: fmt.Sprintf(note, test)}, nil
}
