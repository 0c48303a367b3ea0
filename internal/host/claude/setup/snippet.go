package setup

import (
	"fmt"
	"strconv"
	"strings"

	"dotclaude/internal/agent/usage"
	"dotclaude/internal/text/jsonedit"
)

// want is one thing that the snippet asks of a file: a value at a path, or entries in the array there.
type want struct {
	path    jsonedit.Path
	value   any
	entries []string
	reason  string
}

const (
	// defaults stands for Claude Code's own rules in a list of auto mode, which otherwise replaces them.
	defaults = "$defaults"

	capKey     = "env." + usage.CapVariable
	baseRefKey = "worktree.baseRef"
	allowKey   = "permissions.allow"
	denyKey    = "permissions.deny"
)

func key(dotted string) jsonedit.Path { return strings.Split(dotted, ".") }

// Approved lists the commands that may run without a prompt. It leaves out those that change
// Claude Code's settings or replace the store, and `skill create|edit|verify`, which run a
// command that the user has not seen.
func Approved() []string {
	return []string{
		"dotclaude spec", "dotclaude-spec", "dotclaude handoff", "dotclaude-handoff", "dotclaude rules",
		"dotclaude sql", "dotclaude sync", "dotclaude doctor", "dotclaude usage", "dotclaude init",
		"dotclaude search", "dotclaude why", "dotclaude report", "dotclaude commit",
		"dotclaude skill list", "dotclaude skill load", "dotclaude skill show", "dotclaude skill search",
		"dotclaude skill outcome", "dotclaude skill lint",
	}
}

func allowRules() []string {
	var rules []string
	for _, command := range Approved() {
		rules = append(rules, "Bash("+command+" *)")
	}
	// Only a rule that starts at the root of the file system holds in each scope, wherever the shell or the session is.
	return append(rules, "Edit(//**/.dotclaude/spec/**)")
}

// snippet returns what a file should contain, and adds the notices that explain its choices.
func (plan *Plan) snippet(file settings, options Options) []want {
	login := plan.places.account()
	if file.scope == Project {
		login.subagents = baseSubagents
		plan.notice("The project file is shared, so it gets no status line and the lowest subagent cap.")
		plan.notice("Claude Code follows its allow rules only once you trust the project.")
	} else {
		plan.notice("Account tier: %s.", login.tier)
	}
	wants := commonWants(login.subagents)
	if !options.KeepModels {
		wants = append(wants, plan.models(file)...)
	}
	wants = append(wants, plan.agentConsent(file, options)...)
	if options.Advisor {
		wants = append(wants, want{
			path:   key("advisorModel"),
			value:  "opus",
			reason: "--advisor: Claude may consult Opus in the middle of a task",
		})
	}
	wants = append(wants, plan.places.statusLine(file)...)
	if file.scope == User {
		wants = append(wants, autoMode()...)
	}
	return wants
}

// commonWants returns the part of the snippet that every scope gets.
func commonWants(subagents int) []want {
	return []want{
		{
			path:    key(allowKey),
			entries: allowRules(),
			reason: "a skill's own grant ends when one of its agents finishes, " +
				"and the workflow would stop at a prompt",
		},
		{
			path:   key(baseRefKey),
			value:  "head",
			reason: "an agent's worktree otherwise starts from the remote's default branch, without your local commits",
		},
		{
			path:   key(capKey),
			value:  strconv.Itoa(subagents),
			reason: "caps the agents that run at once; dotclaude allows fewer as your usage limits fill",
		},
		{
			path:    key(denyKey),
			entries: []string{"Agent(claude-code-guide)", "Agent(statusline-setup)"},
			reason:  "the workflow uses neither agent type, and their descriptions take context in every request",
		},
		{
			path: key(denyKey),
			entries: []string{
				"Read(**/.env)", "Read(**/.env.local)", "Read(**/.env.*.local)", "Read(**/.env.production)",
				"Read(**/*.pem)", "Read(~/.ssh/id_*)", "Read(~/.aws/credentials)", "Read(~/.gnupg/**)",
				"Read(~/.netrc)", "Read(~/.git-credentials)",
			},
			reason: "agents search the project unattended, and must not read secrets",
		},
	}
}

func autoMode() []want {
	const (
		gateBypass = "Gate bypass: changing .dotclaude/store.db or a file in .dotclaude/spec/journal/ " +
			"by any means other than a dotclaude or git command"
		sharedCheckout = "Shared checkout: a subagent stashing, " +
			"or changing the branch of the main checkout or discarding its edits"
		rootRights     = "Root rights: running a command through sudo, su or doas"
		agentWorktrees = "Agent worktrees: inside its own worktree under .claude/worktrees/, " +
			"a subagent resetting to the commit that its brief names; removing such a worktree once its work is merged"
	)
	return []want{
		{
			path:    key("autoMode.hard_deny"),
			entries: []string{defaults, gateBypass, sharedCheckout},
			reason:  "auto mode must not approve a way around the gates",
		},
		{
			path:    key("autoMode.soft_deny"),
			entries: []string{defaults, rootRights},
			reason:  "auto mode approves root rights only when you asked for them",
		},
		{
			path:    key("autoMode.allow"),
			entries: []string{defaults, agentWorktrees},
			reason:  "auto mode would take these steps of the workflow for destructive git commands",
		},
	}
}

func (plan *Plan) notice(format string, args ...any) {
	plan.Notices = append(plan.Notices, fmt.Sprintf(format, args...))
}
