package project

import (
	"fmt"
	"strings"
	"time"

	"dotclaude/internal/text/frontmatter"
	"dotclaude/store"
)

// RoleVariable is set for each agent that `dotclaude run` starts, to its role.
const RoleVariable = "DOTCLAUDE_ROLE"

// CodeAgentRole refuses an agent of `dotclaude run` a command that writes the store or the records.
const CodeAgentRole store.Code = "agent-role"

// CheckMayWrite refuses such an agent.
func (p *Project) CheckMayWrite() error {
	role := p.Getenv(RoleVariable)
	if role == "" {
		return nil
	}
	return CodeAgentRole.Refuse(
		fmt.Sprintf("%s is %q, so this is an agent of `dotclaude run`, which may read but not move",
			RoleVariable, role),
		"give your report and end; the runner verifies, records and merges")
}

// Run is the key `run` of config.yaml: how `dotclaude run` starts agents.
type Run struct {
	// Host and Reviewer name hosts. Either may be empty.
	Host, Reviewer string
	// Command starts an agent of the host `command`.
	Command string
	// Allow has the commands that agents may run, besides the project's checks.
	Allow []string
	// Timeout is for one agent.
	Timeout time.Duration
	// Lease is how long a runner's claim on the team's remote lasts if it is not renewed.
	Lease time.Duration
}

func defaultRun() Run { return Run{Timeout: 45 * time.Minute, Lease: time.Minute} }

func (r *configReader) run(field frontmatter.Field) Run {
	const keys = "host, reviewer, command, allow, timeout and lease"
	run := defaultRun()
	if field.IsNull() {
		return run
	}
	if !field.HasEntries() {
		r.fault(field.Line, "`run` takes keys on the lines below it: %s", keys)
		return run
	}
	for _, entry := range r.fields(field.Entries(), "key: value") {
		switch entry.Key {
		case "host":
			run.Host = entry.Text()
		case "reviewer":
			run.Reviewer = entry.Text()
		case "command":
			run.Command = r.command(entry)
		case "allow":
			run.Allow = r.commands(entry)
		case "timeout":
			run.Timeout = r.duration(entry)
		case "lease":
			run.Lease = r.duration(entry)
			if run.Lease > 0 && run.Lease < time.Second {
				r.fault(entry.Line, "`lease` is %s, and must be 1s or more", run.Lease)
			}
		default:
			r.fault(entry.Line, "unknown key `%s` under `run`; the keys are %s", entry.Key, keys)
		}
	}
	return run
}

// commands reads a list of commands, or a single one, which may have commas.
func (r *configReader) commands(field frontmatter.Field) []string {
	switch {
	case field.IsNull():
		return nil
	case field.IsList():
		return r.items(field)
	case !field.IsYAML() && strings.HasPrefix(field.Raw(), "["):
		r.fault(field.Line, "`%s` is no list of commands; write it as [\"make lint\", \"make docs\"]", field.Key)
		return nil
	}
	return []string{r.command(field)}
}
