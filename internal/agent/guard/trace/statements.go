package trace

import (
	"maps"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// shell is one shell process of the script. Its methods follow a piece of syntax from the places that it may be in.
type shell struct {
	*run
	vars map[string]string
	// branches counts the conditions around the current command.
	branches int
}

func (s *shell) subshell() *shell { return &shell{run: s.run, vars: maps.Clone(s.vars)} }

func (s *shell) list(stmts []*syntax.Stmt, from places) outcome {
	end := outcome{ok: from}
	for _, stmt := range stmts {
		end = s.stmt(stmt, end.all())
	}
	return end
}

// maybe follows statements that a real run may skip.
func (s *shell) maybe(from places, stmts ...*syntax.Stmt) outcome {
	s.branches++
	defer func() { s.branches-- }()
	return s.list(stmts, from)
}

// afterOptional follows statements that a real run may skip, and returns where the shell may be in either case.
func (s *shell) afterOptional(from places, stmts []*syntax.Stmt) places {
	end := s.maybe(from, stmts...)
	return from.union(end.all())
}

func (s *shell) stmt(stmt *syntax.Stmt, from places) outcome {
	if stmt == nil || len(from) == 0 || !s.step() {
		return outcome{}
	}
	if stmt.Background || stmt.Coprocess {
		s.subshell().command(stmt, from)
		return either(from)
	}
	end := s.command(stmt, from)
	if stmt.Negated {
		end.ok, end.failed = end.failed, end.ok
	}
	return end
}

func (s *shell) command(stmt *syntax.Stmt, from places) outcome {
	for _, redirect := range stmt.Redirs {
		s.redirect(redirect, from)
	}
	switch cmd := stmt.Cmd.(type) {
	case nil:
	case *syntax.CallExpr:
		s.substitutions(cmd, from)
		var end outcome
		for _, at := range from {
			here := s.call(cmd, stmt.Redirs, at)
			end.ok = end.ok.union(here.ok)
			end.failed = end.failed.union(here.failed)
		}
		return end
	case *syntax.BinaryCmd:
		return s.binary(cmd, from)
	case *syntax.Block:
		return s.list(cmd.Stmts, from)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			return s.stmt(cmd.Stmt, from)
		}
	case *syntax.IfClause:
		return either(s.ifClause(cmd, from))
	case *syntax.WhileClause:
		// The second round starts where the first one ended.
		for range 2 {
			from = s.afterOptional(from, slices.Concat(cmd.Cond, cmd.Do))
		}
	case *syntax.ForClause:
		return either(s.forClause(cmd, from))
	case *syntax.CaseClause:
		s.substitutions(cmd.Word, from)
		for _, item := range cmd.Items {
			from = s.afterOptional(from, item.Stmts)
		}
	case *syntax.FuncDecl:
		if cmd.Name != nil {
			s.functions[cmd.Name.Value] = cmd.Body
		}
	case *syntax.Subshell:
		s.subshell().list(cmd.Stmts, from)
	case *syntax.DeclClause:
		s.substitutions(cmd, from)
		s.assign(cmd.Args, from[0])
	default:
		s.substitutions(cmd, from)
	}
	return either(from)
}

func (s *shell) binary(cmd *syntax.BinaryCmd, from places) outcome {
	switch cmd.Op {
	case syntax.AndStmt:
		left := s.stmt(cmd.X, from)
		right := s.maybe(left.ok, cmd.Y)
		return outcome{ok: right.ok, failed: left.failed.union(right.failed)}
	case syntax.OrStmt:
		left := s.stmt(cmd.X, from)
		right := s.maybe(left.failed, cmd.Y)
		return outcome{ok: left.ok.union(right.ok), failed: right.failed}
	}
	// Each side of a pipe runs in a subshell.
	s.subshell().stmt(cmd.X, from)
	s.subshell().stmt(cmd.Y, from)
	return either(from)
}

func (s *shell) ifClause(clause *syntax.IfClause, from places) places {
	if clause == nil {
		return from
	}
	condition := s.maybe(from, clause.Cond...)
	afterThen := s.maybe(condition.ok, clause.Then...).all()
	afterElse := s.ifClause(clause.Else, condition.failed)
	return afterThen.union(afterElse)
}

func (s *shell) forClause(clause *syntax.ForClause, from places) places {
	s.substitutions(clause.Loop, from)
	// A loop whose values are not known, or are too many, is followed twice with an unknown value.
	values := []string{Unknown, Unknown}
	variable := ""
	if each, ok := clause.Loop.(*syntax.WordIter); ok {
		variable = each.Name.Value
		items := s.fields(each.Items, from[0])
		if len(items) > 0 && len(items) <= maxDirs {
			values = items
		}
	}
	for _, value := range values {
		s.vars[variable] = value
		from = s.afterOptional(from, clause.Do)
	}
	return from
}

// substitutions follows the commands inside a node's words, each in a subshell.
func (s *shell) substitutions(node syntax.Node, from places) {
	syntax.Walk(node, func(inner syntax.Node) bool {
		stmt, ok := inner.(*syntax.Stmt)
		if ok {
			s.subshell().stmt(stmt, from)
		}
		return !ok
	})
}

func (s *shell) redirect(redirect *syntax.Redirect, from places) {
	s.substitutions(redirect, from)
	switch redirect.Op {
	case syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll, syntax.RdrInOut:
		for _, at := range from {
			s.Outputs = append(s.Outputs, Resolve(at.dir, s.literal(redirect.Word, at)))
		}
	}
}
