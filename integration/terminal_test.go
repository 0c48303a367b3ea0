package integration

import (
	"io"
	"os/exec"
	"strconv"
	"strings"

	"github.com/creack/pty"
	"github.com/rogpeppe/go-internal/testscript"
)

// onTerminal is `terminal CODE args...`: `dotclaude args...` runs on a pseudo-terminal without colour, and must exit
// with the code. All that it showed there is then on stdout.
func onTerminal(ts *testscript.TestScript, _ bool, args []string) {
	must(ts, "env")
	cmd := exec.Command("dotclaude", args[1:]...)
	cmd.Dir = ts.MkAbs(".")
	cmd.Env = append(strings.Split(strings.TrimSpace(ts.ReadFile("stdout")), "\n"), "NO_COLOR=1")
	terminal, err := pty.Start(cmd)
	ts.Check(err)
	defer terminal.Close()
	shown, _ := io.ReadAll(terminal) // Linux reports the end as an error
	_ = cmd.Wait()                   // the exit code is checked below
	if code := strconv.Itoa(cmd.ProcessState.ExitCode()); code != args[0] {
		ts.Fatalf("exited with %s, want %s:\n%s", code, args[0], shown)
	}
	_, err = io.WriteString(ts.Stdout(), strings.ReplaceAll(string(shown), "\r\n", "\n"))
	ts.Check(err)
}
