package store

// Code names a reason to refuse. It is stable across releases. [Refusal.Code] has one as a string.
type Code string

// Any move.
const (
	// CodeWrongState: the subject's state does not allow the move.
	CodeWrongState Code = "wrong-state"
	// CodeUnknownChange: no change has the name.
	CodeUnknownChange Code = "unknown-change"
	// CodeUnknownPackage: no package has the name.
	CodeUnknownPackage Code = "unknown-package"
	// CodeAmbiguous: the name matches several packages.
	CodeAmbiguous Code = "ambiguous"
	// CodeLinkedWorktree: a linked worktree may read but not move.
	CodeLinkedWorktree Code = "linked-worktree"
	// CodeUnsynced: a journal has events that the store lacks.
	CodeUnsynced Code = "unsynced"
	// CodeMovedMeanwhile: the subject, its branch or the main checkout moved while the command ran.
	CodeMovedMeanwhile Code = "moved-meanwhile"
	// CodeBadFile: a spec file, a journal or config.yaml is malformed.
	CodeBadFile Code = "bad-file"
	// CodeSpecChanged: a file differs from what the gate passed.
	CodeSpecChanged Code = "spec-changed"
)

// The gates of specify and plan.
const (
	// CodeOpenQuestion: a [NEEDS CLARIFICATION] mark is left.
	CodeOpenQuestion Code = "open-question"
	// CodeNoRequirements: the change has no requirement.
	CodeNoRequirements Code = "no-requirements"
	// CodeNoPackages: a change without a requirement has no package either.
	CodeNoPackages Code = "no-packages"
	// CodeNoVerify: the change or a brief has no verify command.
	CodeNoVerify Code = "no-verify"
	// CodeDuplicateChange: the name of the change is taken.
	CodeDuplicateChange Code = "duplicate-change"
	// CodeDuplicateRequirement: the number of a requirement is taken.
	CodeDuplicateRequirement Code = "duplicate-requirement"
	// CodeUncoveredRequirement: no package satisfies a requirement.
	CodeUncoveredRequirement Code = "uncovered-requirement"
	// CodeUnknownRequirement: a requirement that was named does not exist.
	CodeUnknownRequirement Code = "unknown-requirement"
	// CodeUnknownDep: `deps` names a package that does not exist.
	CodeUnknownDep Code = "unknown-dep"
	// CodeDepCycle: `deps` leads back to the package.
	CodeDepCycle Code = "dep-cycle"
	// CodeOwnsOverlap: two packages that can run side by side own one path.
	CodeOwnsOverlap Code = "owns-overlap"
)

// The gates of a package's moves.
const (
	// CodeDepOpen: a dep is not done.
	CodeDepOpen Code = "dep-open"
	// CodeOwnsBusy: another package in flight holds an owned path.
	CodeOwnsBusy Code = "owns-busy"
	// CodeAlreadyStarted: the package is claimed.
	CodeAlreadyStarted Code = "already-started"
	// CodeNoAllowance: as many agents run as may.
	CodeNoAllowance Code = "no-allowance"
	// CodeNeedsNote: the claim must say what changed.
	CodeNeedsNote Code = "needs-note"
	// CodeNeedsDecision: the move must say whether the code or the spec is wrong.
	CodeNeedsDecision Code = "needs-decision"
	// CodeNeedsFinding: a reject must say what is wrong.
	CodeNeedsFinding Code = "needs-finding"
	// CodeDirtyWorktree: a checkout has uncommitted changes in the way.
	CodeDirtyWorktree Code = "dirty-worktree"
	// CodeNoCommits: the package has no committed work.
	CodeNoCommits Code = "no-commits"
	// CodeOutsideOwns: the work changes what the package does not own.
	CodeOutsideOwns Code = "outside-owns"
	// CodeVerifyFailed: a command failed.
	CodeVerifyFailed Code = "verify-failed"
	// CodeNotShown: no test that failed without the work shows a requirement. Accept gives it too,
	// and so does a revision to a type that a done package was not held to.
	CodeNotShown Code = "not-shown"
	// CodeBreaksRequirement: a test of a living or delivered requirement fails, or is gone or skipped.
	CodeBreaksRequirement Code = "breaks-requirement"
	// CodeUnchanged: the work is what a review rejected.
	CodeUnchanged Code = "unchanged"
	// CodeNeedsReason: an approval must say why the verify's doubts are in order.
	CodeNeedsReason Code = "needs-reason"
	// CodeSelfReview: the project asks for an independent review, and this one is not.
	CodeSelfReview Code = "self-review"
	// CodeCommitMoved: the work gained or lost a commit since its verify.
	CodeCommitMoved Code = "commit-moved"
	// CodeWorkMissing: all that the work changed is again as it was before. Accept and archive give it too.
	CodeWorkMissing Code = "work-missing"
	// CodeMergeConflict: the work conflicts with the main checkout.
	CodeMergeConflict Code = "merge-conflict"
)

// The gates of accept and archive.
const (
	// CodePackageOpen: a package is neither done nor canceled.
	CodePackageOpen Code = "package-open"
	// CodeNothingDelivered: no package is done.
	CodeNothingDelivered Code = "nothing-delivered"
	// CodeReverted: a commit took the whole change back.
	CodeReverted Code = "reverted"
	// CodeStaleBase: the living text has changed since the change amended it.
	CodeStaleBase Code = "stale-base"
)

// Refusal returns a reason with this code.
func (c Code) Refusal(message, fix string) Refusal {
	return Refusal{Code: string(c), Message: message, Fix: fix}
}

// At returns a reason with this code that lies at one line of a file.
func (c Code) At(file string, line int, cause, fix string) Refusal {
	return RefusalAt(string(c), file, line, cause, fix)
}

// Refuse returns a *[Refused] whose only reason has this code.
func (c Code) Refuse(message, fix string) error { return Refuse(c.Refusal(message, fix)) }

// Is reports whether the reason has the code.
func (r Refusal) Is(code Code) bool { return r.Code == string(code) }
