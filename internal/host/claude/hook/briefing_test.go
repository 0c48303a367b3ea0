package hook_test

import (
	"maps"
	"path/filepath"
	"testing"
)

func TestABriefingStandsWithoutTheChangesFiles(t *testing.T) {
	r := planned(t, 1)
	r.write(".dotclaude/config.yaml", "shared:\n  package.json:\nproof:\n  tests: sh run-tests\n")
	r.sh("echo 'Never passed the gate.' >> .dotclaude/spec/changes/login/design.md")
	prompt := r.launch("a1")
	r.contains(prompt, "# Why the change is made\n\nUsers can log in.", "# The change's design\n\nOne file each.",
		"standing check, which must pass when your work is merged: `true`", "you may change: package.json",
		"`Proves: REQ-1 <", "dotclaude spec verify login/P1 --dry-run --in .")
	r.lacks(prompt, "Never passed the gate.")
	r.lacks(prompt, ".dotclaude/spec")
}

func TestAGeneratedBriefPointsToNoFile(t *testing.T) {
	for _, changeType := range []string{"feature", "fix", "chore", "adopt"} {
		r := newRepo(t)
		r.run("spec", "specify", "login", "--size", "trivial", "--type", changeType, "--verify", "true")
		r.write(".dotclaude/spec/changes/login/change.md", "---\nschema: dotclaude-spec/2\nkind: change\nid: login\n"+
			"size: trivial\ntype: "+changeType+"\nverify: true\n---\n\nIt is slow.\n\n### REQ-1: Fast\n\nIt is fast.\n")
		r.run("spec", "specify", "login")
		prompt := r.launch("a1")
		r.contains(prompt, "It is slow.", "## Steps", "## Acceptance")
		r.lacks(prompt, ".dotclaude/")
	}
}

func TestAReviewerIsGivenTheBriefAndACommandThatShowsTheWork(t *testing.T) {
	r := planned(t, 1)
	r.launch("a1")
	commit := r.commit("a1", "ok")
	r.hook("SubagentStop", r.agent("a1"))
	r.run("spec", "verify", "P1")
	head := r.sh("echo later > other.txt && git add other.txt && git commit -qm later && git rev-parse HEAD")

	prompt, _ := r.spawn("b", "dotclaude:reviewer", "Package: login/P1")
	diff := "git diff " + head[:12] + "..." + commit[:12]
	r.contains(prompt, "`"+diff+"`", "Users can log in.", "Build part 1.", "Part 1 SHALL say ok.")
	r.equal(r.sh(diff+" --name-only"), "1.txt")
}

func TestTheReviewerOfAnAdoptionGetsNoEmptyDiffAndNoTemplateText(t *testing.T) {
	r := newRepo(t)
	r.run("spec", "specify", "login", "--size", "trivial", "--type", "adopt", "--verify", "true")
	r.sh(`f=.dotclaude/spec/changes/login/change.md; text=$(sed -e 's/^\[NEEDS.*/It is fast./' ` +
		`-e 's/^## Out of scope/It has no spec.\n\n<!-- Ask the team that owns it before a rewrite. -->\n\n&/' $f); ` +
		`printf '%s\n' "$text" > $f`)
	r.run("spec", "specify", "login")
	r.run("spec", "implement", "P1")
	r.run("spec", "verify", "P1")

	prompt, _ := r.spawn("b", "dotclaude:reviewer", "Package: login/P1")
	r.contains(prompt, "## Why\n\nIt has no spec.", "<!-- Ask the team", "It is fast.", "## Acceptance", "`git show ")
	for _, leftover := range []string{"git diff", "## Steps", "Proves:", "Who has which problem", "standing check"} {
		r.lacks(prompt, leftover)
	}
}

func TestAnEditOutsideOwnsGetsANote(t *testing.T) {
	r := planned(t, 2)
	r.write(".dotclaude/config.yaml", "shared:\n  package.json:\n")
	r.sh("echo '*.log' > .gitignore && git add .gitignore && git commit -qm ignore")
	r.launch("a1")
	noteOn := func(caller fields, file string) string {
		r.sh("touch " + file)
		call := toolCall("Write", "file_path", file)
		maps.Copy(call, caller)
		return r.hook("PostToolUse", call).Get("hookSpecificOutput.additionalContext").Str
	}
	inWorktree := func(name string) string { return filepath.Join(r.worktree("a1"), name) }

	note := noteOn(r.agent("a1"), inWorktree("2.txt"))
	r.contains(note, "2.txt is not login/P1's", "It owns 1.txt", "`Needs: 2.txt, ")
	for _, file := range []string{"1.txt", "package.json", "debug.log", "../elsewhere.txt"} {
		r.equal(noteOn(r.agent("a1"), inWorktree(file)), "")
	}
	r.equal(noteOn(nil, filepath.Join(r.dir, "2.txt")), "")
	r.equal(noteOn(r.agent("unknown"), filepath.Join(r.dir, "2.txt")), "")

	r.run("spec", "grant", "P1", "notes.txt")
	r.equal(noteOn(r.agent("a1"), inWorktree("notes.txt")), "")
}
