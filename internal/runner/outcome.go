package runner

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"dotclaude/internal/agent/headless"
	"dotclaude/internal/refusal"
	"dotclaude/store"
)

const (
	// maxStalls is how often in a row a package's step may end with nothing on record. A person's git command can be
	// in the way once.
	maxStalls = 3
	// stallPause lies between two such tries.
	stallPause = time.Second
)

// outcome is how a step ended.
type outcome struct {
	pkg string
	// end is the event that tells of it.
	end Event
	// stalled is why nothing was recorded, if that is so.
	stalled error
	// stop is why the package needs a person, where the steps will not show that.
	stop string
	// noVerdict is a reviewer that had its try and gave none.
	noVerdict bool
	// remark is what a builder asked for in its report.
	remark string
	// lane and agent are set if a place on a host was taken.
	lane  *lane
	agent headless.Result
}

// take notes the end of a step. It returns an error for what no agent could get past.
func (s *scheduler) take(ended outcome) error {
	delete(s.busy, ended.pkg)
	now := s.w.Project.Now()
	if ended.lane != nil {
		ended.lane.ended(ended.agent, now)
	}
	if handled, err := s.takeRemoteOutcome(ended); handled {
		return err
	}
	state := s.of(ended.pkg)
	state.stop = ended.stop
	if ended.end.Attempt > 0 {
		state.remark = ended.remark
	}
	if ended.pkg == s.resolving && ended.end.Step == string(store.MoveMerge) {
		s.resolving = ""
	}
	if ended.stalled == nil {
		state.stalls = 0
	} else {
		ended.end.Failed = true
		ended.end.Message = describe(ended.stalled)
		state.stalls++
		state.triedAt = ""
		state.notBefore = now.Add(stallPause)
		if state.stalls >= maxStalls {
			state.stop = fmt.Sprintf("its %s failed %d times: %s", ended.end.Step, maxStalls, ended.end.Message)
		}
	}
	if ended.noVerdict {
		state.noVerdicts++
	} else if ended.end.State != "" {
		state.noVerdicts = 0
	}
	ended.end.Kind = Ended
	ended.end.Package = ended.pkg
	s.observer.tell(ended.end)
	for _, call := range ended.agent.Denied {
		s.refused = append(s.refused, RefusedCall{Package: ended.pkg, Role: ended.end.Step, Call: call})
	}
	if ended.agent.End == headless.Unusable {
		return fmt.Errorf("the host `%s` can run no agent: %s; its log is %s",
			ended.lane.Name, ended.agent.Why, ended.end.Log)
	}
	return nil
}

// describe words an error in one line. A refusal comes with its fix.
func describe(err error) string {
	if errors.Is(err, context.Canceled) {
		return string(headless.Interrupted)
	}
	if !refusal.Is(err) {
		return err.Error()
	}
	reason := refusal.Reasons(err)[0]
	return strings.TrimSuffix(reason.Message+"; "+reason.Fix, "; ")
}
