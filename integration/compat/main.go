// Command compat checks that what worked with a released commit works with this build: the exports of store, the
// commands and flags, exit codes, refusal codes, JSON fields, view columns, and journals that both can read.
//
// scenario/moves.sh has the moves and reads.go the reads. leeway.go lists the values that may differ.
//
// Run it with `make check-compat`, which builds bin/ first. It exits 1 if anything differs.
package main

import (
	"fmt"
	"os"
	"path/filepath"

	"dotclaude/integration/release"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "check-compat:", err)
		os.Exit(1)
	}
}

func run() error {
	root, err := os.Getwd()
	if err != nil {
		return err
	}
	commits, err := release.Commits(root)
	if err != nil {
		return err
	}
	for _, commit := range commits {
		if err := checkRelease(root, commit); err != nil {
			return err
		}
	}
	return nil
}

func checkRelease(root, commit string) error {
	released, err := release.Make(root, commit)
	if err != nil {
		return err
	}
	// Outside the repository, whose own files git and the search for rules would otherwise find.
	temp, err := os.MkdirTemp("", "dotclaude-compat")
	if err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	scratch, err := filepath.EvalSymlinks(temp)
	if err != nil {
		return err
	}
	site, err := newSite(scratch)
	if err != nil {
		return err
	}

	fmt.Printf("This build beside %s:\n", released.Name)
	c := &checker{released: released, current: release.Current(root), scratch: scratch, site: site}
	if err := c.run(); err != nil {
		return err
	}
	if c.failed {
		return fmt.Errorf("this build is not compatible with %s", released.Name)
	}
	return nil
}
