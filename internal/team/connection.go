package team

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/git"
	"dotclaude/store"
)

// setting is one of git's.
type setting struct{ key, value string }

// listSettings starts to list git's settings, so that a caller can do other work meanwhile.
func (t *Team) listSettings(ctx context.Context) {
	t.gitSettings = sync.OnceValues(func() ([]string, error) {
		return git.In(t.p.Main).Paths(ctx, "config", "--list", "--show-scope", "-z")
	})
	go t.gitSettings() //nolint:errcheck // connection gets the result
}

// connection returns those of the clone's own git settings that say how to reach the remote, and who the user is.
// It refuses a name that is no remote, which git would take for an address.
func (t *Team) connection(ctx context.Context) ([]setting, error) {
	if t.gitSettings == nil {
		t.listSettings(ctx)
	}
	entries, err := t.gitSettings()
	if err != nil {
		return nil, err
	}
	remote := "remote." + t.Remote() + "."
	wanted := []string{
		"url.", "http.", "credential.", "ssh.", "protocol.", "user.", "core.sshcommand", "core.gitproxy",
		"core.askpass", remote + "url", remote + "pushurl", remote + "proxy", remote + "receivepack",
		remote + "uploadpack", remote + "vcs",
	}
	var settings []setting
	given := map[string]bool{}
	for entry := range slices.Chunk(entries, 2) {
		key, value, hasValue := strings.Cut(entry[1], "\n")
		if !hasValue {
			value = "true"
		}
		given[key] = true
		readAnyway := entry[0] == "system" || entry[0] == "global"
		matches := func(prefix string) bool { return strings.HasPrefix(key, prefix) }
		if !readAnyway && slices.ContainsFunc(wanted, matches) {
			settings = append(settings, setting{key, value})
		}
	}
	if !given[remote+"url"] {
		cause := fmt.Sprintf("`team` is %s, and this clone has no such remote", t.Remote())
		const fix = "name one that `git remote` lists, or add it with `git remote add`"
		return nil, store.Refuse(store.CodeBadFile.At(project.ConfigFile, t.config.Team.Line, cause, fix))
	}
	for _, fallback := range []setting{{"user.name", "dotclaude"}, {"user.email", "dotclaude@localhost"}} {
		if !given[fallback.key] {
			settings = append(settings, fallback)
		}
	}
	return settings, nil
}

// environment hands settings to git. On its command line, other users of the machine could read a token.
func environment(settings []setting) []string {
	env := []string{fmt.Sprint("GIT_CONFIG_COUNT=", len(settings))}
	for i, s := range settings {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", i, s.key))
		env = append(env, fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", i, s.value))
	}
	return env
}
