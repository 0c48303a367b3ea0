package hook_test

import (
	"maps"
	"path/filepath"
	"strings"
	"testing"

	"dotclaude/internal/agent/guard"
	"dotclaude/internal/host/claude/consent"
	"dotclaude/internal/text/jsonline"
)

func TestAnUnattendedAgentIsRefusedAllThatIsNotGranted(t *testing.T) {
	r := planned(t, 1)
	worktree := filepath.Join(r.dir, ".dotclaude/worktrees/login/P1")
	r.sh("git worktree add -q -b work " + worktree)
	r.write(".git/grant.json", jsonline.String(consent.Grant{Worktree: worktree, Commands: []string{"make lint"}}))
	r.env[consent.GrantVariable] = filepath.Join(r.dir, ".git/grant.json")
	r.env["DOTCLAUDE_ROLE"] = "implementer"
	r.env["CLAUDE_PROJECT_DIR"] = worktree
	answer := func(call fields) string {
		payload := fields{"cwd": worktree}
		maps.Copy(payload, call)
		got := r.hook("PreToolUse", payload).Get("hookSpecificOutput")
		if strings.HasPrefix(got.Get("permissionDecisionReason").Str, guard.Prefix) {
			return "guard"
		}
		return got.Get("permissionDecision").Str
	}

	r.equal(answer(bash("git commit -am x && make lint")), "allow")
	r.equal(answer(toolCall("Write", "file_path", worktree+"/1.txt")), "allow")
	r.equal(answer(bash("git update-ref refs/heads/main HEAD")), "guard")
	r.equal(answer(bash("git branch -f release")), "deny")
	r.equal(answer(toolCall("Write", "file_path", r.dir+"/1.txt")), "deny")
	// A reviewer on OpenCode would run it.
	r.equal(answer(toolCall("Write", "file_path", worktree+"/.opencode/plugins/a.js")), "deny")

	r.env["DOTCLAUDE_ROLE"] = "reviewer"
	r.equal(answer(bash("git diff main")), "allow")
	r.equal(answer(bash("git commit -am x")), "deny")

	// An agent of the host `command` has the guards, and otherwise its own host's rules.
	delete(r.env, consent.GrantVariable)
	r.equal(answer(bash("git branch -f release")), "")
	r.env["DOTCLAUDE_ROLE"] = "implementer"
	r.equal(answer(toolCall("Write", "file_path", r.dir+"/.dotclaude/spec/changes/login/change.md")), "guard")
	r.equal(answer(toolCall("Write", "file_path", worktree+"/.dotclaude/spec/changes/login/change.md")), "")
	r.equal(answer(bash("git update-ref refs/heads/main HEAD")), "guard")
}
