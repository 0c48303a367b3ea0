package shell

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
	"unicode/utf8"
)

func TestResults(t *testing.T) {
	t.Setenv("GIT_DIR", "/elsewhere")
	tests := []struct {
		script, output string
		exit           int
	}{
		{"echo a; echo b >&2; echo c", "a\nb\nc\n", 0},
		{"exit 3", "", 3},
		{"kill -9 $$", "", 137},
		{"cat; read x || echo closed", "closed\n", 0},
		{`echo "$ADDED ${GIT_DIR-unset} $#"; ls`, "yes unset 0\n", 0},
		{"true & wait; echo waited", "waited\n", 0},
		{`printf 'a\377b\0c'`, "a\uFFFDb\uFFFDc", 0},
	}
	for _, test := range tests {
		var live strings.Builder
		command := Command{Script: test.script, Dir: t.TempDir(), Env: []string{"ADDED=yes"}, Live: &live}
		got, err := Run(t.Context(), command)
		if err != nil || got.Exit != test.exit || got.Output != test.output || got.TimedOut {
			t.Errorf("%s: got %+v, %v", test.script, got, err)
		}
		if utf8.ValidString(live.String()) && live.String() != test.output {
			t.Errorf("%s: live copy %q", test.script, live.String())
		}
	}
}

func TestKeepsTheEndAsValidText(t *testing.T) {
	got, err := Run(t.Context(), Command{Script: "yes €€€€€€€ | head -n 100000; printf the-end."})
	if err != nil {
		t.Fatal(err)
	}
	if !utf8.ValidString(got.Output) || !strings.HasSuffix(got.Output, "€\nthe-end.") {
		t.Error("the output is not valid UTF-8, or lacks its end")
	}
	if len(got.Output) > OutputLimit || len(got.Output) < OutputLimit-3 {
		t.Errorf("kept %d bytes, want about %d", len(got.Output), OutputLimit)
	}
}

func TestMissingFolderIsAnError(t *testing.T) {
	got, err := Run(t.Context(), Command{Script: "true", Dir: filepath.Join(t.TempDir(), "gone")})
	if err == nil || got.Exit == 0 {
		t.Errorf("got %+v, %v", got, err)
	}
}

// stubborn leaves a child that ignores SIGTERM and keeps the named pipe open for as long as it lives.
const stubborn = "exec 4>pipe; (trap '' TERM; echo up >&4; exec sleep 600) & read x <go; "

// watch returns a folder for stubborn. It calls started once the child runs, and gone waits for its end.
func watch(t *testing.T, started func()) (dir string, gone func()) {
	dir = t.TempDir()
	for _, name := range []string{"pipe", "go"} {
		if err := syscall.Mkfifo(filepath.Join(dir, name), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	ended := make(chan error, 1)
	go func() { ended <- followChild(dir, started) }()
	return dir, func() {
		select {
		case err := <-ended:
			if err != nil {
				t.Error(err)
			}
		case <-time.After(time.Minute):
			t.Error("the child is still running")
		}
	}
}

// followChild waits for stubborn's child to start, lets the script go on, and returns when the child has ended.
func followChild(dir string, started func()) error {
	pipe, err := os.Open(filepath.Join(dir, "pipe"))
	if err != nil {
		return err
	}
	defer pipe.Close()
	reader := bufio.NewReader(pipe)
	if _, err := reader.ReadString('\n'); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, "go"), []byte("\n"), 0o600); err != nil {
		return err
	}
	started()
	_, err = io.Copy(io.Discard, reader)
	return err
}

func TestGroupEndsWithTheShell(t *testing.T) {
	dir, gone := watch(t, func() {})
	got, err := Run(t.Context(), Command{Script: stubborn + "echo done", Dir: dir})
	if err != nil || got.Exit != 0 || got.Output != "done\n" {
		t.Errorf("got %+v, %v", got, err)
	}
	gone()
}

func TestTimeoutIsNeverASuccess(t *testing.T) {
	dir, gone := watch(t, func() {})
	script := "trap 'echo tidy; exit 0' TERM; " + stubborn + "wait"
	got, err := Run(t.Context(), Command{Script: script, Dir: dir, Timeout: 2 * time.Second})
	if err != nil || !got.TimedOut || got.Exit != TimeoutExit || got.Output != "tidy\n" {
		t.Errorf("got %+v, %v", got, err)
	}
	gone()
}

func TestGroupEndsOnCancel(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	dir, gone := watch(t, cancel)
	got, err := Run(ctx, Command{Script: stubborn + "wait", Dir: dir})
	if !errors.Is(err, context.Canceled) || got.Exit == 0 {
		t.Errorf("got %+v, %v", got, err)
	}
	gone()
}

func TestGroupEndsWhenTheCallerIsKilled(t *testing.T) {
	callerDir := os.Getenv("SHELL_TEST_CALLER")
	if callerDir != "" {
		// This is the copy of the test that the code below starts. The script kills it.
		_, _ = Run(t.Context(), Command{Script: stubborn + "kill -9 $PPID; wait", Dir: callerDir})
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
