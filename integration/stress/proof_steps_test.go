package stress

// recordProof runs the moves of a project with proof, independent review and a shared path.
func (r *recorder) recordProof() {
	r.recordDetect()
	r.recordAdoption()
	r.recordFeature()

	r.record("spec check", "")
	r.sh(`git rm -q src/new && git commit -qm Break
		git commit -q --allow-empty -m Later
		touch later && git add later && git commit -qm Last`)
	r.recordFailure("spec check --bisect", "Break, by Test")
	r.sh("git revert --no-edit HEAD~2")

	r.deliverAndRevert("undone", 3)
	r.record("sync", "up to date")
	r.sh("dotclaude spec list --all | grep -q '^reverted .*-undone'")
}

// recordDetect has the keys of a Go module added to settings that name the tests already.
func (r *recorder) recordDetect() {
	r.write("go.mod", "module example.com/site\n")
	r.addTests(proofConfig + "prepare: test -f go.mod\n")
	r.draft("known", "adopt", 1, "old")
	r.record("init --detect", "")
	r.sh("grep -q 'go mod tidy' .dotclaude/config.yaml")
	r.write(".dotclaude/config.yaml", strictConfig+"prepare: test -f go.mod\n")
	r.sh("dotclaude commit")
}

func (r *recorder) recordAdoption() {
	r.plan("known")
	r.sh(asBuilder + "dotclaude spec implement known/P1")
	r.record("spec verify known/P1", "verified -> verified")
	r.sh("dotclaude spec review known/P1 approve")
	r.record("spec merge known/P1", wrongState)
	r.sh("dotclaude spec accept known && dotclaude spec archive known && grep -q old .dotclaude/spec/proofs/known.yaml")
}

// recordFeature has work that deletes a test, which is a doubt, and meets another edit of the shared file.
func (r *recorder) recordFeature() {
	r.sh(addFeature("spare") + " && git add -A && git commit -qm spare")
	r.draft("new", "feature", 2, "new")
	r.plan("new")
	r.sh(asBuilder + "dotclaude spec implement new/P1")
	r.record("spec grant new/P1 tests/spare", "already")
	r.sh("dotclaude commit && git worktree add -q -b new ../new")
	r.record("-C ../new spec prepare new/P1", "")
	r.work("new", addFeature("new")+" && rm tests/spare")
	r.record("spec verify new/P1 --in ../new", "verified -> verified")
	r.record("spec review new/P1 approve --reason unused", wrongState)
	r.sh(addFeature("near") + " && git add src tests lock && git commit -qm near")
	r.record("spec merge new/P1", wrongState)
	r.sh("ls src | cmp - lock && dotclaude spec accept new")
	r.record("spec archive new", wrongState)
	r.record("spec reopen new --reason feedback", wrongState)
	r.sh("test ! -e .dotclaude/spec/proofs/new.yaml && dotclaude spec archive new && dotclaude commit")
}
