package command

import "dotclaude/internal/host/claude/setup"

// UseHooksCap is for a command that says how many agents may run. From then on the environment has the cap that the
// hooks keep to, also in a terminal that Claude Code's settings do not reach.
func (e *Env) UseHooksCap() { e.Getenv = setup.WithCap(e.Getenv, e.Dir) }
