package handoff

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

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
	mode := Mode(strings.ToLower(strings.TrimSpace(option)))
	if mode == Auto || mode == Off {
		return mode
	}
	return Manual
}

const (
	// fullPercent is the share of the context window from which a conversation should hand off.
	fullPercent = 60
	// waitTurns is how many turns may end without the handoff before Claude is asked again.
	waitTurns = 2
	// maxRetries is how often it is asked again.
	maxRetries = 1
)

// Context is how full a conversation is, in tokens. A zero is not known.
type Context struct{ Used, Window int64 }

func (c Context) known() bool { return c.Used > 0 && c.Window > 0 }
func (c Context) full() bool  { return c.known() && c.Used*100 >= c.Window*fullPercent }

func (c Context) String() string {
	percent := (c.Used*100 + c.Window/2) / c.Window // rounded to the nearest
	return fmt.Sprintf("the context is %d%% full", percent)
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
	return inheritedCue(path), err
}

// End forgets the conversation.
func (s *Session) End() { s.state = state{} }

// Prompted notes that the user has spoken. A handoff from before that lacks their words, so it clears nothing.
func (s *Session) Prompted() {
	s.Paused = false
	s.Ready = ""
	s.Request.Writing = false
	written := s.Request.Path != "" && isComplete(s.Request.Path)
	if s.Request.Typed || written {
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
	case textfile.RealPath(path) == textfile.RealPath(s.Request.Path):
		return true, ""
	case s.Request.Writing:
		return false, "This turn writes only the handoff, " + s.Request.Path + ". " +
			"Put what you meant to change under Next step."
	}
	return false, ""
}

// Step is called between the tool calls of a turn. It names the gaps in a handoff that is being
// written, and in auto mode asks once for a long turn to wrap up.
func (s *Session) Step(mode Mode, measure func() Context) (Cue, error) {
	if s.Request.Path != "" {
		folder := Folder(filepath.Dir(s.Request.Path))
		return s.checkDraft(), folder.ignoreInGit()
	}
	if mode != Auto {
		return Cue{}, nil
	}
	context := measure()
	s.resetIfNotFull(context)
	if !context.full() || s.Noted || s.ContextDone || s.Resumed || s.Paused {
		return Cue{}, nil
	}
	s.Noted = true
	return wrapUpCue(context), nil
}

// checkDraft names the gaps in the handoff that this turn is writing, once the file exists.
func (s *Session) checkDraft() Cue {
	if !s.Request.Writing || !textfile.Exists(s.Request.Path) {
		return Cue{}
	}
	if _, err := Read(s.Request.Path); err != nil {
		return rewriteCue(err)
	}
	return Cue{}
}

// resetIfNotFull lets a full context trigger again, once it has been seen below the threshold, as after compaction.
func (s *Session) resetIfNotFull(context Context) {
	if context.known() && !context.full() {
		s.Resumed = false
		s.Noted = false
		s.ContextDone = false
	}
}

// Stop is called when Claude would end a turn.
func (s *Session) Stop(turn Turn) (Cue, error) {
	s.resetIfNotFull(turn.Context)
	if s.Request.Path != "" {
		return s.checkRequest(turn)
	}
	if turn.Mode == Off || s.Ready != "" {
		return Cue{}, nil
	}
	if turn.AgentsRunning {
		// This conversation is waiting for their reports. The trigger stays due until they are done.
		return Cue{}, nil
	}
	full := turn.Context.full() && !s.ContextDone
	finished := turn.Finished != "" && !s.MergeDone
	var reason string
	switch {
	case full:
		reason = turn.Context.String()
	case finished:
		reason = turn.Finished
	default:
		return Cue{}, nil
	}
	fullSinceResuming := s.Resumed && !finished
	if turn.Mode == Manual || fullSinceResuming {
		s.endRequest(turn)
		return hintCue(reason), nil
	}
	if s.Paused {
		return Cue{}, nil
	}
	s.Request = request{Path: turn.Folder.NewPath(turn.Now), Writing: true}
	return askCue(reason, s.Request.Path)
}

// checkRequest looks for the handoff that was asked for, at the end of a turn.
func (s *Session) checkRequest(turn Turn) (Cue, error) {
	path := s.Request.Path
	s.Request.Writing = false
	busy := !s.Request.Typed && (turn.AgentsRunning || s.Paused)
	if _, err := Read(path); err != nil {
		return s.handleIncomplete(turn, busy, err)
	}
	if busy {
		// By the time that the agents are done, the file is out of date. The trigger then asks for a new one.
		s.Request = request{}
		return Cue{}, nil
	}
	s.endRequest(turn)
	if turn.Mode != Off {
		s.Ready = path
	}
	return writtenCue(path), nil
}

// handleIncomplete waits, asks again or gives up, when a turn ends without a complete handoff.
func (s *Session) handleIncomplete(turn Turn, busy bool, readErr error) (Cue, error) {
	switch {
	case s.Request.Typed:
		s.Request = request{}
		return notClearedCue(readErr), nil
	case busy:
		return Cue{}, nil
	case s.Request.Waited+1 < waitTurns:
		s.Request.Waited++
		return notClearedCue(readErr), nil
	case s.Request.Retries < maxRetries:
		s.Request.Retries++
		s.Request.Waited = 0
		s.Request.Writing = true
		return askAgainCue(readErr, s.Request.Path)
	}
	s.endRequest(turn)
	return hintCue("Claude was asked twice and wrote no complete handoff"), nil
}

// endRequest forgets the request, and marks each trigger that is true now as dealt with.
func (s *Session) endRequest(turn Turn) {
	s.Request = request{}
	if turn.Context.full() {
		s.ContextDone = true
	}
	if turn.Finished != "" {
		s.MergeDone = true
	}
}

// Complete is called once a turn is over, for the reason that the host gives.
// It returns the handoff to clear the context on, if there is one.
func (s *Session) Complete(reason string) (path string) {
	path = s.Ready
	s.Ready = ""
	if reason == "answer" {
		return path
	}
	s.Request = request{}
	if reason == "aborted" {
		s.Paused = true
	}
	return ""
}
