//go:build host

package host

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// sandboxOn also forbids the model to leave the sandbox, so that no test passes by that.
func (r *Rig) sandboxOn(more string) {
	const settings = `{"sandbox":{"enabled":true,"failIfUnavailable":true,"allowUnsandboxedCommands":false%s}}`
	r.Write(filepath.Join(r.Project, ".claude/settings.json"), fmt.Sprintf(settings, more))
}

// inSession runs each command as one call of the Bash tool, and returns what the model was told.
func (r *Rig) inSession(commands ...string) string {
	script := fmt.Sprint("shell", len(r.Requests()))
	var replies []Reply
	for _, command := range commands {
		replies = append(replies, Bash(command))
	}
	r.Script(script, replies...)
	r.Prompt("@@"+script, AllowAll)
	var told strings.Builder
	for _, request := range r.Requests(script)[1:] {
		told.WriteString(request.Latest())
	}
	return told.String()
}

// lacks fails the test if the text contains any of the parts.
func (r *Rig) lacks(text string, parts ...string) {
	r.t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			r.t.Errorf("unwanted %q in:\n%s", part, tail(text, 3000))
		}
	}
}

// workOnBranch claims login/P1, and commits what the script writes in a worktree that the sandbox can write.
func (r *Rig) workOnBranch(script string) (worktree string) {
	const pkg = "P1"
	worktree = filepath.Join(r.Project, ".claude/worktrees", pkg)
	r.Sh(fmt.Sprintf("dotclaude spec implement login/%[1]s && git worktree add -q -b worktree-%[1]s %[2]s && "+
		"cd %[2]s && %[3]s && git add -A && git commit -qm Work", pkg, worktree, script))
	return worktree
}

const writeHash = "echo ok > hash.txt && echo 'grep ok hash.txt' > tests/hash.sh"

func TestAChangeReachesTheArchiveInTheSandbox(t *testing.T) {
	rig := newShop(t)
	// The agent's worktree starts at the remote's commit, where one protected file differs and one is missing.
	rig.Write(".claude/settings.json", "{}\n")
	rig.Sh("git add -A && git commit -qm 'Add settings' && git push -q origin main")
	rig.Write(".mcp.json", "{\"mcpServers\":{}}\n")
	rig.sandboxOn("")
	rig.Write("tap.sh", tapRunner)
	rig.Write(".gitignore", "deps/\n")
	rig.Write(".dotclaude/config.yaml", "prepare: mkdir -p deps && touch deps/lib\n"+
		"proof:\n  tests: test -f deps/lib && sh tap.sh\n  files: [tests/]\n")
	rig.Sh("git add -A && git commit -qm 'Set up the tests'")

	rig.Script("hash", obeyPrepare(),
		Bash("test -f deps/lib && dotclaude spec show login/P1"),
		Bash(writeHash+" && git add hash.txt tests && git commit -qm Hash -m 'Proves: REQ-1 hash'"),
		Bash("dotclaude spec verify login/P1 --dry-run --in ."))
	rig.coordinate("all",
		slices.Concat(
			[]Reply{
				Bash("touch ../outside || echo confined"),
				Bash("dotclaude init --detect"),
				Bash("dotclaude spec specify login --size large"),
			},
			rig.writes("login", true, loginSpec("hash")...),
			[]Reply{Bash("dotclaude spec specify login")},
			rig.writes("login", false, briefFile(1, "hash", "")),
			[]Reply{Bash("dotclaude spec plan login"), calls(agentFor("implementer", "P1", "hash"))}),
		map[string][]Reply{"hash": {
			Bash("dotclaude spec verify login/P1"), Bash("dotclaude spec review login/P1 approve"),
			Bash("dotclaude spec merge login/P1"), Bash("dotclaude spec accept login"),
			Bash("dotclaude spec archive login"), Bash("dotclaude commit"), Bash("dotclaude spec check"),
			Bash("dotclaude skill list"),
		}})
	rig.Prompt("@@all", AllowAll)

	rig.noToolFailed("all", "hash")
	rig.Contains(rig.Sent("all"), "confined\n")
	rig.Contains(rig.Sent("hash"), "nothing was recorded")
	rig.lacks(rig.Sent("all"), "kept the worktree", "kept the branch", ".bash_profile")
	rig.Equal(rig.SQL("select state, proven from v_changes"), "archived|1")
	rig.Contains(rig.Sh("git show HEAD:.dotclaude/spec/proofs/login.yaml"), "REQ-1", "hash")
	rig.Equal(rig.Sh("git status --short"), "")
	rig.Equal(rig.Sh("git branch --format='%(refname:short)'"), "main")
	rig.Equal(rig.Sh("git worktree list | wc -l; ls .claude/worktrees"), "1")
}

func TestTheSandboxRefusesAMergeOfFilesThatItProtects(t *testing.T) {
	rig := newShop(t)
	rig.sandboxOn("")
	rig.Write(".vscode/settings.json", "{}\n")
	rig.Write(".dotclaude/config.yaml",
		"shared:\n  .mcp.json:\n  .vscode/settings.json:\n  .claude/skills/a/SKILL.md:\n")
	rig.Sh("git add -A && git commit -qm 'Set up the editor'")
	rig.planLogin("hash")
	worktree := rig.workOnBranch(writeHash + " && echo '{}' > .mcp.json && echo '{ }' > .vscode/settings.json && " +
		"mkdir -p .claude/skills/a && echo text > .claude/skills/a/SKILL.md")
	rig.Sh("dotclaude spec verify login/P1 --in " + worktree + " && dotclaude spec review login/P1 approve")

	rig.Contains(rig.inSession("dotclaude spec merge login/P1", "dotclaude spec status login --json"),
		"refused (sandbox): Claude Code's sandbox protects files that the merge would change",
		".claude/skills/a/SKILL.md", ".mcp.json", ".vscode/settings.json",
		"outside Claude Code: dotclaude spec merge login/P1", `"package":"P1","kind":"decide"`)
	rig.Sh("test ! -e hash.txt")
	rig.Equal(rig.SQL(packageStates), "P1 approved")

	rig.Sh("dotclaude spec merge login/P1")
	rig.Equal(rig.Sh("cat hash.txt .mcp.json"), "ok\n{}")
}

func TestTheSandboxIsNamedWhenACommandMeetsItsLimits(t *testing.T) {
	rig := newShop(t)
	rig.Sh("git -C ../origin.git update-server-info")
	registry := httptest.NewServer(http.FileServer(http.Dir(filepath.Join(rig.Project, "../origin.git"))))
	t.Cleanup(registry.Close)
	rig.sandboxOn("")
	// A registry is reached through the sandbox's proxy. By default, this machine's addresses are not.
	rig.Write(".dotclaude/config.yaml", "prepare: no_proxy= NO_PROXY= git ls-remote "+registry.URL+
		" && touch \"$HOME/cache/lib\"\nproof:\n  tests: sh tap.sh\n  files: [tests/]\n")
	rig.Write("tap.sh", tapRunner)
	rig.Sh("mkdir ~/cache && git add -A && git commit -qm 'Install from the registry'")
	rig.planLogin("hash")
	worktree := rig.workOnBranch(writeHash)
	rig.Sh("git -C " + worktree + " commit -q --amend -m Hash -m 'Proves: REQ-1 hash'")
	verify := "dotclaude spec verify login/P1 --in " + worktree

	prepare := "dotclaude -C " + worktree + " spec prepare login/P1"
	for _, command := range []string{"dotclaude init --detect", prepare, verify, "dotclaude spec status login"} {
		told := rig.inSession(command)
		rig.Contains(told, "sandbox.network.allowedDomains` in Claude Code's settings")
		rig.lacks(told, "mend the set-up", "mend the project")
	}

	const network = `,"network":{"allowedDomains":["127.0.0.1"]}`
	rig.sandboxOn(network)
	rig.Sh("git commit -qam 'Allow the registry'")
	rig.Contains(rig.inSession(verify), "kept it from writing a file", "sandbox.filesystem.allowWrite` in")

	rig.sandboxOn(network + fmt.Sprintf(`,"filesystem":{"allowWrite":[%q]}`, filepath.Join(rig.Home, "cache")))
	rig.Sh("git commit -qam 'Allow the cache'")
	rig.inSession(verify)
	rig.Equal(rig.SQL(packageStates), "P1 verified")
}

func TestTheSandboxLeavesTheSavingOfASkillToTheUser(t *testing.T) {
	const skill = "---\ndescription: Check the readme. Use when the readme has changed.\n---\n\n%s\n\n" +
		"## Verification\n\n```sh\ntest -s README.md\n```\n"
	rig := newShop(t)
	rig.sandboxOn("")
	forTheUser := regexp.MustCompile(`outside Claude Code: (dotclaude skill .*)`)
	for _, verb := range []string{"create", "edit"} {
		rig.Write("draft.md", fmt.Sprintf(skill, "Saved by "+verb+"."))
		told := rig.inSession("dotclaude skill " + verb + " readme < draft.md")
		rig.Contains(told, "refused (sandbox): Claude Code's sandbox protects", ".claude/skills/readme/SKILL.md")
		command := forTheUser.FindStringSubmatch(told)
		if command == nil {
			t.Fatalf("no command for the user in:\n%s", told)
		}
		rig.Sh("rm draft.md && " + command[1])
		rig.Contains(rig.Sh("cat .claude/skills/readme/SKILL.md"), "Saved by "+verb+".")
	}

	told := rig.inSession("dotclaude skill archive readme")
	rig.Contains(told, "Claude Code's sandbox forbids this write")
	rig.lacks(told, "chmod")
	rig.Sh("test -s .claude/skills/readme/SKILL.md")
}

func TestTheSandboxOfASubfolderIsNamed(t *testing.T) {
	rig := newShop(t)
	rig.planLogin("hash")
	rig.Project = filepath.Join(rig.Project, "tests")
	rig.sandboxOn("")
	told := rig.inSession("dotclaude spec implement login/P1")
	rig.Contains(told, "Claude Code's sandbox forbids this write", "start it in the main checkout's root")
	rig.lacks(told, "chmod")
}
