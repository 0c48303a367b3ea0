package stress

// recordTeamSteps adds the commands that rewrite several files. It starts from a living REQ-2 in the capability `one`.
func recordTeamSteps(s *site, record func(command, repeated string)) {
	finish := func(id string) {
		s.sh(`id=` + id + `; dotclaude spec specify $id && dotclaude spec implement $id/P1 && echo > $id && git add -A && git commit -qm $id
			dotclaude spec verify $id/P1 && dotclaude spec review $id/P1 approve && dotclaude spec merge $id/P1 && dotclaude spec accept $id`)
	}
	s.sh("dotclaude spec specify first --verify true && dotclaude spec specify second --verify true && dotclaude spec amend first REQ-2")
	record("spec amend second REQ-2", "amended already")
	s.write(changes+"first/requirements/one.md", head("requirements", "capability: one")+"### REQ-2: Name\n\nOther text.\n")
	s.write(changes+"second/requirements/one.md", head("requirements", "capability: one")+"### REQ-2: Name\n\nText.\nMore.\n")
	finish("first")
	finish("second")
	record("spec archive first", "(wrong-state)")
	record("spec amend second --rebase", "no base has moved")
	record("spec rename second later", "is now later")

	s.sh("dotclaude spec specify clash --size large --verify true")
	s.write(changes+"clash/requirements/clash.md", head("requirements", "capability: clash")+"### REQ-2: Name\n\nText.\n")
	s.write(changes+"clash/requirements/more.md", head("requirements", "capability: more")+"### REQ-3: Name\n\nLike REQ-2.\n")
	s.writeBrief("clash", "P1", "satisfies: [REQ-2, REQ-3]", "verify: true")
	record("spec renumber clash", "no number clashes")
	s.sh("grep -q REQ-2 " + changes + "later/requirements/one.md")

	s.write("openspec/specs/mail/spec.md", "## Requirements\n### Requirement: Sent\nIt is sent.\n")
	for _, folder := range []string{"retry", "sign", "archive/2025-01-02-mail"} {
		s.write("openspec/changes/"+folder+"/specs/mail/spec.md", "## MODIFIED Requirements\n### Requirement: Sent\nTwice.\n## ADDED Requirements\n### Requirement: New\nText.\n")
	}
	s.sh("git add -A && git commit -qm openspec")
	record("import openspec", "Nothing new")
}
