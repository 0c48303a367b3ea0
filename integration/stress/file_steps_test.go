package stress

// The commands in this file each rewrite several files.

// recordAmendments has two changes amend the living REQ-2.
func (r *recorder) recordAmendments() {
	r.sh(`dotclaude spec specify first --verify true
		dotclaude spec specify second --verify true
		dotclaude spec amend first REQ-2`)
	r.record("spec amend second REQ-2", "amended already")
	r.writeRequirements("first", "one", "### REQ-2: Name\n\nOther text.\n")
	r.writeRequirements("second", "one", "### REQ-2: Name\n\nText.\nMore.\n")
	r.sh(`for id in first second; do
			dotclaude spec specify $id
			dotclaude spec implement $id/P1
			echo > $id
			git add -A
			git commit -qm $id
			dotclaude spec verify $id/P1
			dotclaude spec review $id/P1 approve
			dotclaude spec merge $id/P1
			dotclaude spec accept $id
		done`)
	r.record("spec archive first", wrongState)
	r.record("spec reopen first/P1 --reason feedback", wrongState)
	r.sh(`test "$(grep -c Other .dotclaude/spec/specs/one.md)" = 0
		echo again > first
		git add -A
		git commit -qm again
		dotclaude spec verify first/P1
		dotclaude spec review first/P1 approve
		dotclaude spec merge first/P1
		dotclaude spec accept first
		dotclaude spec archive first`)
	r.record("spec amend second --rebase", "no base has moved")
	r.record("spec rename second later", "is now later")
}

// recordRenumber adds a change whose numbers clash with the living REQ-2 and REQ-3.
func (r *recorder) recordRenumber() {
	r.sh("dotclaude spec specify clash --size large --verify true")
	r.writeRequirements("clash", "clash", "### REQ-2: Name\n\nText.\n")
	r.writeRequirements("clash", "more", "### REQ-3: Name\n\nLike REQ-2.\n")
	r.writeBrief("clash", "P1", "satisfies: [REQ-2, REQ-3]", "verify: true")
	r.record("spec renumber clash", "no number clashes")
	r.sh("grep -q REQ-2 " + changes + "later/requirements/one.md")
}

func (r *recorder) recordImport() {
	const delta = "## MODIFIED Requirements\n### Requirement: Sent\nTwice.\n" +
		"## ADDED Requirements\n### Requirement: New\nText.\n"
	r.write("openspec/specs/mail/spec.md", "## Requirements\n### Requirement: Sent\nIt is sent.\n")
	for _, folder := range []string{"retry", "sign", "archive/2025-01-02-mail"} {
		r.write("openspec/changes/"+folder+"/specs/mail/spec.md", delta)
	}
	r.sh("git add -A && git commit -qm openspec")
	r.record("import openspec", "Nothing new")
}

// recordCommit commits the records while the user has other work staged, and a hook stages more.
func (r *recorder) recordCommit() {
	r.sh(`mkdir -p .git/hooks
		printf '#!/bin/sh\ngit add swept\n' > .git/hooks/pre-commit
		chmod +x .git/hooks/pre-commit
		echo staged > first
		git add first
		echo unstaged >> first
		touch intended swept
		git add -N intended`)
	r.record("commit", "Nothing to commit")
	r.sh("rm .git/hooks/pre-commit && git add -A && git commit -qm rest")
}

// recordResolve has two branches add to a living spec, and start a second one and living proofs.
func (r *recorder) recordResolve() {
	r.sh(`add() {
			cd .dotclaude/spec
			mkdir -p proofs
			{ sed s/one/three/ specs/one.md | head -5; printf '\n### REQ-%s1: New\n\nText.\n' $1; } > specs/three.md
			printf '\n### REQ-%s0: New\n\nText.\n' $1 >> specs/one.md
			printf 'REQ-%s0:\n  - TestNew\n' $1 > proofs/one.yaml
			cd ../..
			git add -A
			git commit -qm $1
		}
		git switch -qc side
		add 900
		git switch -q main
		add 901
		! git merge side`)
	r.record("resolve", "No conflict is left")
	r.sh("git commit -q --no-edit")
}
