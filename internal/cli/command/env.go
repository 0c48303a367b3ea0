// Package command has what every command shares: its surroundings, its output and its errors.
package command

import (
	"io"
	"os"
	"time"

	"github.com/rs/zerolog"
	"golang.org/x/term"

	"dotclaude/internal/sys/textfile"
)

// Env is the world that a command runs in. Commands reach the process only through it.
type Env struct {
	In       io.Reader
	Out, Err io.Writer
	Getenv   func(string) string
	Now      func() time.Time
	Version  string
	// Exits says that the process ends as soon as the command has printed its result.
	Exits bool

	// Dir, JSON, Offline and Log follow -C, --json, --offline and -v.
	Dir     string
	JSON    bool
	Offline bool
	Log     zerolog.Logger
}

// Path resolves a path from the command line against -C.
func (e *Env) Path(path string) string { return textfile.JoinRelative(e.Dir, path) }

// OptionalPath returns the Path of a command's first argument, or "" if it has none.
func (e *Env) OptionalPath(args []string) string {
	if len(args) == 0 {
		return ""
	}
	return e.Path(args[0])
}

// IsTerminal reports whether a stream is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
