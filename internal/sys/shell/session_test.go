package shell

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"testing"
)

// inOtherGroup is stubborn under timeout(1), which makes a process group of its own.
func inOtherGroup(t *testing.T) string {
	if _, err := exec.LookPath("timeout"); err != nil {
		t.Skip("needs timeout")
	}
	return `timeout 600 sh -c "trap '' TERM; exec 4>pipe; echo up >&4; exec sleep 600" & read x <go; `
}

func TestOtherGroupsEndWithTheShell(t *testing.T) {
	script := inOtherGroup(t)
	dir, gone := watch(t, func() {})
	if _, err := Run(t.Context(), Command{Script: script, Dir: dir}); err != nil {
		t.Error(err)
	}
	gone()
}

func TestOtherGroupsEndOnCancel(t *testing.T) {
	script := inOtherGroup(t)
	ctx, cancel := context.WithCancel(t.Context())
	dir, gone := watch(t, cancel)
	if _, err := Run(ctx, Command{Script: script + "wait", Dir: dir}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	gone()
}

func TestOtherGroupsEndWhenTheCallerIsKilled(t *testing.T) {
	script := inOtherGroup(t)
	if _, err := os.Stat("/proc/self/stat"); err != nil {
		t.Skip("needs /proc")
	}
	callerDir := os.Getenv("SHELL_TEST_CALLER")
	if callerDir != "" {
		// This is the copy of the test that the code below starts. The script kills it.
		_, _ = Run(t.Context(), Command{Script: script + "kill -9 $PPID; wait", Dir: callerDir})
		return
	}
	dir, gone := watch(t, func() {})
	caller := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	caller.Env = append(os.Environ(), "SHELL_TEST_CALLER="+dir)
	err := caller.Run()
	if exitStatus(caller.ProcessState) != 137 {
		t.Errorf("the caller was not killed: %v", err)
	}
	gone()
}
