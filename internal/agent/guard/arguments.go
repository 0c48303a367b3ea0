package guard

import (
	"slices"
	"strings"
)

// arguments is a command line taken apart as getopt does.
type arguments struct {
	// options has "-f" for each letter of a cluster, and long options as typed, without their values.
	options []string
	// operands come before "--", and paths after it.
	operands, paths []string
	// help is set by a word of its own, since the h of a cluster may be part of a value, as in -Xtheirs.
	help bool
	// values has the values of the options that were listed as having one.
	values []optionValue
}

type optionValue struct{ option, value string }

// parseArguments takes arguments apart. The options listed in valued have a value, joined or as the next word.
func parseArguments(args []string, valued ...string) arguments {
	var parsed arguments
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "-h" || arg == "--help" {
			parsed.help = true
		}
		switch {
		case arg == "--":
			parsed.paths = args[i+1:]
			return parsed
		case strings.HasPrefix(arg, "--"):
			name, value, joined := strings.Cut(arg, "=")
			parsed.options = append(parsed.options, name)
			if !slices.Contains(valued, name) {
				continue
			}
			if !joined && i+1 < len(args) {
				i++
				value = args[i]
			}
			parsed.values = append(parsed.values, optionValue{name, value})
		case len(arg) > 1 && arg[0] == '-':
			options, valueFollows := parseCluster(arg, valued)
			parsed.options = append(parsed.options, options...)
			value := arg[len(options)+1:]
			if valueFollows && i+1 < len(args) {
				i++
				value = args[i]
			}
			if value != "" {
				parsed.values = append(parsed.values, optionValue{options[len(options)-1], value})
			}
		default:
			parsed.operands = append(parsed.operands, arg)
		}
	}
	return parsed
}

// parseCluster splits a word such as -fd into its options. An option that has a value ends the cluster:
// its value is the rest of the word, or else the next word.
func parseCluster(word string, valued []string) (options []string, valueFollows bool) {
	for i := 1; i < len(word); i++ {
		option := "-" + word[i:i+1]
		options = append(options, option)
		if slices.Contains(valued, option) {
			return options, i == len(word)-1
		}
	}
	return options, false
}

// has reports whether one of the options is given. A long one may be cut short, as git allows.
func (a arguments) has(options ...string) bool {
	for _, given := range a.options {
		isLong := len(given) > len("-f")
		for _, option := range options {
			if given == option || (isLong && strings.HasPrefix(option, given)) {
				return true
			}
		}
	}
	return false
}

// valuesOf returns each value that one of the options is given.
func (a arguments) valuesOf(options ...string) []string {
	var values []string
	for _, given := range a.values {
		if slices.Contains(options, given.option) {
			values = append(values, given.value)
		}
	}
	return values
}

// operand returns the operand with the index, or "" if there are fewer.
func (a arguments) operand(index int) string {
	if index >= len(a.operands) {
		return ""
	}
	return a.operands[index]
}
