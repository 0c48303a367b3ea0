// Package command holds what every command shares: its surroundings, its output and its errors.
package command

import (
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/rs/zerolog"
	"golang.org/x/term"
)

// Env is the world that a command runs in. Commands reach the process only through it.
type Env struct {
	In       io.Reader
	Out, Err io.Writer
	Getenv   func(string) string
	Now      func() time.Time
	Version  string

	// Dir, JSON and Log follow -C, --json and -v.
	Dir  string
	JSON bool
	Log  zerolog.Logger
}

// Path resolves a path from the command line against -C.
func (e *Env) Path(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(e.Dir, path)
}

// IsTerminal reports whether a stream is a terminal.
func IsTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}
