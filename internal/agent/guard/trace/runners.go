package trace

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// runner describes a program that starts a command in an environment of its making, as `uv run` does. Runners have
// too many options to list, and gain more, so only those that say what runs, and where, are named.
type runner struct {
	// verbs are the subcommands that start a command. With verbOptional, it also does so without one.
	verbs        []string
	verbOptional bool
	// operands counts the words before the command, such as the folder of `direnv exec`.
	operands int
	// after has the words that the command follows, for a runner that takes any number of operands.
	after []string
	// folder has the options that name the command's folder, and script those whose value goes to a shell.
	folder, script []string
}

// findRunner returns how a program with these arguments starts a command, if it does.
func findRunner(name string, args []string) (runner, bool) {
	list := strings.Fields
	switch name {
	case "rtk":
		return runner{verbs: list("proxy run err test summary"), verbOptional: true, script: list("-c")}, true
	case "uv":
		return runner{verbs: list("run tool"), folder: list("--directory")}, true
	case "uvx":
		return runner{folder: list("--directory")}, true
	case "poetry":
		return runner{verbs: list("run"), folder: list("-C --directory")}, true
	case "conda", "mamba", "micromamba":
		return runner{verbs: list("run"), folder: list("--cwd")}, true
	case "pipenv", "pdm", "hatch", "rye", "pixi", "pipx", "volta", "devbox", "dotenvx", "op", "doppler",
		"bundle", "bundler", "asdf", "fnm", "opam", "stack", "cabal":
		return runner{verbs: list("run exec")}, true
	case "mise", "rtx":
		return runner{
			verbs: list("exec x"), after: list("--"), folder: list("-C --cd"), script: list("-c --command"),
		}, true
	case "direnv", "rustup", "nvm", "aws-vault":
		// The folder of `direnv exec` gives the environment. The command stays where it is.
		return runner{verbs: list("exec run"), operands: 1}, true
	case "npx", "pnpx", "bunx":
		return runner{script: list("-c --call")}, true
	case "npm":
		return runner{verbs: list("exec x"), script: list("-c --call")}, true
	case "pnpm":
		return runner{
			verbs: list("exec dlx"), verbOptional: true, folder: list("-C --dir"), script: list("-c --shell-mode"),
		}, true
	case "yarn", "bun":
		return runner{verbs: list("exec run dlx x"), verbOptional: true, folder: list("--cwd")}, true
	case "composer":
		return runner{verbs: list("exec"), folder: list("-d --working-dir")}, true
	case "nix":
		return runner{verbs: list("develop shell"), after: list("-c --command")}, true
	case "nix-shell", "su", "runuser", "script", "fish":
		return runner{after: list("--"), script: list("-c -qc -qec -lc --command --run")}, true
	case "guix", "flox", "devenv":
		return runner{verbs: list("shell activate"), verbOptional: true}, true
	case "fd", "fdfind":
		return runner{after: list("-x -X --exec --exec-batch")}, true
	case "taskset", "chrt":
		return runner{operands: 1}, true
	case "systemd-run", "unshare", "bwrap":
		return runner{folder: list("--working-directory --wd --chdir")}, true
	case "corepack", "dotenv", "cross-env", "busybox", "arch", "xcrun", "xvfb-run", "strace", "ltrace", "fakeroot",
		"firejail", "proxychains", "proxychains4", "ssh-agent", "parallel", "entr":
		return runner{}, true
	case "docker", "podman", "kubectl", "oc", "cargo", "go", "dotnet", "git", "gh", "dotclaude":
		// Their `run` and `exec` start something else, or on another machine.
		return runner{}, false
	}
	// Most other runners are called in one of these two ways.
	startsCommand := len(args) > 0 && (args[0] == "run" || args[0] == "exec")
	return runner{verbs: list("run exec")}, startsCommand && !readsText(name)
}

// readsText reports whether a program commonly has the words of a command as its arguments, and does not run them.
func readsText(program string) bool {
	switch program {
	case "echo", "printf", "grep", "egrep", "rg", "ag", "man", "tldr", "which", "type", "cat", "ls":
		return true
	}
	return false
}

// runner follows the command that a runner starts. A word that follows an option may be the option's value or the
// command, so both readings are followed.
func (s *shell) runner(r runner, args []string, redirects []*syntax.Redirect, at place) {
	sawVerb := len(r.verbs) == 0
	mayBeValue := false
	for len(args) > 0 && s.step() {
		word := args[0]
		rest := args[1:]
		option, value, joined := r.cutOption(word)
		followsOption := mayBeValue
		mayBeValue = false
		switch {
		case sawVerb && slices.Contains(r.after, word):
			s.subshell().start(rest, redirects, at)
			return
		case slices.Contains(r.folder, option), slices.Contains(r.script, option):
			if !joined && len(rest) > 0 {
				value = rest[0]
				rest = rest[1:]
			}
			if slices.Contains(r.folder, option) {
				at.dir = Resolve(at.dir, value)
			} else {
				s.subshell().source(value, places{at})
			}
		case strings.HasPrefix(word, "-"):
			mayBeValue = !joined && word != "--"
		case slices.Contains(r.verbs, word):
			sawVerb = true
		case !sawVerb && !r.verbOptional:
			if !followsOption {
				return // another subcommand
			}
		case len(r.after) == 0 && !followsOption && !joined && strings.Contains(word, " "):
			// No program has such a name. Some runners hand it to a shell.
			s.subshell().source(strings.Join(args, " "), places{at})
			return
		case len(r.after) > 0, joined:
			// An operand, or NAME=value.
		case r.operands > 0:
			// If the word is an option's value, the command is one further on.
			if followsOption {
				s.runner(r.withoutOperand(), rest, redirects, at)
			} else {
				r = r.withoutOperand()
			}
		default:
			s.subshell().start(args, redirects, at)
			if !followsOption || readsText(word) {
				return
			}
		}
		args = rest
	}
}

// withoutOperand returns the runner that reads on after its verb and one operand.
func (r runner) withoutOperand() runner {
	r.verbs = nil
	r.operands--
	return r
}

// cutOption splits --option=value, NAME=value, or a short folder option with its value, such as -Cdir.
func (r runner) cutOption(word string) (option, value string, joined bool) {
	option, value, joined = strings.Cut(word, "=")
	const short = len("-C")
	if len(option) > short && slices.Contains(r.folder, word[:short]) {
		return word[:short], word[short:], true
	}
	return option, value, joined
}
