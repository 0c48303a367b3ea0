package stress

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"
)

func TestAKillAtAnyMomentLosesNothing(t *testing.T) {
	s := newSite(t, filepath.Join(t.TempDir(), "site"))
	steps, choice := recordSteps(t, s), random(1)
	// Only a signal that finds the process alive counts, so each step gets its share of real kills.
	runs := 0
	for kills := 0; kills < size(2*len(steps), 1000); runs++ {
		st := &steps[kills%len(steps)]
		s.restore(*st)
		cmd, output := s.command(st.command)
		delay := time.Duration(choice.Int64N(int64(st.duration)))
		s.check(cmd.Start())
		timer := time.AfterFunc(delay, func() { _ = cmd.Process.Kill() })
		_ = cmd.Wait() // the state says how it ended
		timer.Stop()
		switch {
		case cmd.ProcessState.Success():
			st.duration = max(st.duration*9/10, time.Millisecond)
		case cmd.ProcessState.Exited():
			t.Fatalf("%s: %s", st.command, output)
		default:
			kills, st.duration = kills+1, st.duration*102/100
		}
		s.checkRecovery(*st, cmd.ProcessState.Success(), fmt.Sprint("killed after ", delay))
	}
	t.Logf("%d kills in %d runs of %d commands", size(2*len(steps), 1000), runs, len(steps))
}
