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
		return skipOptions(args), true
	case "exec":
		return skipOptions(args, "-a"), true
	case "time":
		return skipOptions(args, "-f", "-o", "--format", "--output"), true
	case "nice", "ionice":
		return skipOptions(args, "-n", "-c", "--adjustment", "--class"), true
	case "stdbuf":
		return skipOptions(args, "-i", "-o", "-e"), true
	case "caffeinate":
		return skipOptions(args, "-t", "-w"), true
	case "sudo", "doas":
		return sudoAsEnv(args), true
	case "timeout", "gtimeout":
		args = skipOptions(args, "-s", "-k", "--signal", "--kill-after")
		return skipWord(args), true // the duration
	case "flock":
		args = skipOptions(args, "-w", "-E", "--timeout", "--wait", "--conflict-exit-code")
		args = skipWord(args) // the lock file
		if len(args) > 0 && (args[0] == "-c" || args[0] == "--command") {
			return append([]string{"sh", "-c"}, args[1:]...), true
		}
		return args, true
	case "watch":
		args = skipOptions(args, "-n", "--interval")
		return []string{"sh", "-c", strings.Join(args, " ")}, true
	case "xargs", "gxargs":
		args = skipOptions(args, "-a", "-d", "-E", "-I", "-L", "-n", "-P", "-s", "--max-args", "--max-procs")
		return fromInput(args), true
	}
	return nil, false
}

// sudoAsEnv returns the call of env that starts the same command in the same folder. Both take NAME=value before it.
func sudoAsEnv(args []string) []string {
	command := skipOptions(args, "-u", "-g", "-h", "-p", "-C", "-D", "--user", "--group", "--chdir")
	options := args[:len(args)-len(command)]
	env := []string{"env"}
	for i, option := range options {
		if strings.HasPrefix(option, "--chdir=") {
			env = append(env, option)
		}
		if (option == "-D" || option == "--chdir") && i+1 < len(options) {
			env = append(env, "--chdir="+options[i+1])
		}
	}
	return append(env, command...)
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
func skipOptions(args []string, valued ...string) []string {
	for len(args) > 0 && len(args[0]) > 1 && args[0][0] == '-' {
		option := args[0]
		args = args[1:]
		if option == "--" {
			break
		}
		if slices.Contains(valued, option) {
			args = skipWord(args)
		}
	}
	return args
}

// skipWord drops the first word, if there is one.
func skipWord(args []string) []string {
	if len(args) == 0 {
		return args
	}
	return args[1:]
}

// env follows the command that env(1) starts, with its variables and in its folder.
func (s *shell) env(args []string, redirects []*syntax.Redirect, at place) {
	valued := []string{"-C", "--chdir", "-S", "--split-string", "-u", "--unset"}
	for len(args) > 0 {
		name, value, joined := cutEnvArgument(args[0])
		rest := args[1:]
		if !joined && len(rest) > 0 && slices.Contains(valued, name) {
			value = rest[0]
			rest = rest[1:]
		}
		switch {
		case name == "-C" || name == "--chdir":
			at.dir = Resolve(at.dir, value)
		case name == "-S" || name == "--split-string":
			s.source("env "+value+" "+strings.Join(rest, " "), places{at})
			return
		case strings.HasPrefix(name, "-"):
			// No other option changes which command runs, or where.
		case joined:
			s.vars[name] = value
		default:
			s.start(args, redirects, at)
			return
		}
		args = rest
	}
}

// cutEnvArgument splits NAME=value, --option=value, -Cvalue or -Svalue.
func cutEnvArgument(arg string) (name, value string, joined bool) {
	name, value, joined = strings.Cut(arg, "=")
	for _, option := range []string{"-C", "-S"} {
		if name != option && strings.HasPrefix(name, option) {
			return option, strings.TrimPrefix(arg, option), true
		}
	}
	return name, value, joined
}

// find follows the commands that find(1) starts with -exec and -execdir.
func (s *shell) find(args []string, at place) {
	for i, arg := range args {
		if arg != "-exec" && arg != "-execdir" {
			continue
		}
		command := args[i+1:]
		end := slices.IndexFunc(command, func(word string) bool { return word == ";" || word == "+" })
		if end >= 0 {
			command = command[:end]
		}
		where := at
		if arg == "-execdir" {
			where.dir = Unknown
		}
		s.subshell().start(fromInput(command), nil, where)
	}
}
