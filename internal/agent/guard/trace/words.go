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

// fields expands words to arguments. Patterns stay as they are.
func (s *shell) fields(words []*syntax.Word, at place) []string {
	var all []string
	for _, word := range words {
		fields, err := expand.Fields(s.config(at), s.tame(word))
		if err != nil {
			fields = []string{Unknown}
		}
		s.steps += len(fields) / 16
		if all = append(all, fields...); !s.step() {
			break
		}
	}
	return all
}

func (s *shell) literal(word *syntax.Word, at place) string {
	text, err := expand.Literal(s.config(at), s.tame(word))
	if err != nil {
		return Unknown
	}
	return text
}

// tame gives up on a word with ${name/pattern/text} in it, since a few of those multiply to any size,
// and on any word once the steps are used up.
func (s *shell) tame(word *syntax.Word) *syntax.Word {
	if word == nil {
		return nil
	}
	// A word holds all that is nested in it, so looking through it counts as work.
	nodes := 0
	defer func() { s.steps += nodes / 64 }()
	for node := range syntax.Preorder(word) {
		nodes++
		if parameter, ok := node.(*syntax.ParamExp); s.steps > maxSteps || ok && parameter.Repl != nil {
			return &syntax.Word{Parts: []syntax.WordPart{&syntax.Lit{Value: Unknown}}}
		}
	}
	return word
}

func (s *shell) assign(assignments []*syntax.Assign, at place) {
	for _, assignment := range assignments {
		if assignment.Name == nil || assignment.Naked {
			continue
		}
		value := s.literal(assignment.Value, at)
		old, had := s.vars[assignment.Name.Value]
		if assignment.Array != nil || assignment.Append || len(value) > maxValue || had && old != value && s.branches > 0 {
			value = Unknown
		}
		s.vars[assignment.Name.Value] = value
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

// variable knows only what the script has set, and what is the same for the hook and for the agent's shell.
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

// output knows what the few commands print that scripts commonly use to name a folder or a program.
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
		return filepath.Join(os.TempDir(), "tmp.XXXXXXXXXX")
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
