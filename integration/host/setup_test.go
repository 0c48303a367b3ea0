//go:build host

package host

import (
	"strings"
	"testing"

	"dotclaude/internal/host/claude/setup"
)

// refusedForPermission is how the host answers a call that would prompt, when nobody is there to ask.
const refusedForPermission = "requires approval"

func TestAfterSetupOnlyCommandsThatTheUserShouldSeeAskForPermission(t *testing.T) {
	asking := []string{
		"dotclaude skill create x", "dotclaude skill edit x", "dotclaude skill verify x",
		"dotclaude setup settings --apply", "dotclaude install",
	}
	for _, scope := range setup.Scopes() {
		t.Run(string(scope), func(t *testing.T) {
			rig := New(t)
			rig.Trust()
			asked := func(command string) bool {
				for _, request := range rig.Requests("run") {
					last := request.Body.Get(`messages.@reverse.#(role=="assistant").content.0.input.command`).Str
					if strings.Contains(last+"\n", command+"\n") {
						return strings.Contains(request.Latest(), refusedForPermission)
					}
				}
				t.Fatalf("%s did not run", command)
				return false
			}
			rig.Script("before", Bash("dotclaude spec status"))
			rig.Prompt("@@before")
			rig.Contains(rig.Sent("before"), refusedForPermission)

			rig.Sh("dotclaude setup settings --apply --scope " + string(scope))
			approved := []string{"dotclaude doctor"}
			for _, command := range setup.Approved() {
				approved = append(approved, command+" --help")
			}
			var replies []Reply
			for _, command := range append(approved, asking...) {
				replies = append(replies, Bash(command))
			}
			rig.Script("run", replies...)
			rig.Prompt("@@run")
			for _, command := range approved {
				if asked(command) {
					t.Errorf("%s asked for permission", command)
				}
			}
			for _, command := range asking {
				if !asked(command) {
					t.Errorf("%s ran unasked", command)
				}
			}
		})
	}
}

func TestAfterSetupAWholeChangeRunsWithNoPrompt(t *testing.T) {
	rig := New(t)
	rig.Trust()
	rig.Sh("dotclaude setup settings --apply --scope project && git add -A && git commit -qm settings")
	const change = ".dotclaude/spec/changes/login/change.md"
	rig.Script("start",
		Bash("dotclaude spec specify login --size trivial --verify 'test -f login.txt && true'"),
		Call("Read", Input{"file_path": rig.Project + "/" + change}),
		Call("Edit", Input{"file_path": rig.Project + "/" + change, "new_string": "Users can log in.",
			"old_string": "[NEEDS CLARIFICATION: what must be true when this change is done?]"}),
		Bash("dotclaude-spec specify login && dotclaude spec implement P1"))
	rig.Prompt("@@start")
	// Code edits and commits are left to the user's own permissions.
	rig.Sh("touch login.txt && git add login.txt && git commit -qm login")

	// The rest runs in the turn that an agent's end starts, where no skill's grant applies.
	finish := []Reply{calls(Spawn("dotclaude:investigator", "@@agent")), Say("waiting")}
	for _, command := range []string{"spec verify P1", "spec review P1 approve", "spec merge P1", "spec accept login",
		"spec archive login", "sql 'select count(*) from v_events'", "sync", "doctor"} {
		finish = append(finish, Bash("dotclaude "+command))
	}
	rig.Script("finish", finish...)
	rig.Script("agent", Bash("dotclaude spec status"), rig.afterRequests("finish", 2, Say("looked")))
	rig.Prompt("@@finish")
	rig.Contains(rig.Sent("agent"), "login implementing")
	rig.Equal(rig.SQL("select state from v_changes"), "archived")
	if strings.Contains(rig.Sent(), refusedForPermission) {
		t.Error("a command asked for permission")
	}
}

func TestAfterSetupAnAgentsWorktreeHasLocalCommits(t *testing.T) {
	rig := New(t)
	rig.Trust()
	rig.Sh(`git clone -q --bare . ../origin.git
		git remote add origin ../origin.git
		git fetch -q
		git remote set-head origin main
		echo x > local.txt && git add -A && git commit -qm "only local"`)
	look := func(name string) string {
		// The host's own agent type, because our hook would tell one of ours where to start.
		spawn := Spawn("general-purpose", "@@"+name)
		spawn.Input["isolation"] = "worktree"
		rig.Script("spawn", Reply{Tools: []Tool{spawn}})
		rig.Script(name, Bash("git log --format=subject:%s"), Bash("pwd"))
		rig.Prompt("@@spawn")
		rig.Contains(rig.Sent(name), "subject:first", "/.claude/worktrees/agent-")
		return rig.Sent(name)
	}
	if strings.Contains(look("before"), "subject:only local") {
		t.Error("the host no longer needs worktree.baseRef")
	}
	rig.Sh("dotclaude setup settings --apply --scope project")
	rig.Contains(look("after"), "subject:only local")
}

func TestTheHostHonoursTheRestOfTheSnippet(t *testing.T) {
	rig := New(t)
	rig.Write(".env", "TOP-SECRET")
	rig.Write("api/.env.local", "DEEP-SECRET")
	rig.Write(".env.example", "JUST-AN-EXAMPLE")
	rig.Write(".claude/settings.local.json",
		`{"statusLine": {"type": "command", "command": "echo 'MY LINE' && true"}}`)
	rig.Sh("dotclaude setup settings --apply && dotclaude setup settings --apply --scope local")
	read := func(name string) Tool { return Tool{"Read", Input{"file_path": rig.Project + "/" + name}} }
	rig.Script("look", Reply{Tools: []Tool{read(".env"), read("api/.env.local"), read(".env.example")}}, Say("looked"))
	terminal := rig.Interactive()
	terminal.Type("@@look")
	terminal.Await("looked")
	terminal.Await("MY LINE")
	rig.Contains(rig.Sent("look"), "JUST-AN-EXAMPLE")
	if strings.Contains(rig.Sent("look"), "-SECRET") {
		t.Error("a secret file was read")
	}
	rig.Sh("dotclaude setup drift && dotclaude doctor")
}

func TestTheSetupAndRulesSkillsRunTheirCommandsUnasked(t *testing.T) {
	rig := New(t)
	rig.Script("setup", Bash("dotclaude setup settings --scope local"), Bash("dotclaude setup addons"),
		Bash("dotclaude setup settings --scope local --apply"), Bash("dotclaude doctor"))
	rig.Write(".claude/rules/docs.md", "---\npaths: \"*.md\"\n---\nBe brief.\n")
	rig.Script("rules", Bash("dotclaude rules check"))
	rig.Prompt("/dotclaude:rules-creator @@rules")
	rig.Prompt("/dotclaude:setup local @@setup")
	rig.Contains(rig.Sent("rules"), "Pick the scope", "1 rules checked, 0 problems")
	rig.Contains(rig.Sent("setup"),
		"The user typed: local", "Dry run", "codegraph not found", "Restart Claude Code to use them")
	if strings.Contains(rig.Sent(), refusedForPermission) {
		t.Error("a command asked for permission")
	}
}

func TestAfterSetupASpecIsEditedUnaskedFromAnyFolder(t *testing.T) {
	for _, scope := range setup.Scopes() {
		t.Run(string(scope), func(t *testing.T) {
			rig := New(t)
			rig.Trust()
			rig.Sh("mkdir sub && dotclaude setup settings --apply --scope " + string(scope))
			write := func(file string) Reply {
				return Call("Write", Input{"file_path": rig.Project + "/" + file, "content": "x"})
			}
			rig.Script("edit", Bash("cd sub"), Bash("pwd"), write(".dotclaude/spec/changes/login/design.md"),
				write(".dotclaude/config.yaml"))
			rig.Prompt("@@edit")
			rig.Contains(rig.Sent("edit"), rig.Project+"/sub\n")
			rig.Equal(rig.stopped("edit"), "...x")
		})
	}
}

func TestAfterSetupTheUserKeepsTheirModel(t *testing.T) {
	rig := New(t)
	used := func(name string) string {
		rig.Prompt("@@" + name)
		return rig.Requests(name)[0].Body.Get("model").Str
	}
	newest := used("unrestricted")
	rig.Write(".claude/settings.local.json", `{"model": "opus"}`)
	rig.Sh("dotclaude setup settings --apply --scope local")
	rig.Equal(used("no-list"), newest)

	rig.Write(".claude/settings.local.json", `{"model": "opus", "availableModels": ["opus", "claude-opus-5-5"]}`)
	rig.Equal(used("pinned"), "claude-opus-5-5")
	rig.Contains(rig.Sh("dotclaude doctor"), "does not admit your model, opus")
	rig.Sh("dotclaude setup settings --apply --scope local")
	rig.Equal(used("mended"), newest)
	rig.Script("spawn", calls(Spawn("dotclaude:researcher", "@@agent")))
	rig.Prompt("@@spawn")
	rig.Equal(rig.Requests("agent")[0].Body.Get("model").Str, "claude-sonnet-5-5")
}
