package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
)

// publicPackage is the one package that other programs may import.
const publicPackage = "dotclaude/store"

// checkAPI has apidiff list the incompatible changes to what the public package exports.
func (c *checker) checkAPI() (*findings, error) {
	// go.mod pins apidiff. The release's go.mod may not, so it is run by its path.
	apidiff, err := toolOutput(c.current.Source, "go", "tool", "-n", "apidiff")
	if err != nil {
		return nil, err
	}
	releasedAPI := filepath.Join(c.scratch, "released.api")
	if _, err := toolOutput(c.released.Source, apidiff, "-w", releasedAPI, publicPackage); err != nil {
		return nil, err
	}
	currentAPI := filepath.Join(c.scratch, "current.api")
	if _, err := toolOutput(c.current.Source, apidiff, "-w", currentAPI, publicPackage); err != nil {
		return nil, err
	}
	// apidiff exits 0 whatever it finds.
	changes, err := toolOutput(c.scratch, apidiff, "-incompatible", releasedAPI, currentAPI)
	if err != nil {
		return nil, err
	}
	found := newFindings()
	found.compared = 1
	for line := range strings.Lines(changes) {
		change := strings.TrimSpace(strings.TrimPrefix(line, "- "))
		found.add(change, publicPackage+": "+change)
	}
	return found, nil
}

// toolOutput runs a Go tool in the user's environment, and returns its trimmed stdout.
func toolOutput(dir, name string, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.Command(name, args...)
	cmd.Dir = dir
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s", name, strings.Join(args, " "), err, &stderr)
	}
	return strings.TrimSpace(string(output)), nil
}
