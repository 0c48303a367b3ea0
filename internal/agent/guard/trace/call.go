package trace

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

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
	if body := s.functions[args[0]]; body != nil {
		// While it runs, its name means the program: a recursive call shows nothing new.
		delete(s.functions, args[0])
		defer func() { s.functions[args[0]] = body }()
		s.setArguments(args[1:])
		return s.stmt(body, here)
	}
	name, rest := filepath.Base(args[0]), args[1:]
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
		s.subshell().source(strings.Join(rest[:min(1, len(rest))], ""), here)
	case "sh", "bash", "zsh", "dash", "ksh":
		s.subshell().interpreter(rest, redirects, at)
	case "builtin", "command", "noglob":
		if len(rest) > 0 && !strings.EqualFold(rest[0], "-v") {
			return s.start(skipOptions(rest, ""), redirects, at)
		}
	case "env":
		s.subshell().env(rest, redirects, at)
	case "find":
		s.find(rest, at)
	default:
		if inner, ok := unwrap(name, rest); ok {
			s.subshell().start(inner, redirects, at)
			break
		}
		s.Commands = append(s.Commands, Command{Args: append([]string{name}, rest...), Dir: at.dir, Env: s.subshell().vars})
	}
	return either(here)
}

func (s *shell) setArguments(args []string) {
	for i, arg := range args {
		s.vars[strconv.Itoa(i+1)] = arg
	}
}

func (s *shell) changeDir(name string, args []string, at place) outcome {
	args = skipOptions(args, "")
	to := s.variable("HOME", at)
	switch {
	case name == "popd" || len(args) > 0 && args[0] == "-":
		to = at.previous
	case len(args) > 0:
		to = args[0]
	}
	end := outcome{ok: places{{dir: Resolve(at.dir, to), previous: at.dir}}}
	// A folder that is missing now may be made by the script, or `cd` may fail and leave the shell where it is.
	if info, err := os.Stat(end.ok[0].dir); (err != nil || !info.IsDir()) && !s.made(end.ok[0].dir) {
		end.failed = places{at}
	}
	return end
}

// made reports whether an earlier command of the script creates the folder.
func (s *shell) made(dir string) bool {
	return Known(dir) && slices.ContainsFunc(s.Commands, func(c Command) bool {
		return c.Args[0] == "mktemp" && strings.HasSuffix(dir, ".XXXXXXXXXX") ||
			c.Args[0] == "mkdir" && slices.ContainsFunc(c.Args[1:], func(arg string) bool { return Resolve(c.Dir, arg) == dir })
	})
}

// interpreter follows the script that a shell is given with -c, or as a here-document.
func (s *shell) interpreter(args []string, redirects []*syntax.Redirect, at place) {
	operands := skipOptions(args, "-o -O -eo -euo -euxo --rcfile")
	inline := slices.ContainsFunc(args[:len(args)-len(operands)], func(option string) bool {
		return !strings.HasPrefix(option, "--") && strings.HasPrefix(option, "-") && strings.Contains(option, "c")
	})
	if inline && len(operands) > 0 {
		s.setArguments(operands[min(2, len(operands)):])
		s.source(operands[0], places{at})
	}
	if len(operands) > 0 {
		return
	}
	for _, redirect := range redirects {
		if redirect.Op == syntax.WordHdoc {
			s.source(s.literal(redirect.Word, at), places{at})
		} else if text, err := expand.Document(s.config(at), s.tame(redirect.Hdoc)); err == nil {
			s.source(text, places{at})
		}
	}
}
