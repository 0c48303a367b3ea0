package guard

import (
	"slices"
	"strings"
)

// arguments is a command line taken apart as getopt does.
type arguments struct {
	// options holds "-f" for each letter of a cluster, and long options as typed, less their values.
	options []string
	// operands come before "--", and paths after it.
	operands, paths []string
}

// split takes arguments apart. The options listed in valued have a value, joined or as the next word.
func split(args []string, valued string) arguments {
	var a arguments
	takesValue := func(option string) bool { return slices.Contains(strings.Fields(valued), option) }
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			a.paths = args[i+1:]
			return a
		case strings.HasPrefix(arg, "--"):
			name, _, joined := strings.Cut(arg, "=")
			a.options = append(a.options, name)
			if takesValue(name) && !joined {
				i++
			}
		case len(arg) > 1 && arg[0] == '-':
			for at := 1; at < len(arg); at++ {
				option := "-" + arg[at:at+1]
				a.options = append(a.options, option)
				if takesValue(option) {
					if at == len(arg)-1 {
						i++
					}
					break
				}
			}
		default:
			a.operands = append(a.operands, arg)
		}
	}
	return a
}

// has reports whether one of the options is given. A long one may be cut short, as git allows.
func (a arguments) has(options ...string) bool {
	return slices.ContainsFunc(a.options, func(given string) bool {
		return slices.ContainsFunc(options, func(option string) bool {
			return given == option || len(given) > 2 && strings.HasPrefix(option, given)
		})
	})
}

func (a arguments) asksForHelp() bool {
	return slices.Contains(a.options, "-h") || slices.Contains(a.options, "--help")
}
