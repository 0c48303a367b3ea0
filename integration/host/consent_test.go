//go:build host

package host

import (
	"regexp"
	"strings"
	"testing"
)

func (r *Rig) worktreeOf(request *Request) string {
	return r.Project + "/.claude/worktrees/agent-" + request.Agent
}

// inWorktree is a call of Write in the worktree of the agent that makes it.
func (r *Rig) inWorktree(file, text string) Reply {
	return Reply{From: func(request *Request) Reply {
		return Call("Write", Input{"file_path": r.worktreeOf(request) + "/" + file, "content": text})
	}}
}

// stopped returns a letter for each call of a script: "x" if the host refused it or would have asked, else ".".
func (r *Rig) stopped(script string) string {
	refusal := regexp.MustCompile(`(?i)requires? (explicit )?approval|needs approval|permission|was blocked`)
	var marks strings.Builder
	for _, request := range r.Requests(script)[1:] {
		result := request.Body.Get(`messages.@reverse.#(role=="user").content.#(type=="tool_result")`)
		if result.Get("is_error").Bool() && refusal.MatchString(textOf(result)) {
			marks.WriteString("x")
		} else {
			marks.WriteString(".")
		}
	}
	return marks.String()
}

// newSetUpShop returns a shop with a planned package, after a setup with the flags.
func newSetUpShop(t *testing.T, flags string) *Rig {
	rig := newShop(t)
	rig.Trust()
	rig.Sh("dotclaude setup settings --apply " + flags)
	rig.planLogin("form")
	return rig
}

// implement has an implementer make the calls, and returns which of them were stopped.
func (r *Rig) implement(replies ...Reply) string {
	r.Script("main", calls(agentFor("implementer", "P1", "agent")))
	r.Script("agent", replies...)
	r.Prompt("@@main")
	return r.stopped("agent")
}

func (r *Rig) usualWork() []Reply {
	return []Reply{
		r.inWorktree("form.txt", "ok\n"),
		Bash("cat > tests/form.sh <<'EOF'\ngrep ok form.txt\nEOF"),
		Bash(`sh -ex tests/form.sh 2>&1 | tail -30; echo "exit $?"`),
		Bash("git add -A && git commit -m \"$(cat <<'EOF'\nAdd the form\n\nIt says ok.\nEOF\n)\""),
		{From: func(request *Request) Reply {
			return Bash("cd " + r.worktreeOf(request) + " && git commit --amend --no-edit --trailer 'Note: x' && " +
				"git merge main; git status; git diff; git --no-pager show; find . -name '*.sh'")
		}},
		Bash("sh check.sh && dotclaude spec verify login/P1 --dry-run --in ."),
	}
}

func TestWithConsentAnAgentWorksAndIsReviewedWithNoPrompt(t *testing.T) {
	rig := newSetUpShop(t, "--allow-agents")
	beyond := []Reply{Bash("git push origin HEAD"), Bash("git tag v1"), rig.inWorktree(".claude/settings.json", "{}")}
	rig.Equal(rig.implement(append(rig.usualWork(), beyond...)...), "......xxx")
	rig.Sh("dotclaude spec verify login/P1")

	branch := rig.Sh("git branch --list 'worktree-*' --format='%(refname:short)'")
	rig.Script("review", calls(agentFor("reviewer", "P1", "reviewer")))
	rig.Script("reviewer", Bash("git diff main..."+branch), Bash("git show "+branch+":form.txt"),
		Bash("git log --stat main.."+branch+" | head -50"))
	rig.Prompt("@@review")
	rig.Equal(rig.stopped("reviewer"), "...")
	rig.Contains(rig.Sent("reviewer"), "+grep ok form.txt", "Add the form")

	rig.Script("self", Call("Write", Input{"file_path": rig.Project + "/form.txt", "content": "ok"}),
		Bash("git commit --allow-empty -m mine"), Bash("sh check.sh"))
	rig.Prompt("@@self")
	rig.Equal(rig.stopped("self"), "xxx")
}

func TestWithoutConsentAnAgentAsksForEachStep(t *testing.T) {
	rig := newSetUpShop(t, "")
	rig.Equal(rig.implement(rig.usualWork()...), "xxxxxx")
}

func TestTheUsersDenyAndAskRulesWinOverTheConsent(t *testing.T) {
	for _, kind := range []string{"deny", "ask"} {
		t.Run(kind, func(t *testing.T) {
			rig := newSetUpShop(t, "--scope local --allow-agents")
			rig.Write(".claude/settings.json", `{"permissions": {"`+kind+`":
				["Bash(git commit *)", "Bash(sh check.sh)", "Edit(tests/**)", "Edit(/form.txt)"]}}`)
			got := rig.implement(
				Bash("echo x > free.txt && git add -A"),
				Bash("git commit -m x"),
				Bash("git add -A && git commit -m \"$(cat <<'EOF'\nx\nEOF\n)\" | tail -3"),
				Bash("git -C . commit -m x"),
				Bash("CI=1 timeout 60 sh check.sh 2>&1"),
				rig.inWorktree("tests/form.sh", "true"),
				Bash("cat > tests/form.sh <<'EOF'\ntrue\nEOF"),
				rig.inWorktree("form.txt", "ok"),
			)
			rig.Equal(got, ".xxxxxxx")
		})
	}
}
