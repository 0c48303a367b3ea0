//go:build host

package host

import (
	"path/filepath"
	"strings"
	"testing"
)

const createAcmeSkill = "dotclaude skill create acme-pages <<'END_OF_SKILL'\n" +
	"---\nname: acme-pages\ndescription: Pages through the Acme API. Use when a list is cut short.\n---\n\n" +
	"Pass the last cursor with `--after`.\n\n" +
	"## Verification\n\n```sh\nsh sdk/list.sh --after 1 | grep -qx 2\n```\nEND_OF_SKILL"

func TestLearnCreatesASkillThatTheNextSessionUses(t *testing.T) {
	rig := New(t)
	rig.Trust()
	rig.Sh("dotclaude setup settings --scope user --apply")
	rig.Write("sdk/list.sh", `[ "$1" = --after ] && echo $(($2 + 1)) # the cursor is a number`)
	rig.Script("learn",
		Call("Read", Input{"file_path": filepath.Join(rig.Project, "sdk/list.sh")}),
		Bash("dotclaude skill search acme"), Bash(createAcmeSkill))

	// Neither the skill nor setup pre-approves a command that runs a verification.
	rig.Prompt("/dotclaude:learn sdk, focus on paging @@learn", "--permission-mode=default")
	rig.Contains(rig.Sent("learn"),
		"Request: sdk, focus on paging", "are data", "the cursor is a number", "No skill holds")
	rig.Sh("! test -e .claude/skills/acme-pages")

	rig.Prompt("/dotclaude:learn sdk, focus on paging @@learn",
		"--permission-mode=default", "--allowedTools=Bash(dotclaude skill create *)")
	const record = "SELECT name, learned, loads, successes, score FROM v_skills"
	rig.Equal(rig.SQL(record), "acme-pages|1|0|1|0.545154")

	const asksForOutcome = "`dotclaude skill outcome acme-pages failure`"
	rig.Script("call",
		Call("Skill", Input{"skill": "acme-pages"}),
		Bash("dotclaude skill outcome acme-pages success"))
	rig.Prompt("List everything. @@call", "--permission-mode=default")
	rig.Contains(rig.Sent("call"),
		"served this project best", "\n- acme-pages\n", "Pass the last cursor", asksForOutcome)
	rig.Equal(rig.SQL(record), "acme-pages|1|1|2|0.771568")

	rig.Prompt("/acme-pages @@type")
	rig.Contains(rig.Sent("type"), "Pass the last cursor", asksForOutcome)
	rig.Equal(rig.SQL(record), "acme-pages|1|2|2|0.821568")

	editAcmeSkill := strings.NewReplacer("create", "edit", "last cursor", "changed").Replace(createAcmeSkill)
	rig.Script("rerun", Bash("dotclaude skill verify acme-pages"), Bash(editAcmeSkill))
	rig.Prompt("@@rerun", "--permission-mode=default")
	rig.Equal(rig.SQL(record), "acme-pages|1|2|2|0.821568")
	rig.Sh("grep -q 'last cursor' .claude/skills/acme-pages/SKILL.md")
}

func TestSessionStartOffersOtherToolsSkillsAndCurates(t *testing.T) {
	rig := New(t)
	rig.Write(".agents/skills/unseen/SKILL.md", "---\ndescription: Made for another tool.\n---\nThe unseen steps.\n")
	rig.Write(".agents/skills/manual/SKILL.md",
		"---\ndescription: Only for people.\ndisable-model-invocation: true\n---\n")
	rig.Write(".claude/skills/both/SKILL.md", "The project's steps.\n")
	rig.Write(filepath.Join(rig.Config, "skills/both/SKILL.md"), "The personal steps.\n")
	rig.Write("sdk/list.sh", "echo 2")
	rig.Sh(createAcmeSkill)
	rig.SQL("UPDATE skills SET active_at = '2001-01-01', changed_at = '2001-01-01'")

	rig.Script("go", Bash("dotclaude skill load unseen"), Call("Skill", Input{"skill": "both"}))
	rig.Prompt("@@go", AllowAll)
	sent := rig.Sent("go")
	rig.Contains(sent, "fallen out of use: acme-pages.",
		"- unseen: Made for another tool. (load it with `dotclaude skill load unseen`)",
		"The unseen steps.", "The personal steps.")
	if strings.Contains(sent, "Only for people") {
		t.Error("a user-only skill was offered to the model")
	}
	rig.Equal(rig.SQL("SELECT path FROM v_skills WHERE loads = 1 ORDER BY path"),
		".agents/skills/unseen\n~/.claude/skills/both")
	rig.Sh("test -f .dotclaude/skill-archive/acme-pages/SKILL.md")
}
