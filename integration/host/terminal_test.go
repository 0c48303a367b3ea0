//go:build host

package host

import (
	"crypto/rand"
	"os/exec"
	"path/filepath"
	"strings"
)

// Terminal is an interactive session, in a tmux server of the test's own.
type Terminal struct {
	rig    *Rig
	socket string
}

// Interactive starts Claude Code in a trusted project and waits for its prompt.
func (r *Rig) Interactive(flags ...string) *Terminal {
	r.Trust()
	terminal := &Terminal{rig: r, socket: filepath.Join(r.Home, "tmux-"+rand.Text()[:8])}
	// Auto mode asks the server about each call, and the scripted one cannot answer.
	args := []string{"new-session", "-d", "-x", "200", "-y", "50", "claude", "--permission-mode", "default"}
	terminal.tmux(append(args, flags...)...)
	r.t.Cleanup(func() {
		if r.t.Failed() {
			screen, _ := terminal.tmuxInCleanup("capture-pane", "-p")
			r.t.Logf("screen:\n%s", screen)
		}
		terminal.Close()
	})
	terminal.Await("❯")
	return terminal
}

// Close kills the session, if it still runs.
func (t *Terminal) Close() {
	_, _ = t.tmuxInCleanup("run-shell", "kill -KILL -#{pane_pid}")
	_, _ = t.tmuxInCleanup("kill-server")
}

// Type types a line and presses Enter.
func (t *Terminal) Type(line string) {
	t.tmux("send-keys", "-l", line)
	// The same words may be elsewhere on the screen. Only the input line has a no-break space after its mark.
	t.Await("❯\u00a0" + line)
	t.tmux("send-keys", "Enter")
}

// Await waits until the text is on the screen.
func (t *Terminal) Await(text string) {
	t.rig.t.Helper()
	t.rig.Await(text+" on the screen", func() bool { return strings.Contains(t.tmux("capture-pane", "-p"), text) })
}

// awaitIdle waits until no turn runs, so that the next line starts one and does not join one.
func (t *Terminal) awaitIdle() { t.Await("? for shortcuts") }

func (t *Terminal) tmux(args ...string) string {
	return t.rig.must(t.rig.Try("tmux", append([]string{"-S", t.socket}, args...)...))
}

// tmuxInCleanup runs tmux when the test's context has ended.
func (t *Terminal) tmuxInCleanup(args ...string) ([]byte, error) {
	cmd := exec.Command("tmux", append([]string{"-S", t.socket}, args...)...)
	cmd.Dir = t.rig.Project
	cmd.Env = t.rig.Env
	return cmd.Output()
}
