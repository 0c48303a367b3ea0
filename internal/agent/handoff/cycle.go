package handoff

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"dotclaude/internal/host/claude/hostdir"
	"dotclaude/internal/sys/textfile"
)

// Mode is the plugin's mainHandover option.
type Mode string

// The modes.
const (
	Manual Mode = "manual"
	Auto   Mode = "auto"
	Off    Mode = "off"
)

// ParseMode reads the option. Any other value, and none, is Manual.
func ParseMode(option string) Mode {
	if mode := Mode(strings.ToLower(strings.TrimSpace(option))); mode == Auto || mode == Off {
		return mode
	}
	return Manual
}

const (
	fullPercent = 60
	waitTurns   = 2
	maxRetries  = 1
)

// Context is how full a conversation is, in tokens. A zero is not known.
type Context struct{ Used, Window int64 }

func (c Context) known() bool { return c.Used > 0 && c.Window > 0 }
func (c Context) full() bool  { return c.known() && c.Used*100 >= c.Window*fullPercent }

func (c Context) String() string {
	return fmt.Sprintf("the context is %d%% full", (c.Used*100+c.Window/2)/c.Window)
}

// Turn is what is known when a turn of the main conversation ends.
type Turn struct {
	Mode    Mode
	Context Context
	// Finished names a merge or an accept since the session began, if there was one.
	Finished      string
	AgentsRunning bool
	Folder        Folder
	Now           time.Time
}

// Cue is what to say: to Claude, which keeps its turn going, and to the user.
type Cue struct{ Claude, User string }

// Start notes that merges before now are not this conversation's. Without a .dotclaude/ there were none.
func (s *Session) Start(folder Folder, now time.Time) {
	if textfile.Exists(filepath.Dir(string(folder))) {
		s.Began = now
	}
}

// Inherit points a conversation that starts empty to a handoff that is waiting.
func (s *Session) Inherit(folder Folder, now time.Time) (Cue, error) {
	path, err := folder.Take(now)
	if path == "" {
		return Cue{}, err
	}
	s.Resumed = true
	return pointer(path), err
}

// End forgets the conversation.
func (s *Session) End() { s.state = state{} }

// Prompted notes that the user has spoken. A handoff from before that lacks their words, so it clears nothing.
func (s *Session) Prompted() {
	s.Paused, s.Ready, s.Request.Writing = false, "", false
	if s.Request.Typed || s.Request.Path != "" && complete(s.Request.Path) {
		s.Request = request{}
	}
}

// Typed starts a handoff that the user asked for, and gives Claude its path.
func (s *Session) Typed(folder Folder, now time.Time) Cue {
	s.Request = request{Path: folder.NewPath(now), Typed: true, Writing: true}
	return Cue{Claude: pathLine(s.Request.Path)}
}

// MayWrite judges a write by the main conversation. The handoff needs no approval, and while it is
// being written any other file is refused, with the reason.
func (s *Session) MayWrite(path string) (approved bool, refusal string) {
	switch {
	case s.Request.Path == "":
		return false, ""
	case hostdir.Resolve(path) == hostdir.Resolve(s.Request.Path):
		return true, ""
	case s.Request.Writing:
		return false, "This turn writes only the handoff, " + s.Request.Path + ". Put what you meant to change under Next step."
	}
	return false, ""
}

// Step is called between the steps of a turn. It names the gaps in a handoff that is being
// written, and in auto mode asks once for a long turn to wrap up.
func (s *Session) Step(mode Mode, measure func() Context) (Cue, error) {
	if path := s.Request.Path; path != "" {
		var cue Cue
		if _, flaw := Read(path); flaw != nil && s.Request.Writing && textfile.Exists(path) {
			cue = mend(flaw)
		}
		return cue, Folder(filepath.Dir(path)).hide()
	}
	if mode != Auto {
		return Cue{}, nil
	}
	context := measure()
	if s.observe(context); !context.full() || s.Noted || s.ContextDone || s.Resumed || s.Paused {
		return Cue{}, nil
	}
	s.Noted = true
	return wrapUp(context), nil
}

// observe starts a new episode when the context has room, as it has after compaction.
func (s *Session) observe(context Context) {
	if context.known() && !context.full() {
		s.Resumed, s.Noted, s.ContextDone = false, false, false
	}
}

// Stop is called when Claude would end a turn.
func (s *Session) Stop(turn Turn) (Cue, error) {
	s.observe(turn.Context)
	if s.Request.Path != "" {
		return s.collect(turn)
	}
	full, finished := turn.Context.full() && !s.ContextDone, turn.Finished != "" && !s.MergeDone
	if turn.Mode == Off || !full && !finished || s.Ready != "" {
		return Cue{}, nil
	}
	reason := turn.Finished
	if full {
		reason = turn.Context.String()
	}
	if turn.Mode == Manual || s.Resumed && !finished {
		s.settle(turn)
		return hint(reason), nil
	}
	if turn.AgentsRunning || s.Paused {
		return Cue{}, nil
	}
	s.Request = request{Path: turn.Folder.NewPath(turn.Now), Writing: true}
	return ask(reason, s.Request.Path)
}

// collect looks for the handoff that was asked for.
func (s *Session) collect(turn Turn) (Cue, error) {
	asked := &s.Request
	path := asked.Path
	_, flaw := Read(path)
	asked.Writing = false
	switch busy := !asked.Typed && (turn.AgentsRunning || s.Paused); {
	case flaw == nil && busy:
		// By the time that the agents are done, the file is out of date. The trigger then asks for a new one.
		s.Request = request{}
	case flaw == nil:
		if s.settle(turn); turn.Mode != Off {
			s.Ready = path
		}
		return written(path), nil
	case asked.Typed:
		s.Request = request{}
		return notCleared(flaw), nil
	case busy:
	case asked.Waited+1 < waitTurns:
		asked.Waited++
		return notCleared(flaw), nil
	case asked.Retries < maxRetries:
		asked.Retries, asked.Waited, asked.Writing = asked.Retries+1, 0, true
		return askAgain(flaw, path)
	default:
		s.settle(turn)
		return hint("Claude was asked twice and wrote no complete handoff"), nil
	}
	return Cue{}, nil
}

// settle ends the request, and marks the triggers that hold as dealt with.
func (s *Session) settle(turn Turn) {
	s.Request = request{}
	s.ContextDone = s.ContextDone || turn.Context.full()
	s.MergeDone = s.MergeDone || turn.Finished != ""
}

// Complete is called once a turn is over, for the reason that the host gives.
// It returns the handoff to clear the context on, if there is one.
func (s *Session) Complete(reason string) (path string) {
	path, s.Ready = s.Ready, ""
	if reason == "answer" {
		return path
	}
	s.Request, s.Paused = request{}, s.Paused || reason == "aborted"
	return ""
}
