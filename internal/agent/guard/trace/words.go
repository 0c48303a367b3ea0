package trace

import (
	"io"
	"os"
	"path/filepath"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"dotclaude/internal/sys/git"
)

const (
	// This many expanded fields, or this many syntax nodes of a word, count as one step.
	fieldsPerStep = 16
	nodesPerStep  = 64
	// tempSuffix ends the name that stands for a file or folder from mktemp.
	tempSuffix = ".XXXXXXXXXX"
)

// fields expands words to arguments. Patterns stay as they are.
func (s *shell) fields(words []*syntax.Word, at place) []string {
	var all []string
	for _, word := range words {
		fields, err := expand.Fields(s.config(at), s.bounded(word))
		if err != nil {
			fields = []string{Unknown}
		}
		s.steps += len(fields) / fieldsPerStep
		all = append(all, fields...)
		if !s.step() {
			break
		}
	}
	return all
}

func (s *shell) literal(word *syntax.Word, at place) string {
	text, err := expand.Literal(s.config(at), s.bounded(word))
	if err != nil {
		return Unknown
	}
	return text
}

// bounded returns the word if it is cheap to expand, and otherwise a word that is Unknown. That is so for one with
// ${name/pattern/text} in it, since a few of those multiply to any size, and for any word once the steps are used up.
func (s *shell) bounded(word *syntax.Word) *syntax.Word {
	if word == nil {
		return nil
	}
	// A word contains all that is nested in it, so looking through it counts as work.
	nodes := 0
	defer func() { s.steps += nodes / nodesPerStep }()
	for node := range syntax.Preorder(word) {
		nodes++
		if s.steps > maxSteps || isReplacement(node) {
			return &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: Unknown}}}
		}
	}
	return word
}

func isReplacement(node syntax.Node) bool {
	parameter, ok := node.(*syntax.ParamExp)
	return ok && parameter.Repl != nil
}

func (s *shell) assign(assignments []*syntax.Assign, at place) {
	for _, assignment := range assignments {
		if assignment.Name == nil || assignment.Naked {
			continue
		}
		name := assignment.Name.Value
		value := s.literal(assignment.Value, at)
		old, wasSet := s.vars[name]
		// If a real run may skip the assignment, the variable may have either value afterwards.
		ambiguous := s.branches > 0 && wasSet && old != value
		if ambiguous || assignment.Array != nil || assignment.Append || len(value) > maxValue {
			value = Unknown
		}
		s.vars[name] = value
	}
}

func (s *shell) config(at place) *expand.Config {
	return &expand.Config{
		Env: expand.FuncEnviron(func(name string) string { return s.variable(name, at) }),
		CmdSubst: func(w io.Writer, substitution *syntax.CmdSubst) error {
			_, err := io.WriteString(w, s.output(substitution.Stmts, at))
			return err
		},
		ProcSubst: func(*syntax.ProcSubst) (string, error) { return "/dev/fd/63", nil },
	}
}

// variable returns a variable's value. It is Unknown unless the script has set it, or it is the same for the hook
// and for the agent's shell.
func (s *shell) variable(name string, at place) string {
	if value, ok := s.vars[name]; ok {
		return value
	}
	switch name {
	case "IFS":
		return ""
	case "PWD":
		return at.dir
	case "OLDPWD":
		return at.previous
	case "HOME", "TMPDIR":
		return s.getenv(name)
	}
	return Unknown
}

// output returns what a command substitution prints. That is Unknown, except for the few commands that scripts
// commonly use to name a folder or a program.
func (s *shell) output(stmts []*syntax.Stmt, at place) string {
	if len(stmts) != 1 || s.depth >= maxDepth || !s.step() {
		return Unknown
	}
	s.depth++
	defer func() { s.depth-- }()
	call, ok := stmts[0].Cmd.(*syntax.CallExpr)
	if !ok {
		return Unknown
	}
	line := strings.Join(s.fields(call.Args, at), " ")
	switch line {
	case "pwd", "pwd -P":
		return at.dir
	case "mktemp", "mktemp -d":
		return filepath.Join(os.TempDir(), "tmp"+tempSuffix)
	case "git rev-parse --show-toplevel":
		if checkout, err := git.Locate(at.dir); err == nil && Known(at.dir) {
			return checkout.Root
		}
	}
	for _, printer := range []string{"which ", "command -v ", "echo "} {
		if printed, ok := strings.CutPrefix(line, printer); ok {
			return printed
		}
	}
	return Unknown
}
