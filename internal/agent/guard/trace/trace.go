// Package trace works out which programs a shell script would start, and in which folders, without running it.
// It takes every branch, so it may name more than a real run starts.
package trace

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Unknown stands in a word or a folder for text that only a real run would give.
const Unknown = "\uFFFF"

// Known reports whether all of the text is known.
func Known(text string) bool { return !strings.Contains(text, Unknown) }

// Limits that keep a trace quick and the parser's stack small.
const (
	maxScript  = 256 << 10
	maxNesting = 5000
	maxSteps   = 20_000
	maxDepth   = 16
	maxDirs    = 16
	maxValue   = 16 << 10
)

// ErrTooLarge is returned for a script that passes a limit.
var ErrTooLarge = errors.New("it is longer than 256 KiB, or nests or loops too much")

// Command is one program that the script may start.
type Command struct {
	// Args are expanded, and free of wrappers such as env and timeout. Args[0] has no folder.
	Args []string
	Dir  string
	// Env has the variables that the script has set for it.
	Env map[string]string
}

// Script is what a script may do.
type Script struct {
	Commands []Command
	// Outputs are the files that it redirects output to.
	Outputs []string
}

// Of traces a script that starts in dir. With an error, the result has what came before the fault.
func Of(script, dir string, getenv func(string) string) (Script, error) {
	shared := &run{getenv: getenv, functions: map[string]*syntax.Stmt{}}
	top := &shell{run: shared, vars: map[string]string{}}
	top.source(script, places{{dir: dir, previous: Unknown}})
	return shared.Script, shared.err
}

// Resolve returns the path that a word names, seen from dir.
func Resolve(dir, word string) string {
	switch {
	case !Known(word):
		return Unknown
	case filepath.IsAbs(word):
		return filepath.Clean(word)
	case !Known(dir):
		return Unknown
	}
	return filepath.Join(dir, word)
}

// run is what all shells of one trace share.
type run struct {
	Script
	getenv       func(string) string
	functions    map[string]*syntax.Stmt
	steps, depth int
	err          error
}

// step counts one unit of work, and reports whether the trace is still within its limits.
func (r *run) step() bool {
	r.steps++
	if r.steps > maxSteps || r.depth > maxDepth {
		r.err = ErrTooLarge
	}
	return !errors.Is(r.err, ErrTooLarge)
}

// source follows a script's text in this shell.
func (s *shell) source(script string, from places) outcome {
	if len(script) > maxScript || nesting(script) > maxNesting {
		s.err = ErrTooLarge
		return either(from)
	}
	stmts, err := parseBashOrZsh(script)
	if err != nil && s.err == nil {
		s.err = fmt.Errorf("it does not parse: %w", err)
	}
	s.depth++
	defer func() { s.depth-- }()
	return s.list(stmts, from)
}

// nesting estimates how deep the parser would recurse. A stack overflow cannot be recovered from, and exits 2.
// It also counts brackets in quotes, so the limit lies far above the count in any ordinary text.
func nesting(script string) (deepest int) {
	depth := 0
	for _, r := range script {
		switch r {
		case '(', '{', '[':
			depth++
		case ')', '}', ']':
			depth = max(0, depth-1)
		}
		deepest = max(deepest, depth)
	}
	return deepest
}

// parseBashOrZsh tries both languages, because the host runs the user's own shell, which on macOS is zsh.
// If neither parses, the result is that for bash.
func parseBashOrZsh(script string) ([]*syntax.Stmt, error) {
	bashStmts, bashErr := parse(script, syntax.LangBash)
	if bashErr == nil {
		return bashStmts, nil
	}
	if zshStmts, err := parse(script, syntax.LangZsh); err == nil {
		return zshStmts, nil
	}
	return bashStmts, bashErr
}

// parse returns the statements before the first syntax error, and the last error that the parser reports.
func parse(script string, language syntax.LangVariant) (stmts []*syntax.Stmt, err error) {
	// A here-document is read after its line, so the statements are followed only once all are parsed.
	parser := syntax.NewParser(syntax.Variant(language))
	for stmt, stmtErr := range parser.StmtsSeq(strings.NewReader(script)) {
		if stmtErr != nil {
			err = stmtErr
		} else if err == nil {
			stmts = append(stmts, stmt)
		}
	}
	return stmts, err
}
