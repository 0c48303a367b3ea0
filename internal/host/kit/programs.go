package kit

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
	"mvdan.cc/sh/v3/shell"

	"dotclaude/internal/agent/mcptool"
	"dotclaude/plugin"
)

// goneFindings name each program that is gone, of those that the user's version of a file or an entry starts.
// An install does not mend these.
func (h Host) goneFindings(p *plan, source Source, getenv func(string) string) []Finding {
	var findings []Finding
	for _, kept := range p.kept {
		programs := programsIn(kept.text, source.HookMark, getenv)
		slices.Sort(programs)
		for _, program := range slices.Compact(programs) {
			// The host finds any other by a PATH and a folder of its own.
			if filepath.IsAbs(program) && !mcptool.IsExecutable(program) {
				findings = append(findings, Finding{
					Message: kept.name + " starts " + program + ", which is gone",
					Fix:     "correct the path there, or delete it and run: " + h.installCommand(),
				})
			}
		}
	}
	return findings
}

// programsIn returns the programs that an entry, a JSON file or a script starts.
func programsIn(text, hookMark string, getenv func(string) string) []string {
	if gjson.Valid(text) {
		return programsInJSON(gjson.Parse(text), hookMark, getenv)
	}
	var programs []string
	for _, literal := range regexp.MustCompile(`"/(?:[^"\\\n]|\\.)*/`+plugin.Name+`"`).FindAllString(text, -1) {
		programs = append(programs, gjson.Parse(literal).Str)
	}
	return programs
}

// programsInJSON returns the command of a server, and the program of each of our hooks.
func programsInJSON(value gjson.Result, hookMark string, getenv func(string) string) []string {
	if before, _, isHook := strings.Cut(value.Str, hookMark); isHook {
		words, _ := shell.Fields(before, getenv) // a line that is more than words names none
		return words[max(0, len(words)-1):]
	}
	if value.Type != gjson.JSON {
		return nil
	}
	var programs []string
	if command := value.Get("command").Str; command != "" && value.Get("args").Exists() {
		programs = append(programs, command)
	}
	for _, child := range value.ForEach {
		programs = append(programs, programsInJSON(child, hookMark, getenv)...)
	}
	return programs
}
