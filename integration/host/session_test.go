//go:build host

package host

import (
	"encoding/json"
	"io"
	"os/exec"
)

// Session is a conversation that stays open between prompts, so a mod can clear it and submit to it.
type Session struct {
	rig   *Rig
	cmd   *exec.Cmd
	input io.WriteCloser
}

// Open starts a session. It ends with the test, if not before.
func (r *Rig) Open(flags ...string) *Session {
	args := []string{"-p", "--verbose", "--input-format=stream-json", "--output-format=stream-json"}
	cmd := r.command(r.t.Context(), "claude", append(args, flags...)...)
	input, err := cmd.StdinPipe()
	r.check(err)
	r.check(cmd.Start())
	r.t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has killed it by now
	return &Session{rig: r, cmd: cmd, input: input}
}

// Type sends a prompt and does not wait.
func (s *Session) Type(prompt string) {
	message := Input{"type": "user", "message": Input{"role": "user", "content": prompt}}
	s.rig.check(json.NewEncoder(s.input).Encode(message))
}

// Close ends the input and waits for the host to finish what it has.
func (s *Session) Close() {
	s.rig.check(s.input.Close())
	s.rig.check(s.cmd.Wait())
}
