package walk

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"dotclaude/internal/sys/shell"
)

const agentType = "dotclaude:implementer"

// agent is a subagent at work, in the worktree that Claude Code would make for it.
type agent struct {
	id, dir string
	pkg     ref
}

type payload map[string]any

// hook sends one event, as from a session in the folder, and returns the answer.
func (c *clone) hook(dir, name string, fields payload) string {
	fields["hook_event_name"] = name
	fields["session_id"] = "s"
	fields["cwd"] = dir
	data, err := json.Marshal(fields)
	c.check(err)
	result := c.execute("sh", "-c", "printf %s "+shell.Quote(string(data))+" | dotclaude hook")
	c.logf("%s: hook %s", c.name, data)
	if result.exit != 0 {
		c.fatalf("the hook %s failed:\n%s", name, result.output)
	}
	return result.output
}

var startingCommit = regexp.MustCompile(`moves the worktree to ([0-9a-f]+)`)

// startAgent hands the package to an agent, and reports whether the hook let it start.
func (c *clone) startAgent(pkg ref) bool {
	id := c.unique("agent-")
	input := payload{"subagent_type": agentType, "prompt": "Package: " + pkg.String()}
	answer := c.hook(c.dir, "PreToolUse", payload{"tool_name": "Agent", "tool_use_id": id, "tool_input": input})
	c.newEvents()
	if strings.Contains(answer, `"deny"`) {
		c.logf("    > %s", strings.TrimSpace(answer))
		return false
	}
	from := submatch(startingCommit, answer)
	if from == "" {
		c.fatalf("the briefing names no commit to start from: %s", answer)
	}
	dir := filepath.Join(c.dir, ".claude", "worktrees", id)
	c.sh("git worktree add -q -b worktree-" + id + " " + shell.Quote(dir) + " " + from)
	c.hook(dir, "SubagentStart", payload{"agent_id": id, "agent_type": agentType})
	c.agents = append(c.agents, agent{id: id, dir: dir, pkg: pkg})
	return true
}

// endAgent lets the package's agent end, with or without a commit.
func (c *clone) endAgent(pkg ref, careful bool) {
	i := slices.IndexFunc(c.agents, func(a agent) bool { return a.pkg == pkg })
	if i < 0 {
		c.fatalf("%s waits for an agent, but none is at work on it", pkg)
	}
	a := c.agents[i]
	c.agents = slices.Delete(c.agents, i, i+1)
	stop := payload{"agent_id": a.id, "agent_type": agentType}
	if _, err := os.Stat(a.dir); err != nil {
		c.hook(c.dir, "SubagentStop", stop)
		return
	}
	if c.chance(55) {
		c.commitWork(pkg, a.dir, careful)
		c.hook(a.dir, "SubagentStop", stop)
		c.seen.add("agent with a commit")
		return
	}
	c.hook(a.dir, pick(c.team, []string{"SubagentStop", "StopFailure"}), stop)
	if c.chance(60) {
		// The host removes a worktree in which its agent changed nothing.
		c.removeWorktree(a.dir)
	}
	c.seen.add("agent without a commit")
}
