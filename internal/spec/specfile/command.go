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
	switch script, err := syntax.NewParser().Parse(strings.NewReader(command), ""); {
	case field.IsBlockList():
		f.at(field.Line, "`verify` takes one command, not a list; join them with &&")
	case strings.HasPrefix(command, "`") && strings.HasSuffix(command, "`"):
		f.at(field.Line, "`verify` stands in backticks, so the shell would run its output; remove them")
	case strings.HasPrefix(command, "“") || strings.HasPrefix(command, "‘"):
		f.at(field.Line, "`verify` stands in typographic quotes; remove them")
	case err != nil:
		f.at(field.Line, "`verify` is no shell command: %v", err)
	case len(script.Stmts) == 0:
		return ""
	case script.Stmts[len(script.Stmts)-1].Background:
		f.at(field.Line, "`verify` ends in &, so it would pass whatever the command does; remove that")
	default:
		f.doubtExit(field, command, script.Stmts)
	}
	return command
}

// doubtExit notes the common ways in which a check fails while the command exits with 0.
func (f file) doubtExit(field frontmatter.Field, command string, statements []*syntax.Stmt) {
	last := statements[len(statements)-1]
	switch {
	case field.JoinsLines():
		f.doubt(field.Line, "the lines of `verify` are joined into the one command `%s`; put && between commands", command)
	case statements[0].End().Line() < last.Pos().Line() && !slices.ContainsFunc(statements, func(s *syntax.Stmt) bool { return program(s) == "set" }):
		f.doubt(field.Line, "only the last line of `verify` decides whether it passes; start it with `set -e`")
	}
	if filter := hidingFilter(last); filter != "" && !strings.Contains(command, "pipefail") {
		f.doubt(field.Line, "`verify` pipes into %s, which hides a failure of the command before it; leave that out, since the output is kept anyway", filter)
	}
}

// hidingFilter returns a program that ends one of the statement's pipes and that passes whatever it reads.
func hidingFilter(statement *syntax.Stmt) string {
	pair, ok := statement.Cmd.(*syntax.BinaryCmd)
	if !ok {
		return ""
	}
	if pair.Op == syntax.AndStmt {
		if filter := hidingFilter(pair.X); filter != "" {
			return filter
		}
		return hidingFilter(pair.Y)
	}
	if name := program(pair.Y); pair.Op == syntax.Pipe && slices.Contains([]string{"tee", "tail", "head", "cat"}, name) {
		return name
	}
	return ""
}

func program(statement *syntax.Stmt) string {
	if call, ok := statement.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
		return call.Args[0].Lit()
	}
	return ""
}
