package hosts

import (
	"slices"

	"dotclaude/internal/host/codex"
	"dotclaude/internal/host/copilot"
	"dotclaude/internal/host/gemini"
	"dotclaude/internal/host/kit"
	"dotclaude/internal/host/opencode"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/input"
)

// Kits lists the hosts that `dotclaude install --host` serves, besides the Default with its plugin.
func Kits() []kit.Host {
	return []kit.Host{
		codex.Kit(),
		gemini.Kit(),
		copilot.Kit(),
		opencode.Kit(),
	}
}

// InAgentShell reports whether the environment is that of an agent of one of the Kits.
func InAgentShell(getenv func(string) string) bool {
	return slices.ContainsFunc(Kits(), func(host kit.Host) bool { return getenv(host.Variable) != "" })
}

// Installable names the hosts that `dotclaude install --host` takes.
func Installable() []string {
	return append([]string{Default}, lists.Map(Kits(), func(host kit.Host) string { return host.Name })...)
}

// Kit returns one of the Kits. where says where the name was given, for the error.
func Kit(where, name string) (kit.Host, error) {
	if host, found := lists.Find(Kits(), func(host kit.Host) bool { return host.Name == name }); found {
		return host, nil
	}
	if err := input.OneOf(where, name, Installable()...); err != nil {
		return kit.Host{}, err
	}
	return kit.Host{}, input.Errorf("%s needs the name of a host", where)
}
