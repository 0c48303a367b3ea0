package trace

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// unwrap returns the command that a program such as timeout starts.
func unwrap(name string, args []string) ([]string, bool) {
	switch name {
	case "nohup", "setsid", "chronic", "unbuffer":
		return skipOptions(args, ""), true
	case "exec":
		return skipOptions(args, "-a"), true
	case "time":
		return skipOptions(args, "-f -o --format --output"), true
	case "nice", "ionice":
		return skipOptions(args, "-n -c --adjustment --class"), true
	case "stdbuf":
		return skipOptions(args, "-i -o -e"), true
	case "caffeinate":
		return skipOptions(args, "-t -w"), true
	case "sudo", "doas":
		return append([]string{"env"}, skipOptions(args, "-u -g -h -p -C --user --group")...), true
	case "timeout", "gtimeout":
		args = skipOptions(args, "-s -k --signal --kill-after")
		return args[min(1, len(args)):], true
	case "flock":
		args = skipOptions(args, "-w -E --timeout")
		if len(args) > 1 && args[1] == "-c" {
			return append([]string{"sh"}, args[1:]...), true
		}
		return args[min(1, len(args)):], true
	case "watch":
		return []string{"sh", "-c", strings.Join(skipOptions(args, "-n --interval"), " ")}, true
	case "xargs":
		return fromInput(skipOptions(args, "-a -d -E -I -L -n -P -s --max-args --max-procs")), true
	}
	return nil, false
}

// fromInput marks the arguments that xargs or find will supply.
func fromInput(args []string) []string {
	marked := make([]string, len(args))
	for i, arg := range args {
		marked[i] = strings.ReplaceAll(arg, "{}", Unknown)
	}
	if slices.Equal(marked, args) {
		marked = append(marked, Unknown)
	}
	return marked
}

// skipOptions drops the leading options. Those listed in valued take the next word with them.
func skipOptions(args []string, valued string) []string {
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' {
		option := args[0]
		args = args[1:]
		if option == "--" {
			break
		}
		if slices.Contains(strings.Fields(valued), option) {
			args = args[min(1, len(args)):]
		}
	}
	return args
}

func (s *shell) env(args []string, redirects []*syntax.Redirect, at place) {
	for ; len(args) > 0; args = args[1:] {
		name, value, joined := strings.Cut(args[0], "=")
		if len(name) > 2 && (name[:2] == "-S" || name[:2] == "-C") {
			name, value, joined = name[:2], args[0][2:], true
		}
		if !joined && len(args) > 1 && slices.Contains(strings.Fields("-C --chdir -S --split-string -u --unset"), name) {
			args, value = args[1:], args[1]
		}
		switch {
		case name == "-C" || name == "--chdir":
			at.dir = Resolve(at.dir, value)
		case name == "-S" || name == "--split-string":
			s.source("env "+value+" "+strings.Join(args[1:], " "), places{at})
			return
		case strings.HasPrefix(name, "-"):
		case joined:
			s.vars[name] = value
		default:
			s.start(args, redirects, at)
			return
		}
	}
}

func (s *shell) find(args []string, at place) {
	for i, arg := range args {
		if arg != "-exec" && arg != "-execdir" {
			continue
		}
		inner, where := args[i+1:], at
		if end := slices.IndexFunc(inner, func(word string) bool { return word == ";" || word == "+" }); end >= 0 {
			inner = inner[:end]
		}
		if arg == "-execdir" {
			where.dir = Unknown
		}
		s.subshell().start(fromInput(inner), nil, where)
	}
}
