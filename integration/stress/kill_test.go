package stress

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"
)

func TestAKillAtAnyMomentLosesNothing(t *testing.T) {
	s := newSite(t, filepath.Join(t.TempDir(), "site"))
	steps := recordSteps(t, s)
	choice := random(1)
	wantKills := size(2*len(steps), 1000)
	// Only a signal that finds the process alive counts, so each step gets its share of real kills.
	runs := 0
	kills := 0
	for kills < wantKills {
		runs++
		st := &steps[kills%len(steps)]
		s.restore(*st)
		cmd, output := s.command(st.command)
		delay := time.Duration(choice.Int64N(int64(st.duration)))
		s.check(cmd.Start())
		timer := time.AfterFunc(delay, func() { _ = cmd.Process.Kill() })
		_ = cmd.Wait() // the state says how it ended
		timer.Stop()
		// The range of delays follows the time that the command takes on this machine.
		switch {
		case cmd.ProcessState.Success():
			st.duration = max(st.duration*9/10, time.Millisecond)
		case cmd.ProcessState.Exited():
			t.Fatalf("%s: %s", st.command, output)
		default:
			kills++
			st.duration = st.duration * 102 / 100
		}
		s.checkRecovery(*st, cmd.ProcessState.Success(), fmt.Sprint("killed after ", delay))
	}
	t.Logf("%d kills in %d runs of %d commands", kills, runs, len(steps))
}
