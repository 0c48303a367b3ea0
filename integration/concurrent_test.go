package integration

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
)

// atOnce runs the command in 16 processes, and counts their outputs.
func (c checkout) atOnce(args ...string) map[string]int {
	var group sync.WaitGroup
	var mutex sync.Mutex
	outputs := map[string]int{}
	for range 16 {
		group.Go(func() {
			output, err := c.command(args...).CombinedOutput()
			first, _, _ := strings.Cut(string(output), "\n")
			if err != nil {
				first = err.Error() + ": " + first
			}
			mutex.Lock()
			defer mutex.Unlock()
			outputs[first]++
		})
	}
	group.Wait()
	return outputs
}

func TestOfSixteenClaimsOneWins(t *testing.T) {
	c := newCheckout(t, t.TempDir())
	c.run("init") // otherwise the winner would also say that it wrote the formatters' settings
	outputs := c.atOnce("spec", "implement", "change-5/P5")
	const refusal = "exit status 1: refused (already-started): " +
		"change-5/P5 is already being worked on; a note takes it over"
	if outputs["change-5: P5 planned -> doing"] != 1 || outputs[refusal] != 15 {
		t.Errorf("%v", outputs)
	}
	c.run("doctor")
}

func TestSixteenFirstOpensAllSucceed(t *testing.T) {
	c := newCheckout(t, t.TempDir())
	outputs := c.atOnce("spec", "status")
	if outputs["◆ change-5 implementing 2/10"] != 16 {
		t.Errorf("building from files: %v", outputs)
	}
	if err := os.RemoveAll(filepath.Join(c.dir, ".dotclaude")); err != nil {
		t.Fatal(err)
	}
	outputs = c.atOnce("init")
	diagnosis := c.run("doctor")
	if len(outputs) != 1 || !strings.Contains(diagnosis, "integrity ok") {
		t.Errorf("creating: %v\n%s", outputs, diagnosis)
	}
}

func TestAReadOnlyStoreCanBeReadAndAMoveNamesTheCure(t *testing.T) {
	// Another user must be able to reach the folder and the program, because root may write anywhere.
	top, err := os.MkdirTemp("", "read-only")
	if err != nil {
		t.Fatal(err)
	}
	shell := func(script string) {
		if output, err := exec.Command("sh", "-c", script, top).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	t.Cleanup(func() { shell(`chmod -R u+w "$0" && rm -r "$0"`) })
	c := newCheckout(t, filepath.Join(top, "repo"))
	shell(`cp "$(command -v dotclaude)" "$0" && chmod 755 "$0"`)
	restricted := func(args ...string) (string, error) {
		cmd := c.command(args...)
		cmd.Path = filepath.Join(top, "dotclaude")
		if os.Getuid() == 0 {
			cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
		}
		output, err := cmd.CombinedOutput()
		return string(output), err
	}
	// First there is no store, then one as a writer leaves it, and then as a reader does.
	for _, before := range [][]string{{"--version"}, {"init"}, {"spec", "list"}} {
		shell(`chmod -R u+w "$0"`)
		c.run(before...)
		shell(`chmod -R a-w "$0"`)
		output, err := restricted("spec", "status")
		if err != nil || !strings.Contains(output, "implementing 2/10") {
			t.Errorf("after %v, status gave %v: %s", before, err, output)
		}
		output, err = restricted("spec", "block", "change-5/P5", "--note", "x")
		if err == nil || !strings.Contains(output, c.dir) || !strings.Contains(output, "write permission") {
			t.Errorf("after %v, a move gave %v: %s", before, err, output)
		}
	}
}
