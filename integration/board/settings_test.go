package board

import "testing"

const configFile = ".dotclaude/config.yaml"

func TestACheckStandsOnlyForItsSettings(t *testing.T) {
	p := proved(t)
	restore := func() { p.sh("git checkout -q " + configFile) }
	p.breakLockout()
	p.exits(1, "spec", "check")
	const offer = "dotclaude spec check REQ-1 --bisect"

	// A setting that does not bear on the tests leaves the answers.
	p.sh("echo 'review: independent' >>" + configFile)
	has(t, p.words("/"), "broken REQ-1", offer)
	p.sh("echo 'colour: red' >>" + configFile)
	has(t, p.words("/"), "broken REQ-1", "no check runs until this is mended", "unknown key", offer)
	restore()
	p.sh("echo 'prepare: make' >>" + configFile)
	has(t, p.words("/specs"), "0 of 4", "3 unchecked")

	p.write(configFile, "proof: off\n")
	lacks(t, p.words("/"), offer)
	for _, path := range []string{"/specs", "/specs/auth", "/changes/login", "/requirements/REQ-1"} {
		has(t, p.words(path), "no check can run without proof.tests")
		lacks(t, p.words(path), "spec check")
	}
	restore()
	has(t, p.words("/"), "broken REQ-1", offer)

	p.write(configFile, `proof:
  tests: printf 'TAP version 13\n1..1\nok 1 - shop/src/lock.TestAttempts\n'
`)
	p.spec("check", "REQ-1")
	has(t, p.words("/specs"), "1 of 4", "1 holds 2 unchecked")
	restore()
	has(t, p.words("/specs"), "2 of 4", "2 hold 1 unchecked")
	has(t, p.words("/specs/auth"), "five wrong passwords. unchecked the last check ran with other settings")
}

func TestTheEvidenceOfAnEditedTestSaysThatItIsFromItsVerify(t *testing.T) {
	p := proved(t)
	p.write("src/lock/lock_test.go", "package lock\n\nimport \"testing\"\n\nfunc TestAttempts(*testing.T) {}\n")
	p.sh("git commit -qam 'Empty a test'")
	p.spec("check")
	for _, path := range []string{"/specs/auth", "/changes/login", "/requirements/REQ-1"} {
		has(t, p.words(path), "TestAttempts at its verify: failed before, passes after")
	}
}
