package steps

import (
	"dotclaude/internal/spec/bindings"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// OfBroken returns the step for a living requirement of which a test failed at the last check.
// The faults are those for which a check would refuse to run.
func OfBroken(r store.Requirement, faults []textfile.Fault) Step {
	return checkAgain(r, "commit a fix, or amend the requirement if the behaviour is meant to change", faults)
}

// OfMissing is OfBroken for a living requirement of which the last check could not run a test.
func OfMissing(r store.Requirement, faults []textfile.Fault) Step {
	return checkAgain(r, "bring the test back, or correct its name in "+bindings.LivingFile(r.Capability), faults)
}

// checkAgain has a command that also names the first bad commit, if the requirement still fails.
func checkAgain(r store.Requirement, what string, faults []textfile.Fault) Step {
	if len(faults) > 0 {
		what += "; no check runs until this is mended too: " + faults[0].Error()
	}
	return mend(what, cmdline.Spec("check", r.ID(), "--bisect"))
}
