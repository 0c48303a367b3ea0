package permit

import (
	"slices"
	"strings"
)

// options lists, with spaces between them, the harmless options of a program. Any other makes a call unknown,
// and so does an abbreviation.
type options struct {
	// flags have no value, or only one after "=". "-N" stands for a count, such as -30.
	flags string
	// texts have a value that is no path, and files one that names a file to read.
	texts, files string
	// choices are harmless with certain values only, and are listed with each: "--color=never".
	choices string
}

// arguments is a command line taken apart.
type arguments struct {
	given, operands, files []string
}

func (a arguments) has(options ...string) bool {
	return slices.ContainsFunc(a.given, func(option string) bool { return slices.Contains(options, option) })
}

func listed(list, word string) bool { return slices.Contains(strings.Fields(list), word) }

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// parse takes the arguments apart, and reports whether it knows every option.
func (o options) parse(args []string) (arguments, bool) {
	var parsed arguments
	for len(args) > 0 {
		arg := args[0]
		args = args[1:]
		switch {
		case arg == "--":
			parsed.operands = append(parsed.operands, args...)
			return parsed, true
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			parsed.operands = append(parsed.operands, arg)
			continue
		case isNumber(arg[1:]) && listed(o.flags, "-N"):
			continue
		}
		names, value, hasValue := o.split(arg)
		for _, name := range names {
			if !o.knows(name) {
				return arguments{}, false
			}
		}
		parsed.given = append(parsed.given, names...)
		last := names[len(names)-1]
		if o.takesValue(last) && !hasValue {
			if len(args) == 0 {
				return arguments{}, false
			}
			value = args[0]
			args = args[1:]
		}
		if o.hasChoices(last) && !listed(o.choices, last+"="+value) {
			return arguments{}, false
		}
		if listed(o.files, last) {
			parsed.files = append(parsed.files, value)
		}
	}
	return parsed, true
}

// split returns the options in one word, such as -am or --format=%s, and the value that is joined to the last.
func (o options) split(word string) (names []string, value string, hasValue bool) {
	name, value, hasValue := strings.Cut(word, "=")
	if strings.HasPrefix(name, "--") || len(name) > len("-f") && o.knows(name) {
		return []string{name}, value, hasValue
	}
	for i := 1; i < len(word); i++ {
		name := "-" + word[i:i+1]
		names = append(names, name)
		if o.takesValue(name) {
			return names, word[i+1:], i+1 < len(word)
		}
	}
	return names, "", false
}

func (o options) takesValue(name string) bool {
	return listed(o.texts, name) || listed(o.files, name) || o.hasChoices(name)
}

func (o options) hasChoices(name string) bool { return strings.Contains(" "+o.choices, " "+name+"=") }

func (o options) knows(name string) bool {
	return name != "-N" && listed(o.flags, name) || o.takesValue(name)
}
