package stress

// recordTeam runs the moves that write to the team's ref. The remote is on another disk than the site.
func (r *recorder) recordTeam() {
	r.remote = r.snapshots + "/origin"
	r.write(".dotclaude/config.yaml", "team: origin\nproof: off\n")
	r.sh("git init -q --bare -b main --template= " + r.remote + " && git remote add origin " + r.remote)
	r.record("spec specify c --size large --verify true", "(open-question)")
	r.writeRequirements("c", "c", "### REQ-1: One\n\nText.\n\n### REQ-2: Two\n\nText.\n")
	r.record("spec specify c", "nothing was left")
	r.writeBrief("c", "P1", "satisfies: [REQ-1, REQ-2]", "owns: [one]", "verify: true")
	r.writeBrief("c", "P2", "owns: [two]", "verify: true")
	r.writeBrief("c", "P3", "owns: [three]", "verify: true")
	r.sh("dotclaude spec plan c && dotclaude commit && git push -q origin main")

	r.record("spec implement c/P1", "(already-started)")
	r.record("spec grant c/P1 more", "already")
	r.work("c", "touch one more")
	r.sh("dotclaude spec verify c/P1 --in ../c && dotclaude spec review c/P1 approve")
	r.record("spec merge c/P1", wrongState)
	r.record("spec reopen c/P1 --reason feedback", wrongState)
	r.record("spec block c/P1 --note wait", "blocked -> blocked")

	other := r.clone("other", r.remote)
	other.sh("dotclaude spec implement c/P2 && rm -rf " + other.top)
	r.sh("dotclaude spec implement c/P3 --offline")
	r.record("sync", "up to date")
	r.sh("dotclaude team | grep -q '^c/P2 claimed by other'")
	r.record("team release c/P2 --note gone", "nobody")
	r.record("spec rename c d", "is now d")
}
