package install

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"dotclaude/plugin"
)

var errNoClaude = errors.New("the claude command is not on the PATH")

// registration is one thing that Claude Code must be told of, with the arguments of the claude commands for it.
type registration struct {
	// name is how the output of list names it.
	name              string
	add, list, remove []string
}

// registrations returns what turns the plugin on, in the order in which it is added.
func (m Marketplace) registrations() []registration {
	return []registration{
		{
			name:   plugin.Name,
			add:    []string{"plugin", "marketplace", "add", string(m)},
			list:   []string{"plugin", "marketplace", "list"},
			remove: []string{"plugin", "marketplace", "remove", plugin.Name},
		},
		{
			name:   ID,
			add:    []string{"plugin", "install", ID},
			list:   []string{"plugin", "list"},
			remove: []string{"plugin", "uninstall", ID},
		},
	}
}

// register turns the plugin on. Claude Code accepts each command again.
func (m Marketplace) register(ctx context.Context) error {
	for _, r := range m.registrations() {
		if _, err := runClaude(ctx, r.add); err != nil {
			return err
		}
	}
	return nil
}

// deregister turns the plugin off. Claude Code fails a command that has nothing to undo, so each is looked up first.
func (m Marketplace) deregister(ctx context.Context) error {
	for _, r := range slices.Backward(m.registrations()) {
		exists, err := r.exists(ctx)
		if err != nil {
			return err
		}
		if !exists {
			continue
		}
		if _, err := runClaude(ctx, r.remove); err != nil {
			return err
		}
	}
	return nil
}

func (r registration) exists(ctx context.Context) (bool, error) {
	out, err := runClaude(ctx, slices.Concat(r.list, []string{"--json"}))
	if err != nil {
		return false, err
	}
	type entry struct{ ID, Name string }
	var entries []entry
	if err := json.Unmarshal(out, &entries); err != nil {
		return false, fmt.Errorf("read the output of claude %s: %w", strings.Join(r.list, " "), err)
	}
	return slices.ContainsFunc(entries, func(e entry) bool { return e.ID == r.name || e.Name == r.name }), nil
}

func runClaude(ctx context.Context, args []string) ([]byte, error) {
	out, err := exec.CommandContext(ctx, "claude", args...).Output()
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errNoClaude
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		output := strings.TrimSpace(string(out) + string(exit.Stderr))
		return nil, fmt.Errorf("claude %s: %w\n%s", strings.Join(args, " "), err, output)
	}
	return out, err
}

// claudeCommand returns a command line for the user to run.
func claudeCommand(args ...string) string {
	words := []string{"claude"}
	for _, arg := range args {
		quoted, _ := syntax.Quote(arg, syntax.LangBash) // fails only for a NUL, which no path contains
		words = append(words, quoted)
	}
	return strings.Join(words, " ")
}
