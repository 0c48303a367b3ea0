package trace

import (
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"dotclaude/internal/sys/textfile"
)

// call follows a simple command. Assignments before a command apply to that command only.
func (s *shell) call(call *syntax.CallExpr, redirects []*syntax.Redirect, at place) outcome {
	args := s.fields(call.Args, at)
	if len(args) > 0 && len(call.Assigns) > 0 {
		s = s.subshell()
	}
	s.assign(call.Assigns, at)
	return s.start(args, redirects, at)
}

// start follows one expanded command.
func (s *shell) start(args []string, redirects []*syntax.Redirect, at place) outcome {
	here := places{at}
	if len(args) == 0 || !s.step() {
		return either(here)
	}
	if s.functions[args[0]] != nil {
		return s.callFunction(args[0], args[1:], at)
	}
	name := filepath.Base(args[0])
	rest := args[1:]
	switch name {
	case "cd", "pushd", "popd":
		return s.changeDir(name, rest, at)
	case "exit":
		return outcome{}
	case "read":
		for _, variable := range rest {
			s.vars[variable] = Unknown
		}
	case "eval":
		return s.source(strings.Join(rest, " "), here)
	case "trap":
		if len(rest) > 0 {
			s.subshell().source(rest[0], here)
		}
	case "sh", "bash", "zsh", "dash", "ash", "ksh":
		s.subshell().interpreter(rest, redirects, at)
	case "builtin", "command", "noglob":
		if len(rest) > 0 && !strings.EqualFold(rest[0], "-v") {
			return s.start(skipOptions(rest), redirects, at)
		}
	case "env", "genv":
		s.subshell().env(rest, redirects, at)
	case "find", "gfind":
		s.find(rest, at)
	default:
		s.program(name, rest, redirects, at)
	}
	return either(here)
}

// program follows a program that is no part of the shell, and the command that it starts in turn.
func (s *shell) program(name string, args []string, redirects []*syntax.Redirect, at place) {
	if inner, ok := unwrap(name, args); ok {
		s.subshell().start(inner, redirects, at)
		return
	}
	// git-reset is git reset.
	if verb, ok := strings.CutPrefix(name, "git-"); ok {
		s.record("git", append([]string{verb}, args...), at)
		return
	}
	s.record(name, args, at)
	if r, ok := findRunner(name, args); ok {
		s.runner(r, args, redirects, at)
	}
}

// record adds a program to those that the script may start.
func (s *shell) record(program string, args []string, at place) {
	command := Command{Args: append([]string{program}, args...), Dir: at.dir, Env: maps.Clone(s.vars)}
	s.Commands = append(s.Commands, command)
}

func (s *shell) callFunction(name string, args []string, at place) outcome {
	body := s.functions[name]
	// While it runs, its name means the program: a recursive call shows nothing new.
	delete(s.functions, name)
	defer func() { s.functions[name] = body }()
	s.setArguments(args)
	return s.stmt(body, places{at})
}

// setArguments sets $1, $2 and so on.
func (s *shell) setArguments(args []string) {
	for i, arg := range args {
		s.vars[strconv.Itoa(i+1)] = arg
	}
}

// changeDir follows cd, pushd or popd.
func (s *shell) changeDir(name string, args []string, at place) outcome {
	args = skipOptions(args)
	var to string
	switch {
	case name == "popd":
		to = at.previous
	case len(args) == 0:
		to = s.variable("HOME", at)
	case args[0] == "-":
		to = at.previous
	default:
		to = args[0]
	}
	dir := Resolve(at.dir, to)
	end := outcome{ok: places{{dir: dir, previous: at.dir}}}
	// If the folder is missing and the script does not make it, `cd` may fail and leave the shell where it is.
	if !textfile.IsDir(dir) && !s.creates(dir) {
		end.failed = places{at}
	}
	return end
}

// creates reports whether an earlier command of the script creates the folder.
func (s *shell) creates(dir string) bool {
	if !Known(dir) {
		return false
	}
	for _, command := range s.Commands {
		switch command.Args[0] {
		case "mktemp":
			if strings.HasSuffix(dir, tempSuffix) {
				return true
			}
		case "mkdir":
			for _, arg := range command.Args[1:] {
				if Resolve(command.Dir, arg) == dir {
					return true
				}
			}
		}
	}
	return false
}

// interpreter follows the script that a shell is given with -c, or as a here-document.
func (s *shell) interpreter(args []string, redirects []*syntax.Redirect, at place) {
	operands := skipOptions(args, "-o", "-O", "-eo", "-euo", "-euxo", "--rcfile")
	if len(operands) == 0 {
		s.sourceInput(redirects, at)
		return
	}
	options := args[:len(args)-len(operands)]
	if !slices.ContainsFunc(options, includesDashC) {
		return
	}
	// The operands are the script, $0, and then the arguments.
	if len(operands) > 2 {
		s.setArguments(operands[2:])
	}
	s.source(operands[0], places{at})
}

// includesDashC reports whether the word is -c, or a cluster such as -ec.
func includesDashC(word string) bool {
	return strings.HasPrefix(word, "-") && !strings.HasPrefix(word, "--") && strings.Contains(word, "c")
}

// sourceInput follows each here-string and here-document as a script.
func (s *shell) sourceInput(redirects []*syntax.Redirect, at place) {
	for _, redirect := range redirects {
		if redirect.Op == syntax.WordHdoc {
			s.source(s.literal(redirect.Word, at), places{at})
			continue
		}
		text, err := expand.Document(s.config(at), s.bounded(redirect.Hdoc))
		if err == nil {
			s.source(text, places{at})
		}
	}
}
