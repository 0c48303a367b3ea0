package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"dotclaude/integration/release"
)

// scenarioFile is the script of moves and refusals, relative to the root of the repository.
const scenarioFile = "integration/compat/scenario/moves.sh"

// recording is what one run of the scenario left.
type recording struct {
	calls []call
	// snapshots is the folder with the copies of the site that the script took on its way.
	snapshots string
	// stopped says why the script did not reach its end, if it did not.
	stopped string
}

// play runs the scenario on an empty site. The project's owner and the colleague may use different builds.
func (c *checker) play(owner, colleague release.Build) (recording, error) {
	if err := c.site.clear(); err != nil {
		return recording{}, err
	}
	callsDir, err := os.MkdirTemp(c.scratch, "calls")
	if err != nil {
		return recording{}, err
	}
	snapshots, err := os.MkdirTemp(c.scratch, "snapshots")
	if err != nil {
		return recording{}, err
	}
	cmd := exec.Command("sh", "-eu", filepath.Join(c.current.Source, scenarioFile))
	cmd.Dir = c.site.dir
	cmd.Env = slices.Concat(c.site.env, []string{
		"BIN=" + owner.Bin(), "COLLEAGUE_BIN=" + colleague.Bin(), "CALLS=" + callsDir, "SNAPSHOTS=" + snapshots,
	})
	var stderr strings.Builder
	cmd.Stderr = &stderr
	result := recording{snapshots: snapshots}
	if err := cmd.Run(); err != nil {
		result.stopped = fmt.Sprintf("%s stopped (%v): %s", scenarioFile, err, strings.TrimSpace(stderr.String()))
	}
	result.calls, err = readCalls(callsDir)
	return result, err
}

// readCalls reads the files that `exits` in helpers.sh wrote, in the order of the calls.
func readCalls(dir string) ([]call, error) {
	files, err := filepath.Glob(filepath.Join(dir, "*.args"))
	if err != nil {
		return nil, err
	}
	var calls []call
	for _, file := range files {
		parts := map[string]string{}
		for _, part := range []string{"args", "exit", "stdout", "stderr"} {
			text, err := os.ReadFile(strings.TrimSuffix(file, "args") + part)
			if err != nil {
				return nil, err
			}
			parts[part] = strings.TrimSpace(string(text))
		}
		exit, err := strconv.Atoi(parts["exit"])
		if err != nil {
			return nil, err
		}
		recorded := call{command: parts["args"], exit: exit, stdout: parts["stdout"], stderr: parts["stderr"]}
		calls = append(calls, recorded)
	}
	return calls, nil
}

// compareRecordings compares a run of the scenario with the release's own.
func (f *findings) compareRecordings(released, current recording, ids *idPairs) {
	f.compareCalls("in moves.sh", released.calls, current.calls, ids)
	if current.stopped != "" {
		f.add("stopped", current.stopped)
	}
}
