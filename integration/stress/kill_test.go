package stress

import (
	"fmt"
	"testing"
	"time"
)

func TestAKillAtAnyMomentLosesNothing(t *testing.T) {
	t.Parallel()
	for _, w := range workflows {
		t.Run(w.name, func(t *testing.T) {
			t.Parallel()
			choice := random(1)
			commands, kills, runs := 0, 0, 0
			w.forEachStep(t, t.TempDir(), func(s *site, st step) {
				commands++
				// Only a signal that finds the process alive counts, so each step gets its share of real kills.
				for want := kills + size(1, 20); kills < want; runs++ {
					// The range of delays follows the time that the command takes on this machine.
					if s.killAfter(st, time.Duration(choice.Int64N(int64(st.duration)))) {
						kills++
						st.duration = st.duration * 102 / 100
					} else {
						st.duration = max(st.duration*3/4, time.Millisecond)
					}
				}
			})
			t.Logf("%d kills in %d runs of %d commands", kills, runs, commands)
		})
	}
}

// killAfter runs the step, and checks the recovery. It reports whether the kill came before the command's end.
func (s *site) killAfter(st step, delay time.Duration) (killed bool) {
	s.restore(st)
	cmd, output := s.command(st.command)
	s.check(cmd.Start())
	timer := time.AfterFunc(delay, func() { _ = cmd.Process.Kill() })
	_ = cmd.Wait() // the state says how it ended
	timer.Stop()
	killed = !cmd.ProcessState.Exited()
	if !killed && !st.finished(output.String(), cmd.ProcessState.ExitCode()) {
		s.t.Fatalf("%s: %s", st.command, output)
	}
	s.checkRecovery(st, !killed, fmt.Sprint("killed after ", delay))
	return killed
}
