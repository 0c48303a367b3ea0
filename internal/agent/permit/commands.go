package permit

import (
	"path"
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// projectCommands is what [Agent.Commands] contains.
type projectCommands struct {
	// scripts are the commands that are permitted whole, though not each part can be understood.
	scripts []string
	// calls are the simple commands in all of them, and assignments the variables that those are given.
	calls       [][]*syntax.Word
	assignments []string
	// words has the last name of each plain word, by which a test runner is known.
	words []string
}

func readCommands(commands func() []string) projectCommands {
	var project projectCommands
	if commands == nil {
		return project
	}
	for _, text := range commands() {
		file, err := parse(text)
		if err == nil {
			project.add(file)
		}
	}
	return project
}

func (p *projectCommands) add(file *syntax.File) {
	// git has its own rule whoever wrote the command, and a cd must be followed.
	needsEachPart := false
	for node := range syntax.Preorder(file) {
		call, ok := node.(*syntax.CallExpr)
		if !ok || len(call.Args) == 0 {
			continue
		}
		for _, word := range call.Args {
			p.words = append(p.words, path.Base(word.Lit()))
		}
		if slices.ContainsFunc(call.Args, func(word *syntax.Word) bool { return listed("git cd pushd", word.Lit()) }) {
			needsEachPart = true
			continue
		}
		p.calls = append(p.calls, call.Args)
		for _, assignment := range call.Assigns {
			p.assignments = append(p.assignments, printed(assignment))
		}
	}
	if len(file.Stmts) == 1 && file.Stmts[0].Cmd != nil && !needsEachPart {
		p.scripts = append(p.scripts, printed(file.Stmts[0].Cmd))
	}
}

func (p projectCommands) hasScript(command syntax.Command) bool {
	return slices.Contains(p.scripts, printed(command))
}

// hasCall reports whether one of the simple commands has just these arguments in dir.
func (p projectCommands) hasCall(dir string, args []string) bool {
	return slices.ContainsFunc(p.calls, func(words []*syntax.Word) bool {
		own, ok := expandWords(dir, words)
		return ok && slices.Equal(own, args)
	})
}

func (p projectCommands) assigns(assignment string) bool {
	return slices.Contains(p.assignments, assignment)
}

// mentions reports whether the commands have one of the words in the list.
func (p projectCommands) mentions(list string) bool {
	return slices.ContainsFunc(p.words, func(word string) bool { return listed(list, word) })
}
