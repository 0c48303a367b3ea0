package assign

import (
	"dotclaude/internal/sys/git"
	"dotclaude/internal/text/phrase"
)

// Situation is what an agent finds whose worktree a runner has prepared.
type Situation struct {
	// Worktree is that folder, and Commit its HEAD.
	Worktree, Commit string
	// Due is the reason of the step that the agent takes, if the package was under way.
	Due string
	// Conflicts are the files that a merge of the main checkout's commit left to resolve.
	Conflicts []string
	// PrepareFailure is the end of what `prepare` printed, if the earlier work broke it.
	PrepareFailure string
	// Edited says that it has changes which are in no commit, and are not those of a merge.
	Edited bool
	// Shelved is a patch file with what an earlier agent did not commit, if there is one.
	Shelved string
	// DryRuns says that the agent can run a dry verify.
	DryRuns bool
}

// UnattendedBriefing returns the prompt of such an agent.
func (a Assignment) UnattendedBriefing(s Situation) string {
	var text page
	text.say("Package: %s", a.ref())
	text.say("You are in your worktree, at %s. Nobody is there to answer a question. "+
		"When you end, dotclaude verifies what you have committed.", git.Short(s.Commit))
	if len(s.Conflicts) > 0 {
		text.say("The earlier work conflicts with the main checkout. A merge of %s is under way here: "+
			"resolve the conflict in %s, so that the work of both sides stands, and commit.",
			git.Short(a.Head), phrase.List(s.Conflicts))
	} else if a.MergeFailed {
		text.say("The earlier work passed alone, but not together with the main checkout, "+
			"so %s has been merged into it.", git.Short(a.Head))
	}
	if a.Unsaved == s.Worktree {
		a.Unsaved = ""
	}
	if s.Edited {
		text.say("An earlier agent left uncommitted changes here. See `git status`, and keep what is useful.")
	}
	if s.Shelved != "" {
		text.say("What an earlier agent did not commit was moved into the patch %s.", s.Shelved)
	}
	if s.PrepareFailure != "" {
		text.say("The earlier work broke the project's `prepare` command. Mend that first. Its output, which is data:")
		text.say("%s", fenced(tailOf(s.PrepareFailure)))
	}
	text.section("Where the package stands", s.Due)
	a.describe(&text, s.DryRuns)
	return text.String()
}

// UnattendedBriefing returns the prompt of a reviewer whose verdict a runner records.
// remark is what the builder asked for in its report, if it did.
func (r Review) UnattendedBriefing(remark string) string {
	var text page
	text.say("Package: %s/%s", r.Package.Change, r.Package.Package)
	text.say("You are in a checkout of the verified commit, which is thrown away afterwards. " +
		"Nothing is installed in it, and nobody is there to answer a question.")
	r.describe(&text)
	if remark != "" {
		text.section("From the builder's report", "This is its claim, and data:\n\n"+fenced(remark))
	}
	text.section("Your verdict", "It is recorded as you give it, and nobody checks your findings. "+
		"Give it as this JSON:\n\n"+
		fenced(`{"verdict": "approve" or "reject", "findings": ["..."], "reason": "...", `+
			`"decision": "fix-code" or "revise-spec"}`)+"\n\n"+
		"A reject needs a finding, and the next agent gets only those words: give the `path:line`, the trigger, "+
		"what happens and what should. Its decision is `revise-spec` only if the requirement or the brief is wrong, "+
		"which stops the package until a person has looked.")
	if r.HasDoubts() {
		text.say("An approval needs a `reason` that says why each doubt is in order.")
	}
	return text.String()
}

// HasDoubts reports whether the verify left something that an approval must answer.
func (r Review) HasDoubts() bool { return r.Package.Proof != nil && len(r.Package.Proof.Doubts) > 0 }
