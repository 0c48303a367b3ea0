package main

import "fmt"

const (
	requirementsText = "---\nschema: dotclaude-spec/2\nkind: requirements\ncapability: login\n---\n\n" +
		"### REQ-1: Login\n\nUsers can log in.\n"
	briefText = "---\nschema: dotclaude-spec/2\nkind: package\nid: %s\nowns: [%[1]s.txt]\nsatisfies: [REQ-1]\n" +
		"verify: true\n---\n\n## Goal\n\nWork.\n\n## Acceptance\n\nIt works.\n"
)

// timeStatusWithCommits times `spec status` where it has git objects to look at. The fixture's commit ids are made up.
func (b *bench) timeStatusWithCommits() {
	const name = "`spec status`, packages with real commits"
	if !b.wants(name) {
		return
	}
	const project = "commits"
	for _, s := range b.sites() {
		s.makeProjectWithCommits(project)
	}
	status := job{project: project, commands: []string{"dotclaude spec status"}, runs: 25, warmup: 3}
	for round := range b.rounds {
		for _, s := range b.turns(round) {
			b.comparison(name).add(s, s.time(status))
		}
	}
}

// makeProjectWithCommits makes a change whose three packages each have a commit on a branch, in a worktree.
// P1 is doing, in the worktree of an agent run that has ended. P2 is verified, and P3 is approved.
func (s *site) makeProjectWithCommits(project string) {
	s.sh("", "git init -q -b main "+project)
	s.sh(project, "git commit -q --allow-empty -m Start && dotclaude spec specify login --size large --verify true")
	change := project + "/.dotclaude/spec/changes/login/"
	s.write(change+"requirements/login.md", requirementsText)
	s.sh(project, "dotclaude spec specify login")
	for _, id := range []string{"P1", "P2", "P3"} {
		s.write(change+"packages/"+id+".md", fmt.Sprintf(briefText, id))
	}
	s.sh(project, `dotclaude spec plan login
		git add -A
		git commit -qm Plan
		for id in P1 P2 P3; do
			git worktree add -q -b $id ../work-$id
			(cd ../work-$id && echo work >$id.txt && git add -A && git commit -qm Work)
		done

		hook() { printf '{"session_id":"s","cwd":"%s","hook_event_name":"%s",%s}' "$@" | dotclaude hook; }
		input='{"subagent_type":"dotclaude:implementer","prompt":"Package: login/P1"}'
		hook "$PWD" PreToolUse '"tool_name":"Agent","tool_use_id":"t","tool_input":'"$input"
		for event in SubagentStart SubagentStop; do
			hook "$HOME/work-P1" $event '"agent_id":"a","agent_type":"dotclaude:implementer"'
		done
		dotclaude sql "SELECT worktree FROM v_runs WHERE package_id = 'P1'" | grep -q work-P1

		for id in P2 P3; do
			dotclaude spec implement $id
			dotclaude spec verify $id --in ../work-$id
		done
		dotclaude spec review P3 approve`)
}
