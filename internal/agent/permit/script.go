package permit

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"
)

// Shell reports whether the agent may run the script unasked, and what the script does if so.
func (a Agent) Shell(text string) (Effects, bool) {
	file, err := parse(text)
	if err != nil || len(file.Stmts) == 0 {
		return Effects{}, false
	}
	start, ok := a.readable(a.Dir, ".")
	if !ok {
		return Effects{}, false
	}
	s := script{agent: a, dirs: []string{start}, visited: []string{start}}
	s.project = sync.OnceValue(func() projectCommands { return readCommands(a.Commands) })
	if !s.statements(file.Stmts) {
		return Effects{}, false
	}
	return s.effects, true
}

func parse(text string) (*syntax.File, error) {
	return syntax.NewParser().Parse(strings.NewReader(text), "")
}

// script follows a script from its start. Each method reports whether its part is permitted.
type script struct {
	agent   Agent
	project func() projectCommands
	// dirs are the folders that the shell may be in. A cd can fail, so unless && follows it, those are all visited.
	dirs, visited []string
	effects       Effects
}

func (s *script) statements(list []*syntax.Stmt) bool {
	for _, statement := range list {
		if !s.statement(statement) {
			return false
		}
		s.dirs = s.visited
	}
	return true
}

func (s *script) statement(statement *syntax.Stmt) bool {
	if statement.Background || statement.Coprocess || statement.Disown || statement.Cmd == nil {
		return false
	}
	for _, redirect := range statement.Redirs {
		if !s.inEachDir(func(dir string) bool { return s.redirect(dir, redirect) }) {
			return false
		}
	}
	before := s.dirs
	if !s.command(statement.Cmd) {
		isAtRoot := slices.Equal(before, []string{s.agent.Worktree})
		if !isAtRoot || !s.project().hasScript(statement.Cmd) {
			return false
		}
		s.dirs = before
	}
	if statement.Negated {
		s.dirs = s.visited
	}
	return true
}

func (s *script) command(command syntax.Command) bool {
	switch command := command.(type) {
	case *syntax.CallExpr:
		if len(command.Args) > 0 && command.Args[0].Lit() == "cd" {
			return s.changeDir(command)
		}
		return s.inEachDir(func(dir string) bool { return s.call(dir, command) })
	case *syntax.BinaryCmd:
		return s.pair(command)
	case *syntax.Block:
		return s.statements(command.Stmts)
	case *syntax.Subshell:
		before := s.dirs
		ok := s.statements(command.Stmts)
		s.dirs = before
		return ok
	}
	return false
}

// pair follows two statements that are joined by &&, || or a pipe.
func (s *script) pair(pair *syntax.BinaryCmd) bool {
	before := s.dirs
	if !s.statement(pair.X) {
		return false
	}
	if pair.Op == syntax.AndStmt {
		return s.statement(pair.Y)
	}
	if pair.Op == syntax.OrStmt {
		s.dirs = s.visited
	} else {
		s.dirs = before
	}
	if !s.statement(pair.Y) {
		return false
	}
	// zsh runs the end of a pipe in the shell itself, and bash does not.
	if pair.Op == syntax.OrStmt || !slices.Equal(s.dirs, before) {
		s.dirs = s.visited
	}
	return true
}

func (s *script) inEachDir(permitted func(dir string) bool) bool {
	for _, dir := range s.dirs {
		if !permitted(dir) {
			return false
		}
	}
	return true
}

func (s *script) changeDir(call *syntax.CallExpr) bool {
	// Each cd that may fail can double the folders to follow.
	const maxVisited = 32
	var targets []string
	for _, dir := range s.dirs {
		args, ok := expandWords(dir, call.Args)
		if !ok || len(args) != 2 || len(call.Assigns) > 0 || strings.IndexAny(args[1], "-+") == 0 {
			return false
		}
		target, ok := s.agent.readable(dir, args[1])
		typed := args[1]
		if !filepath.IsAbs(typed) {
			typed = filepath.Join(dir, typed)
		}
		// After a symlink, the shell and the kernel disagree on what ".." is.
		if !ok || target != filepath.Clean(typed) {
			return false
		}
		targets = append(targets, target)
	}
	s.dirs = distinct(targets)
	s.visited = distinct(slices.Concat(s.visited, targets))
	return len(s.visited) <= maxVisited
}

func distinct(dirs []string) []string {
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

func (s *script) redirect(dir string, redirect *syntax.Redirect) bool {
	if redirect.Op == syntax.Hdoc || redirect.Op == syntax.DashHdoc {
		_, ok := hereDocument(redirect)
		return ok
	}
	words, ok := expandWords(dir, []*syntax.Word{redirect.Word})
	if !ok || len(words) != 1 {
		return false
	}
	target := words[0]
	switch redirect.Op {
	case syntax.WordHdoc:
		return true
	case syntax.DplOut:
		return target == "1" || target == "2"
	case syntax.RdrIn:
		return target == nullDevice || s.read(dir, target)
	case syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll:
		return target == nullDevice || s.write(dir, target)
	}
	return false
}

const nullDevice = "/dev/null"

// read reports whether all the paths are in the worktree, and notes them as read.
func (s *script) read(dir string, paths ...string) bool {
	for _, path := range paths {
		place, ok := s.agent.readable(dir, path)
		if !ok {
			return false
		}
		s.effects.Reads = append(s.effects.Reads, spellings(dir, path, place)...)
	}
	return true
}

// write reports whether all the paths may be written, and notes them as written.
func (s *script) write(dir string, paths ...string) bool {
	for _, path := range paths {
		place, ok := s.agent.writable(dir, path)
		if !ok {
			return false
		}
		s.effects.Writes = append(s.effects.Writes, spellings(dir, path, place)...)
	}
	return true
}
