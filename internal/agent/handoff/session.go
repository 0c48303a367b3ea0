package handoff

import (
	"encoding/json"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"time"

	"dotclaude/internal/sys/textfile"
)

// Session is what the hooks of one conversation remember between their runs. It lives in a file
// of Claude Code's folder and not in the store, because a handoff needs no store.
type Session struct {
	state
	file  string
	saved state
}

type state struct {
	// Began is when the conversation started, if the project had a .dotclaude/ by then.
	Began time.Time `json:"began,omitzero"`
	// Resumed is true from a start on a handoff until the context is seen below the threshold.
	// If that never happens, clearing again would not help, and would go on for ever.
	Resumed bool `json:"resumed,omitempty"`
	// Paused is true from an interruption until the user's next prompt.
	Paused bool `json:"paused,omitempty"`
	// Noted says that Claude was asked to wrap up.
	Noted bool `json:"noted,omitempty"`
	// ContextDone and MergeDone say that a full context, and a merge or an accept, have had their hint or handoff.
	ContextDone bool `json:"context_done,omitempty"`
	MergeDone   bool `json:"merge_done,omitempty"`

	Request request `json:"request,omitzero"`
	// Ready is a complete handoff that the turn now ending wrote.
	Ready string `json:"ready,omitempty"`
}

// request is a handoff that Claude was asked for.
type request struct {
	Path string `json:"path"`
	// Typed says that the user asked for it with /dotclaude:handoff.
	Typed bool `json:"typed,omitempty"`
	// Writing is true until the turn that was asked ends.
	Writing bool `json:"writing,omitempty"`
	// Retries counts the times that Claude was asked again, and Waited the turns since it was last asked.
	Retries int `json:"retries,omitempty"`
	Waited  int `json:"waited,omitempty"`
}

// Open returns the memory of a session, given Claude Code's folder. What cannot be read starts afresh.
func Open(config, sessionID string) *Session {
	file := filepath.Join(config, "dotclaude-handoff", url.PathEscape(sessionID)+".json")
	saved := readState(file)
	return &Session{state: saved, file: file, saved: saved}
}

func readState(file string) state {
	data, err := os.ReadFile(file)
	if err != nil {
		return state{}
	}
	var saved state
	if err := json.Unmarshal(data, &saved); err != nil {
		return state{}
	}
	return saved
}

// Save writes the memory, if it has changed.
func (s *Session) Save() error {
	if s.state == s.saved {
		return nil
	}
	if s.state == (state{}) {
		err := os.Remove(s.file)
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	}
	data, err := json.Marshal(s.state)
	if err != nil {
		return err
	}
	return textfile.Replace(s.file, data)
}
