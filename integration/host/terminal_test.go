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
	terminal.tmux(append([]string{"new-session", "-d", "-x", "200", "-y", "50", "claude", "--permission-mode", "default"}, flags...)...)
	r.t.Cleanup(func() {
		if r.t.Failed() {
			screen, _ := terminal.late("capture-pane", "-p")
			r.t.Logf("screen:\n%s", screen)
		}
		terminal.Close()
	})
	terminal.Await("❯")
	return terminal
}

// Close kills the session, if it still runs.
func (t *Terminal) Close() {
	_, _ = t.late("run-shell", "kill -KILL -#{pane_pid}")
	_, _ = t.late("kill-server")
}

// Type types a line and presses Enter.
func (t *Terminal) Type(line string) {
	t.tmux("send-keys", "-l", line)
	t.Await(line)
	t.tmux("send-keys", "Enter")
}

// Await waits until the text is on the screen.
func (t *Terminal) Await(text string) {
	t.rig.t.Helper()
	t.rig.Await(text+" on the screen", func() bool { return strings.Contains(t.tmux("capture-pane", "-p"), text) })
}

func (t *Terminal) tmux(args ...string) string {
	return t.rig.must(t.rig.Try("tmux", append([]string{"-S", t.socket}, args...)...))
}

// late runs tmux during cleanup, when the test's context has ended.
func (t *Terminal) late(args ...string) ([]byte, error) {
	cmd := exec.Command("tmux", append([]string{"-S", t.socket}, args...)...)
	cmd.Dir, cmd.Env = t.rig.Project, t.rig.Env
	return cmd.Output()
}
