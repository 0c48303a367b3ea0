package main

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// help is what a command's --help says that a script can rely on.
type help struct {
	// path is the command's words, such as "dotclaude spec verify". For an unknown command it is the parent's.
	path        string
	subcommands []string
	flags       map[string]flagHelp
}

// flagHelp is how one flag is written on a command line.
type flagHelp struct {
	shorthand    string
	takesValue   bool
	defaultValue string
}

func (f flagHelp) String() string {
	return fmt.Sprintf("(shorthand %q, takes a value: %t, default %q)", f.shorthand, f.takesValue, f.defaultValue)
}

var (
	usageLine      = regexp.MustCompile(`^  (dotclaude(?: [a-z][a-z-]*)*)`)
	subcommandLine = regexp.MustCompile(`^  ([a-z][a-z-]*) `)
	flagLine       = regexp.MustCompile(`^ +(?:(-\w), )?(--[\w-]+)( \S+)?  .*?(?: \(default ([^)]*)\))?$`)
)

// parseHelp reads cobra's help text. Its sections start with "Usage:", each under a heading that ends in a colon.
func parseHelp(text string) help {
	parsed := help{flags: map[string]flagHelp{}}
	_, sections, _ := strings.Cut("\n"+text, "\nUsage:\n")
	heading := "Usage:"
	for line := range strings.SplitSeq(sections, "\n") {
		if strings.HasSuffix(line, ":") && !strings.HasPrefix(line, " ") {
			heading = line
			continue
		}
		switch heading {
		case "Usage:":
			match := usageLine.FindStringSubmatch(line)
			if match != nil {
				parsed.path = match[1]
			}
		case "Flags:", "Global Flags:":
			match := flagLine.FindStringSubmatch(line)
			if match != nil {
				shorthand, name, valueName, defaultValue := match[1], match[2], match[3], match[4]
				parsed.flags[name] = flagHelp{shorthand, valueName != "", defaultValue}
			}
		case "Examples:", "Aliases:":
		default:
			match := subcommandLine.FindStringSubmatch(line)
			if match != nil {
				parsed.subcommands = append(parsed.subcommands, match[1])
			}
		}
	}
	return parsed
}

// checkCommands checks that this build has each program, command and flag of the release.
func (c *checker) checkCommands() (*findings, error) {
	if err := c.site.clear(); err != nil {
		return nil, err
	}
	found := newFindings()
	programs, err := os.ReadDir(c.released.Bin())
	if err != nil {
		return nil, err
	}
	for _, program := range programs {
		name := program.Name()
		if _, err := os.Stat(filepath.Join(c.current.Bin(), name)); err != nil {
			found.add(name, "the program "+name+" is missing")
			continue
		}
		if err := c.checkCommand(found, name, nil); err != nil {
			return nil, err
		}
	}
	return found, nil
}

// checkCommand compares the help of one command, and then of those below it.
func (c *checker) checkCommand(found *findings, program string, words []string) error {
	args := slices.Concat(words, []string{"--help"})
	releasedCall, err := c.site.run(c.released, program, args...)
	if err != nil {
		return err
	}
	currentCall, err := c.site.run(c.current, program, args...)
	if err != nil {
		return err
	}
	released := parseHelp(releasedCall.stdout)
	current := parseHelp(currentCall.stdout)
	if released.path == "" || len(released.flags) == 0 {
		return fmt.Errorf("cannot read the release's help for %s %v:\n%s", program, words, releasedCall.stdout)
	}

	found.compared++
	if current.path != released.path {
		found.add(released.path, fmt.Sprintf("`%s`: the command is missing", released.path))
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(released.flags)) {
		was := released.flags[name]
		now, present := current.flags[name]
		switch {
		case !present:
			found.add(name+" missing", fmt.Sprintf("`%s`: the flag %s is missing", released.path, name))
		case now != was:
			found.add(name, fmt.Sprintf("`%s`: the flag %s was %v, and is now %v", released.path, name, was, now))
		}
	}
	for _, name := range released.subcommands {
		if err := c.checkCommand(found, program, slices.Concat(words, []string{name})); err != nil {
			return err
		}
	}
	return nil
}
