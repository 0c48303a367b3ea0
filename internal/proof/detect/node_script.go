package detect

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// call is one simple command of a script in package.json. Its parts are shell text, as they were typed.
type call struct {
	// env has the assignments before it.
	env   []string
	words []string
}

// program returns the name of what the call starts.
func (c call) program() string {
	if len(c.words) == 0 {
		return ""
	}
	return strings.TrimSuffix(path.Base(c.words[0]), ".js")
}

// calls returns the commands of a script in order, with those of its `pre` script and of the scripts that it runs.
func (p nodePackage) calls(script string) []call { return p.expand(script, nil) }

// expand is calls for a script that the scripts in callers have led to.
func (p nodePackage) expand(script string, callers []string) []call {
	if p.script(script) == "" || slices.Contains(callers, script) {
		return nil
	}
	callers = append(slices.Clip(callers), script)
	calls := p.expand("pre"+script, callers)
	for _, c := range parseCalls(p.script(script)) {
		scripts, args := p.scriptsRunBy(c)
		if len(scripts) == 0 {
			calls = append(calls, c)
		}
		for _, name := range scripts {
			inner := p.expand(name, callers)
			for i := range inner {
				inner[i].env = slices.Concat(c.env, inner[i].env)
				if i == len(inner)-1 {
					inner[i].words = slices.Concat(inner[i].words, args)
				}
			}
			calls = append(calls, inner...)
		}
	}
	return calls
}

// scriptsRunBy returns the package's own scripts that a call runs, and the arguments that it gives them.
func (p nodePackage) scriptsRunBy(c call) (scripts, args []string) {
	words := slices.DeleteFunc(slices.Clone(c.words), func(word string) bool {
		return slices.Contains([]string{"run", "run-script", "--run", "-s", "--silent"}, word)
	})
	switch program := c.program(); {
	case slices.Contains([]string{"run-s", "run-p", "npm-run-all"}, program):
		for _, pattern := range words[1:] {
			for name := range p.manifest.Get("scripts").ForEach {
				if matches, _ := path.Match(strings.Trim(pattern, `"'`), name.String()); matches {
					scripts = append(scripts, name.String())
				}
			}
		}
		return scripts, nil
	case len(words) < 2 || p.script(words[1]) == "":
		return nil, nil
	case program == "npm":
		// What comes before `--` is for npm itself, such as --workspaces.
		if len(words) == 2 || words[2] == "--" {
			return words[1:2], words[min(3, len(words)):]
		}
	case program == "pnpm", program == "yarn", program == "node" && slices.Contains(c.words, "--run"):
		return words[1:2], slices.DeleteFunc(words[2:], func(word string) bool { return word == "--" })
	}
	return nil, nil
}

// parseCalls returns the simple commands of a script, without the programs that only start another. Of a pipe it
// returns the first command, since the others format its output.
func parseCalls(script string) []call {
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err != nil {
		return nil
	}
	source := func(node syntax.Node) string { return script[node.Pos().Offset():node.End().Offset()] }
	var calls []call
	var visit func(node syntax.Node) bool
	visit = func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.BinaryCmd:
			if node.Op != syntax.AndStmt {
				syntax.Walk(node.X, visit)
				return false
			}
		case *syntax.DeclClause:
			calls = append(calls, call{words: []string{source(node)}})
			return false
		case *syntax.CallExpr:
			var c call
			for _, assignment := range node.Assigns {
				c.env = append(c.env, source(assignment))
			}
			for _, word := range node.Args {
				c.words = append(c.words, source(word))
			}
			calls = append(calls, c.unwrapped())
			return false
		}
		return true
	}
	syntax.Walk(file, visit)
	return calls
}

// unwrapped returns the call that a launcher or a coverage tool makes.
func (c call) unwrapped() call {
	program := c.program()
	if len(c.words) < 2 {
		return c
	}
	rest := c.words[1:]
	switch {
	case program == "cross-env" || program == "env":
		for len(rest) > 0 && strings.Contains(rest[0], "=") {
			c.env = append(c.env, rest[0])
			rest = rest[1:]
		}
	case program == "npx":
		for len(rest) > 0 && strings.HasPrefix(rest[0], "-") {
			rest = rest[1:]
		}
	case (program == "pnpm" || program == "yarn" || program == "npm") && rest[0] == "exec":
		rest = rest[1:]
	case program == "pnpm" || program == "yarn":
		if !isRunner(rest[0]) {
			return c
		}
	case program == "c8" || program == "nyc":
		start := slices.IndexFunc(rest, func(word string) bool {
			return isRunner(word) || slices.Contains([]string{"node", "tsx", "npm", "pnpm", "yarn"}, word)
		})
		if start < 0 {
			return c
		}
		rest = rest[start:]
	default:
		return c
	}
	return call{env: c.env, words: rest}.unwrapped()
}

// onlyChecks reports whether a call is a linter or the like. It makes nothing that tests need, and its failure would
// keep them from running.
func (c call) onlyChecks() bool {
	checkers := []string{"prettier", "standard", "semistandard", "xo", "biome", "jshint", "tsd", "knip", "echo", "exit"}
	return strings.Contains(c.program(), "lint") || slices.Contains(checkers, c.program()) ||
		slices.Contains(c.words, "--noEmit") || slices.Contains(c.words, "audit")
}

// text returns the call as a command for a shell whose PATH lacks the project's programs.
func (c call) text(manager manager) string {
	system := strings.Fields("npm pnpm yarn sh bash make cd export rm cp mv mkdir touch cat git docker python python3")
	words := c.words
	switch {
	case len(words) == 0 || strings.ContainsAny(words[0], "/ ") || slices.Contains(system, words[0]):
	case words[0] == "node":
		words = slices.Concat([]string{manager.node}, words[1:])
	default:
		words = slices.Concat([]string{manager.exec}, words)
	}
	return strings.Join(slices.Concat(c.env, words), " ")
}
