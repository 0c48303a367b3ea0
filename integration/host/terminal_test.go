//go:build host

package host

import (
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
	// The socket's name is relative, because an absolute one can pass the length limit.
	terminal := &Terminal{rig: r, socket: filepath.Join("..", "tmux")}
	// Auto mode asks the server about each call, and the scripted one cannot answer.
	terminal.tmux(append([]string{"new-session", "-d", "-x", "200", "-y", "50", "claude", "--permission-mode", "default"}, flags...)...)
	r.t.Cleanup(func() {
		if r.t.Failed() {
			screen, _ := terminal.late("capture-pane", "-p")
			r.t.Logf("screen:\n%s", screen)
		}
		// The host writes to its home until it is gone, which would trip the removal of the folder.
		_, _ = terminal.late("run-shell", "kill -KILL -#{pane_pid}")
		_, _ = terminal.late("kill-server")
	})
	terminal.Await("❯")
	return terminal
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
