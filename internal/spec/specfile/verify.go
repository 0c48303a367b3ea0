package specfile

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"dotclaude/internal/text/frontmatter"
)

// verify returns the file's verify command. One that is only a comment would always pass, so it is none.
func (f file) verify() string {
	field := f.Field("verify")
	command := field.Command()
	script, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	switch {
	case field.IsBlockList():
		f.faultAt(field.Line, "`verify` takes one command, not a list; join them with &&")
	case strings.HasPrefix(command, "`") && strings.HasSuffix(command, "`"):
		f.faultAt(field.Line, "`verify` stands in backticks, so the shell would run its output; remove them")
	case strings.HasPrefix(command, "“") || strings.HasPrefix(command, "‘"):
		f.faultAt(field.Line, "`verify` stands in typographic quotes; remove them")
	case err != nil:
		f.faultAt(field.Line, "`verify` is no shell command: %v", err)
	case len(script.Stmts) == 0:
		return ""
	case script.Stmts[len(script.Stmts)-1].Background:
		f.faultAt(field.Line, "`verify` ends in &, so it would pass whatever the command does; remove that")
	default:
		f.checkExitStatus(field, command, script.Stmts)
		f.checkQuoting(field, script)
	}
	return command
}

// checkQuoting warns of a command that a formatter would turn into another, or seems to have.
func (f file) checkQuoting(field frontmatter.Field, script *syntax.File) {
	const cure = "put the command in quotes"
	for _, statement := range script.Stmts {
		// prettier takes `[ -f x ]` for a list, and drops the spaces inside its brackets.
		if name := program(statement); strings.HasPrefix(name, "[") && name != "[" {
			f.warnAt(field.Line, "`verify` runs `%s`, which is no program, so a formatter may have rewritten `%s`; "+
				"put the spaces back inside its brackets, and "+cure, name, field.Command())
			return
		}
	}
	// YAML ends the text at " #". That does no harm where the shell sees a comment there too, and the rest is whole.
	text, isText := field.AsYAML()
	if isText && (text == field.Command() || isShell(text)) {
		return
	}
	f.warnAt(field.Line, "YAML reads `verify` as something other than the command `%s`, so a formatter may "+
		"rewrite it; "+cure+": verify: %s", field.Command(), frontmatter.Quote(field.Command()))
}

func isShell(command string) bool {
	_, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	return err == nil
}

// checkExitStatus adds a warning for each common way in which a check fails while the command exits with 0.
func (f file) checkExitStatus(field frontmatter.Field, command string, statements []*syntax.Stmt) {
	first, last := statements[0], statements[len(statements)-1]
	onSeveralLines := first.End().Line() < last.Pos().Line()
	callsSet := slices.ContainsFunc(statements, func(s *syntax.Stmt) bool { return program(s) == "set" })
	switch {
	case field.JoinsLines():
		f.warnAt(field.Line,
			"the lines of `verify` are joined into the one command `%s`; put && between commands", command)
	case onSeveralLines && !callsSet:
		f.warnAt(field.Line, "only the last line of `verify` decides whether it passes; start it with `set -e`")
	}
	filter := hidingFilter(last)
	if filter != "" && !strings.Contains(command, "pipefail") {
		f.warnAt(field.Line, "`verify` pipes into %s, which hides a failure of the command before it; "+
			"leave that out, since the output is kept anyway", filter)
	}
}

// hidingFilter returns a program that ends one of the statement's pipes and that passes whatever it reads.
func hidingFilter(statement *syntax.Stmt) string {
	pair, ok := statement.Cmd.(*syntax.BinaryCmd)
	if !ok {
		return ""
	}
	switch pair.Op {
	case syntax.AndStmt:
		filter := hidingFilter(pair.X)
		if filter != "" {
			return filter
		}
		return hidingFilter(pair.Y)
	case syntax.Pipe:
		name := program(pair.Y)
		if slices.Contains([]string{"tee", "tail", "head", "cat"}, name) {
			return name
		}
	}
	return ""
}

func program(statement *syntax.Stmt) string {
	if call, ok := statement.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
		return call.Args[0].Lit()
	}
	return ""
}
