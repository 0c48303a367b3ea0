package steps

import (
	"dotclaude/internal/spec/bindings"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// OfBroken returns the step for a living requirement of which a test failed at the last check.
func OfBroken(r store.Requirement) Step {
	return mend("commit a fix, or amend the requirement if the behaviour is meant to change", checkAgain(r))
}

// OfMissing returns the step for a living requirement of which the last check could not run a test.
func OfMissing(r store.Requirement) Step {
	return mend("bring the test back, or correct its name in "+bindings.LivingFile(r.Capability), checkAgain(r))
}

// checkAgain also names the first bad commit, if the requirement still fails.
func checkAgain(r store.Requirement) string { return cmdline.Spec("check", r.ID(), "--bisect") }
