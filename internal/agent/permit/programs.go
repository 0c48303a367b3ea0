package permit

import (
	"path/filepath"
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"dotclaude/internal/agent/guard"
	"dotclaude/internal/sys/textfile"
)

// harmlessAssignments are the variables that any command may be given.
const harmlessAssignments = "CI=1 CI=true NO_COLOR=1 FORCE_COLOR=0 GIT_EDITOR=true GIT_PAGER=cat PAGER=cat"

// call reports whether a simple command is permitted in dir.
func (s *script) call(dir string, call *syntax.CallExpr) bool {
	args, ok := expandWords(dir, call.Args)
	if !ok || len(args) == 0 {
		return false
	}
	for _, assignment := range call.Assigns {
		text := printed(assignment)
		if !listed(harmlessAssignments, text) && (args[0] == "git" || !s.project().assigns(text)) {
			return false
		}
	}
	if len(args) > 2 && args[0] == "timeout" && isNumber(strings.TrimRight(args[1], "sm")) {
		args = args[2:]
	}
	if args[0] == "git" {
		return s.git(dir, args[1:])
	}
	if s.tool(dir, args[0], args[1:]) {
		return true
	}
	// A part of the project's command may be meant for another folder, so its paths are checked.
	if s.project().hasCall(dir, args) && s.read(dir, args[1:]...) {
		return true
	}
	return s.testRun(dir, args)
}

// tool reports whether the call is one of the common programs, and stays in the worktree.
func (s *script) tool(dir, program string, args []string) bool {
	switch program {
	case "echo", "pwd", "true", "false":
		return true
	case "printf":
		// -v and %n set a variable, such as PATH.
		return len(args) > 0 && !regexp.MustCompile(`^-|%[^a-z%]*[hlqjzt]*n`).MatchString(args[0])
	case "test":
		return len(args) == 2 && listed("-e -f -d -s -x", args[0]) && s.read(dir, args[1])
	case "grep":
		return s.grep(dir, args)
	case "rg":
		return s.ripgrep(dir, args)
	case "find":
		return s.find(dir, args)
	case "diff":
		parsed, ok := options{flags: "-u -q -s"}.parse(args)
		return ok && s.readBelow(filesBelow, dir, parsed.operands...)
	case "sed":
		return s.sed(dir, args)
	case "cp", "mv":
		return s.copyOrMove(dir, args)
	case "dotclaude":
		return s.dotclaude(dir, args)
	}
	if known, ok := readerOptions(program); ok {
		parsed, ok := known.parse(args)
		return ok && s.read(dir, parsed.operands...)
	}
	if known, ok := writerOptions(program); ok {
		parsed, ok := known.parse(args)
		return ok && s.write(dir, parsed.operands...)
	}
	return false
}

// readerOptions returns the options of a program that only reads its operands.
func readerOptions(program string) (options, bool) {
	switch program {
	case "cat":
		return options{flags: "-n -A -v -e -t"}, true
	case "head", "tail":
		return options{flags: "-N -q", texts: "-n -c"}, true
	case "wc":
		return options{flags: "-l -c -w -m"}, true
	case "ls":
		return options{flags: "-l -a -A -1 -R -h -t -d -F"}, true
	case "sort":
		return options{flags: "-u -n -r", texts: "-k -t"}, true
	case "cut":
		return options{texts: "-c -d -f"}, true
	case "cmp":
		return options{flags: "-s"}, true
	}
	return options{}, false
}

// writerOptions returns the options of a program that changes each of its operands.
func writerOptions(program string) (options, bool) {
	switch program {
	case "mkdir":
		return options{flags: "-p"}, true
	case "touch", "rmdir":
		return options{}, true
	case "tee":
		return options{flags: "-a"}, true
	case "rm":
		return options{flags: "-r -f"}, true
	}
	return options{}, false
}

// sed permits printing a range of lines, and one substitution. Other scripts can write any file, or run a command.
func (s *script) sed(dir string, args []string) bool {
	parsed, ok := options{flags: "-n -E -i"}.parse(args)
	if !ok || len(parsed.operands) == 0 {
		return false
	}
	form := `^[0-9,$]*(p|d`
	for _, delimiter := range []string{`/`, `\|`, `#`} {
		part := `([^\\\n` + delimiter + `]|\\.)*` + delimiter
		form += `|s` + delimiter + part + part + `[gp0-9]*`
	}
	if !regexp.MustCompile(form + `)$`).MatchString(parsed.operands[0]) {
		return false
	}
	files := parsed.operands[1:]
	if parsed.has("-i") {
		return s.read(dir, files...) && s.write(dir, files...)
	}
	return s.read(dir, files...)
}

func (s *script) copyOrMove(dir string, args []string) bool {
	parsed, ok := options{flags: "-f"}.parse(args)
	if !ok || len(parsed.operands) < 2 {
		return false
	}
	last := len(parsed.operands) - 1
	sources, target := parsed.operands[:last], parsed.operands[last]
	if !s.readBelow(filesBelow, dir, sources...) || !s.write(dir, sources...) {
		return false
	}
	place, ok := s.agent.readable(dir, target)
	if !ok || !textfile.IsDir(place) {
		return s.write(dir, target)
	}
	for _, source := range sources {
		if !s.write(place, filepath.Base(source)) {
			return false
		}
	}
	return true
}

// dotclaude permits the commands that an agent runs on its own work.
func (s *script) dotclaude(dir string, args []string) bool {
	parsed, ok := options{flags: "--dry-run --json", files: "--in"}.parse(args)
	if !ok || len(parsed.operands) < 2 || parsed.operands[0] != "spec" || !s.read(dir, parsed.files...) {
		return false
	}
	if parsed.operands[1] == "verify" {
		return guard.IsDryRun(args)
	}
	return listed("prepare show status steps log", parsed.operands[1])
}
