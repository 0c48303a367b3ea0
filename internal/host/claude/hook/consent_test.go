package hook_test

import (
	"maps"
	"testing"
)

const consentGiven = `{"env": {"DOTCLAUDE_ALLOW_AGENTS": "1"}}`

// consenting returns a repository whose user has given the consent, with the agent "a" at work on P1.
func consenting(t *testing.T) *repo {
	r := planned(t, 2)
	r.write(".claude/settings.local.json", consentGiven)
	r.env["DOTCLAUDE_ALLOW_AGENTS"] = "1"
	r.env["CLAUDE_PROJECT_DIR"] = r.dir
	r.launch("a")
	return r
}

// decision returns the hook's decision on a call of the agent "a", whose fields the later ones replace.
func (r *repo) decision(more ...fields) string {
	r.t.Helper()
	call := r.agent("a")
	for _, part := range more {
		maps.Copy(call, part)
	}
	return r.permission(call)
}

func bash(command string) fields { return toolCall("Bash", "command", command) }

func TestTheConsentCoversOnlyAWorkingAgentInItsOwnWorktree(t *testing.T) {
	r := consenting(t)
	r.sh("git worktree add -q " + r.worktree("b"))
	commit := bash("git add -A && git commit -m x")
	r.equal(r.decision(commit), "allow")
	r.equal(r.decision(commit, fields{"agent_type": "dotclaude:debugger"}), "allow")
	r.equal(r.decision(toolCall("Edit", "file_path", r.worktree("a")+"/1.txt")), "allow")
	r.equal(r.decision(toolCall("Write", "file_path", r.worktree("b")+"/1.txt")), "")
	r.equal(r.decision(toolCall("Write", "file_path", r.worktree("a")+"/.claude/settings.json")), "")
	r.equal(r.decision(toolCall("Write", "file_path", r.worktree("a")+"/.dotclaude/spec/journal/x")), "deny")
	for _, other := range []fields{
		{"agent_id": ""},
		{"agent_type": "implementer"},
		{"agent_type": "dotclaude:reviewer"},
		{"cwd": r.dir},
		{"cwd": r.worktree("b")},
		{"permission_mode": "plan"},
		{"tool_input": fields{"command": "git status", "dangerouslyDisableSandbox": true}},
	} {
		if r.decision(commit, other) == "allow" {
			t.Errorf("allowed with %v", other)
		}
	}
}

func TestTheTestsAreThoseOfTheMainCheckoutAndOfTheAgentsOwnPackage(t *testing.T) {
	r := consenting(t)
	r.write(".dotclaude/config.yaml", "prepare: make deps\nproof:\n  tests: make test\n")
	r.write(".claude/worktrees/agent-a/.dotclaude/config.yaml", "prepare: make deploy\n")
	r.equal(r.decision(bash("make deps && make test")), "allow")
	r.equal(r.decision(bash("make deploy")), "")

	r = planned(t, 2)
	r.sh("sed -i.old 's/^verify: cat \\(.\\).*/verify: make part\\1/' .dotclaude/spec/changes/login/packages/*.md")
	r.sh("rm .dotclaude/spec/changes/login/packages/*.old")
	r.run("spec", "plan", "login")
	r.write(".claude/settings.local.json", consentGiven)
	r.env["DOTCLAUDE_ALLOW_AGENTS"] = "1"
	r.launch("a")
	r.equal(r.decision(bash("make part1")), "allow")
	r.equal(r.decision(bash("make part2")), "")
}

func TestOnlyThoseWhoBuildAreKeptFromTheSpecs(t *testing.T) {
	r := planned(t, 1)
	r.launch("a")
	edit := toolCall("Edit", "file_path", r.dir+"/.dotclaude/spec/changes/login/packages/P1.md")
	r.equal(r.decision(edit), "deny")
	r.equal(r.decision(edit, fields{"agent_type": "dotclaude:debugger"}), "deny")
	r.equal(r.decision(edit, fields{"agent_type": "dotclaude:planner", "cwd": r.dir}), "")
	r.equal(r.decision(edit, fields{"agent_id": "", "agent_type": ""}), "")
}

func TestTheProjectsSharedFileCannotConsent(t *testing.T) {
	r := consenting(t)
	r.sh("mv .claude/settings.local.json .claude/settings.json")
	r.equal(r.decision(bash("git add -A")), "")
}

func TestAFileThatARuleOfTheUsersNamesIsLeftToTheHost(t *testing.T) {
	r := consenting(t)
	r.sh("ln -s db/a.sql " + r.worktree("a") + "/link")
	for rule, command := range map[string]string{
		"Edit(link)":                 "echo x >> link",
		"Read(link)":                 "cat link",
		"Edit(db/*.sql)":             "git rm -r .",
		"Read(db/a.sql)":             "sed -i s/a/b/ db/a.sql",
		"Edit(db/**)":                "echo x > db/a.sql",
		"Edit(/db/)":                 "cd db && touch deep/a.sql",
		"Edit(./*.SQL)":              "echo x | tee db/a.sql",
		"Edit(/" + r.dir + "/db/**)": "git rm db/a.sql",
		"Edit(db/a.sql)":             "rm -r db",
		"Read(**/key)":               "cat db/key",
	} {
		r.write(".claude/worktrees/agent-a/db/a.sql", "")
		r.write(".claude/settings.json", "{}")
		r.equal(r.decision(bash(command)), "allow")
		r.write(".claude/settings.json", `{"permissions": {"ask": ["`+rule+`"]}}`)
		if r.decision(bash(command)) != "" {
			t.Errorf("%s is allowed despite %s", command, rule)
		}
		r.equal(r.decision(bash("cat 1.txt > 2.txt")), "allow")
	}
	r.write(".claude/settings.json", `{"permissions": {"ask": ["Edit"]}}`)
	r.equal(r.decision(bash("echo x > 1.txt")), "")
}
