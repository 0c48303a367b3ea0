package stress

import "fmt"

// testRunner reports in TAP. Each file in tests/ is a test, which passes if the file that it names is there.
const testRunner = `set -e
n=0 exit=0
for test in tests/*; do
	n=$((n + 1))
	read -r wanted <"$test"
	if [ -e "$wanted" ]; then result=ok; else result='not ok' exit=1; fi
	env echo "$result $n - ${test#tests/}"
done
env echo "1..$n"
exit $exit
`

const (
	proofConfig = "proof:\n  tests: sh run-tests\n"
	// strictConfig also has a shared file that lists src/, and is written anew where two sides changed it.
	strictConfig = proofConfig + "review: independent\nshared:\n  lock: ls src >lock\n"
	// asBuilder goes before a claim, so that the site's own user is an independent reviewer.
	asBuilder = "DOTCLAUDE_ACTOR=builder "
)

// addTests commits the settings, the runner, and the test `old` with its code.
func (s *site) addTests(config string) {
	s.write(".dotclaude/config.yaml", config)
	s.write("run-tests", testRunner)
	s.sh(addFeature("old") + " && git add -A && git commit -qm tests")
}

// addFeature returns the script that writes a file in src/, its test and the shared list.
func addFeature(name string) string {
	return fmt.Sprintf("mkdir -p src tests && echo %s >src/%[1]s && echo src/%[1]s >tests/%[1]s && ls src >lock", name)
}

// draft writes a change with one requirement, whose P1 owns the feature of its name. proofs.yaml binds it to the test.
func (s *site) draft(id, changeType string, number int, test string) {
	requirement := fmt.Sprint("REQ-", number)
	s.sh("dotclaude spec specify " + id + " --size large --verify true --type " + changeType)
	s.writeRequirements(id, id, "### "+requirement+": Name\n\nText.\n")
	s.writeBrief(id, "P1", "satisfies: ["+requirement+"]", "owns: [src/"+id+", tests/"+id+"]", "verify: true")
	s.write(changes+id+"/proofs.yaml", requirement+": ["+test+"]\n")
}

// plan takes a draft through both gates.
func (s *site) plan(id string) {
	s.sh("dotclaude spec specify " + id + " && dotclaude spec plan " + id)
}

// work commits what the script does in the worktree ../<id>, which it makes on first use.
func (s *site) work(id, script string) {
	s.sh(fmt.Sprintf("test -e ../%s || git worktree add -q -b %[1]s ../%[1]s\ncd ../%[1]s\n%s\n", id, script) +
		"git add -A && git commit -qm work")
}

// deliver takes a planned change from its claim to the archive.
func (s *site) deliver(id string) {
	s.sh(asBuilder + "dotclaude spec implement " + id + "/P1")
	s.work(id, addFeature(id))
	s.sh("id=" + id + `
		dotclaude spec verify $id/P1 --in ../$id
		dotclaude spec review $id/P1 approve
		dotclaude spec merge $id/P1
		dotclaude spec accept $id
		dotclaude spec archive $id`)
}

// deliverAndRevert delivers a feature on a branch, merges that and reverts the merge. No sync has seen the revert.
func (s *site) deliverAndRevert(id string, number int) {
	s.sh("dotclaude commit && git switch -qc request")
	s.draft(id, "feature", number, id)
	s.plan(id)
	s.deliver(id)
	s.sh(`dotclaude commit
		git switch -q main
		git merge -q --no-ff --no-edit request
		git branch -qd request
		git revert --no-edit -m 1 HEAD`)
	s.reverted = append(s.reverted, id)
}
