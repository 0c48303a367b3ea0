package installcmd

import (
	"dotclaude/internal/cli/command"
	"dotclaude/internal/host/hosts"
	"dotclaude/internal/host/kit"
	"dotclaude/internal/text/input"
	"dotclaude/internal/text/phrase"
)

// runForHost is the command for a host other than Claude Code.
func runForHost(env *command.Env, name, dir string, remove bool) error {
	host, err := hosts.Kit("--host", name)
	if err != nil {
		return err
	}
	if dir != "" {
		return input.Errorf("--dir writes Claude Code's plugin, and does not go with --host %s", name)
	}
	act := host.Install
	if remove {
		act = host.Remove
	}
	result, err := act(env.Getenv)
	if err != nil {
		return err
	}
	env.WarnEach(result.Warnings)
	return env.Print(result, func(p *command.Printer) { printForHost(p, host, result) })
}

func printForHost(p *command.Printer, host kit.Host, result kit.Result) {
	switch {
	case len(result.Changed) > 0 && result.Removed:
		p.Line("Removed dotclaude from %s.", result.Folder)
	case result.Removed:
		p.Line("There is nothing to remove from %s.", result.Folder)
	case len(result.Changed) > 0:
		files := phrase.Count(len(result.Changed), "file")
		p.Line("Installed for %s: changed %s in %s.", host.Title, files, result.Folder)
	default:
		p.Line("There is nothing to update in %s.", result.Folder)
	}
	for _, step := range result.Next {
		p.Line("%s", step)
	}
}
