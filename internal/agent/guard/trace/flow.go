package trace

import (
	"maps"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// place is a folder that the shell may be in, and the one that `cd -` or popd leads back to.
type place struct{ dir, previous string }

type places []place

func (p places) with(others places) places {
	all := slices.Clone(p)
	for _, other := range others {
		if !slices.Contains(all, other) {
			all = append(all, other)
		}
	}
	if len(all) > maxDirs {
		return places{{Unknown, Unknown}}
	}
	return all
}

// outcome is where the shell may be after a command that succeeded, and after one that failed.
type outcome struct{ ok, failed places }

func either(p places) outcome { return outcome{p, p} }

func (o outcome) all() places { return o.ok.with(o.failed) }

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
			end = outcome{end.ok.with(here.ok), end.failed.with(here.failed)}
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
		return either(s.branch(cmd, from))
	case *syntax.WhileClause:
		// The second round starts where the first one ended.
		for range 2 {
			from = from.with(s.maybe(from, slices.Concat(cmd.Cond, cmd.Do)...).all())
		}
	case *syntax.ForClause:
		return either(s.loop(cmd, from))
	case *syntax.CaseClause:
		s.substitutions(cmd.Word, from)
		for _, item := range cmd.Items {
			from = from.with(s.maybe(from, item.Stmts...).all())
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
		return outcome{right.ok, left.failed.with(right.failed)}
	case syntax.OrStmt:
		left := s.stmt(cmd.X, from)
		right := s.maybe(left.failed, cmd.Y)
		return outcome{left.ok.with(right.ok), right.failed}
	}
	s.subshell().stmt(cmd.X, from)
	s.subshell().stmt(cmd.Y, from)
	return either(from)
}

func (s *shell) branch(clause *syntax.IfClause, from places) places {
	if clause == nil {
		return from
	}
	condition := s.maybe(from, clause.Cond...)
	return s.maybe(condition.ok, clause.Then...).all().with(s.branch(clause.Else, condition.failed))
}

func (s *shell) loop(clause *syntax.ForClause, from places) places {
	s.substitutions(clause.Loop, from)
	name, values := "", []string{Unknown, Unknown}
	if each, ok := clause.Loop.(*syntax.WordIter); ok {
		name = each.Name.Value
		if items := s.fields(each.Items, from[0]); len(items) > 0 && len(items) <= maxDirs {
			values = items
		}
	}
	for _, value := range values {
		s.vars[name] = value
		from = from.with(s.maybe(from, clause.Do...).all())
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
	if slices.Contains([]syntax.RedirOperator{syntax.RdrOut, syntax.AppOut, syntax.RdrClob, syntax.RdrAll, syntax.AppAll, syntax.RdrInOut}, redirect.Op) {
		for _, at := range from {
			s.Outputs = append(s.Outputs, Resolve(at.dir, s.literal(redirect.Word, at)))
		}
	}
}
