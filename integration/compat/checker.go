package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"dotclaude/integration/release"
	"dotclaude/internal/text/phrase"
)

// checker compares this build with one release.
type checker struct {
	released release.Build
	current  release.Build
	scratch  string
	site     site
	// failed says that a check has found a difference.
	failed bool
}

// run makes every check, and prints the results. An error means that a check could not be made.
func (c *checker) run() error {
	api, err := c.checkAPI()
	if err != nil {
		return err
	}
	c.print("what store exports", "package", api)

	commands, err := c.checkCommands()
	if err != nil {
		return err
	}
	c.print("commands and flags", "command", commands)

	released, err := c.play(c.released, c.released)
	if err != nil {
		return err
	}
	if released.stopped != "" {
		return errors.New("under " + c.released.Name + ", " + released.stopped)
	}

	current, err := c.play(c.current, c.current)
	if err != nil {
		return err
	}
	ids := newIDPairs()
	moves := newFindings()
	moves.compareRecordings(released, current, ids)
	c.print("moves and refusals", "call", moves)

	mixed, err := c.play(c.current, c.released)
	if err != nil {
		return err
	}
	team := newFindings()
	team.compareRecordings(released, mixed, newIDPairs())
	c.print("the same with a colleague who syncs with the release", "call", team)

	return c.checkReads(released, current, ids)
}

// checkReads compares every read at each snapshot of the scenario. ids pairs the ids of the two recordings.
func (c *checker) checkReads(released, current recording, ids *idPairs) error {
	snapshots, err := os.ReadDir(released.snapshots)
	if err != nil {
		return err
	}
	kept, rebuilt, own := newFindings(), newFindings(), newFindings()
	for _, entry := range snapshots {
		where := "at snapshot " + entry.Name()
		snapshot := filepath.Join(released.snapshots, entry.Name())
		if err := c.site.restore(snapshot); err != nil {
			return err
		}
		reads, err := c.listReads()
		if err != nil {
			return err
		}

		releasedCalls, currentCalls, err := c.readWithBoth(snapshot, rebuiltStore, reads)
		if err != nil {
			return err
		}
		rebuilt.compareCalls(where, releasedCalls, currentCalls, nil)

		releasedCalls, currentCalls, err = c.readWithBoth(snapshot, keptStore, reads)
		if err != nil {
			return err
		}
		kept.compareCalls(where, releasedCalls, currentCalls, nil)

		if current.stopped != "" {
			continue // reported already, and the snapshot may be missing
		}
		currentCalls, err = c.site.runReads(c.current, filepath.Join(current.snapshots, entry.Name()), keptStore, reads)
		if err != nil {
			return err
		}
		own.compareCalls(where, releasedCalls, currentCalls, ids)
	}
	c.print("reads of the release's project, with its store", "call", kept)
	c.print("reads of the release's project, with the store rebuilt from the journals", "call", rebuilt)
	if current.stopped == "" {
		c.print("reads of the project that this build wrote", "call", own)
	}
	return nil
}

// readWithBoth has each build make the reads on a copy of one snapshot.
func (c *checker) readWithBoth(snapshot string, mode storeMode, reads []read) (released, current []call, err error) {
	released, err = c.site.runReads(c.released, snapshot, mode, reads)
	if err != nil {
		return nil, nil, err
	}
	current, err = c.site.runReads(c.current, snapshot, mode, reads)
	return released, current, err
}

// print shows the result of one check. unit names what the check counted.
func (c *checker) print(check, unit string, found *findings) {
	messages := found.messages()
	verdict := "ok  "
	if len(messages) > 0 || found.compared == 0 {
		verdict = "FAIL"
		c.failed = true
	}
	fmt.Printf("%s %s (%s)\n", verdict, check, phrase.Count(found.compared, unit))
	for _, message := range messages {
		fmt.Println("     " + message)
	}
}
