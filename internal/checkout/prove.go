package checkout

import (
	"context"
	"slices"

	"dotclaude/internal/project"
	"dotclaude/internal/proof"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// This file has package proof judge a verify or a merge, and puts the verdict into the evidence.

// prove runs after the verify command has passed on tip. edits are those that CheckCommits found.
func (c *commands) prove(ctx context.Context, tip string, edits []git.Edit) error {
	settings := c.ProofSettings(c.config)
	if settings.Tests == "" || !c.evidence.Passed() {
		return nil
	}
	var work ownWork
	var err error
	if c.evidence.Detail.InPlace {
		work, err = c.workInPlace(ctx, tip)
	} else {
		work, err = c.workOnBranch(ctx, tip, edits)
	}
	if err != nil {
		return err
	}
	facts, err := c.facts(ctx, tip, c.evidence.Detail.InPlace)
	if err != nil {
		return err
	}
	facts.Messages = lists.Map(work.messages, func(m git.Message) proof.Message { return proof.Message(m) })
	judged, warnings := facts.Case()
	judged.Command = settings.Tests
	judged.Sides, err = c.sides(ctx, tip, work.edits, settings)
	if err != nil {
		return err
	}
	judged.Later, err = c.laterTests(ctx, tip)
	if err != nil {
		return err
	}
	if first := facts.FirstStart(); first != "" && (c.evidence.Detail.InPlace || first != c.Start) {
		judged.Sides.Claimed.Name = "as they were at the first claim"
		judged.Sides.Claimed.Commit, err = c.Home.Recorded(ctx, first)
		if err != nil {
			return err
		}
	}
	tester := c.tester(settings)
	defer tester.Close()
	verdict, err := proof.Judge(ctx, tester, judged)
	if err != nil {
		return err
	}
	if len(verdict.Refused) == 0 {
		weakened := facts.Weakened(proof.Standing{Proof: c.config.Proof, Spec: facts.Spec, Package: c.Package})
		own, err := c.doubtOwnSettings(ctx, work.edits)
		if err != nil {
			return err
		}
		delivered, err := c.doubtDeliveredWork(ctx, work)
		if err != nil {
			return err
		}
		verdict.Doubts = slices.Concat(verdict.Doubts, weakened, own, delivered)
	}
	c.warnings = append(c.warnings, warnings...)
	c.takeVerdict(verdict, tester, cmdline.Spec("verify", c.Package.Ref()))
	c.evidence.Detail.Proof = &verdict.Proof
	return nil
}

// guard runs after a merge's commands have passed on result. The scratch checkout still stands on that.
func (m *Merge) guard(ctx context.Context, result string) error {
	settings := m.ProofSettings(m.config)
	if settings.Tests == "" || !m.evidence.Passed() {
		return nil
	}
	edits, err := m.mergedEdits(ctx, result)
	if err != nil {
		return err
	}
	facts, err := m.facts(ctx, result, m.Verified.InPlace)
	if err != nil {
		return err
	}
	judged, _ := facts.Case() // it has no commit messages to warn of
	judged.Command = settings.Tests
	judged.Sides, err = m.sides(ctx, result, edits, settings)
	if err != nil {
		return err
	}
	judged.Sides.After.Name = "on the merged result"
	isOwn := func(p store.PackageProof) bool { return p.Package == m.Package.ID }
	verified, _ := lists.Find(store.Proofs(facts.Events), isOwn)
	tester := m.tester(settings)
	tester.ready = result
	verdict, err := proof.JudgeMerge(ctx, tester, judged, verified.Proof)
	if err != nil {
		return err
	}
	m.takeVerdict(verdict, tester, cmdline.Spec("verify", m.Package.Ref()))
	if len(verdict.Refused) > 0 {
		m.evidence.Detail.Proof = &verdict.Proof
	}
	return nil
}

// mergedEdits returns what the work changes in a merge's result, and makes that a commit of the user's repository.
func (m *Merge) mergedEdits(ctx context.Context, result string) ([]git.Edit, error) {
	if result != m.Head.Commit {
		if err := m.scratch.Export(ctx, result, m.Head.Commit, m.candidate.tip); err != nil {
			return nil, err
		}
	}
	if !m.Contained {
		edits, err := m.Home.Edits(ctx, m.Head.Commit, result)
		return lists.Filter(edits, func(edit git.Edit) bool { return m.inScope(edit.Path) }), err
	}
	recorded := m.Verified.Edits
	landed, err := m.candidate.landedEdits(ctx, m.Head.Commit)
	return lists.Map(recorded, func(edit store.Edit) git.Edit {
		if other, found := lists.Find(landed, func(e store.Edit) bool { return e.Path == edit.Path }); found {
			return git.Edit(other)
		}
		return git.Edit(edit)
	}), err
}

func (c *commands) tester(settings project.Proof) *Tester {
	config := c.config
	config.Proof = settings
	tester := NewTester(c.w, c.Home, config)
	tester.env = []string{callersEnv(c.w.Project, c.Package)}
	return tester
}

// takeVerdict turns a pass into a failure if the tests refuse it. verify is the command that follows a cure.
func (c *commands) takeVerdict(verdict proof.Verdict, tester *Tester, verify string) {
	c.warnings = append(c.warnings, verdict.Warnings...)
	c.evidence.Detail.DurationMS += tester.spent.Milliseconds()
	if len(verdict.Refused) == 0 {
		return
	}
	for i, reason := range verdict.Refused {
		verdict.Refused[i].Fix += ", then run: " + verify
		if reason.Is(store.CodeVerifyFailed) {
			verdict.Refused[i].Cause = verdict.Cause
		}
	}
	c.evidence.Run.Exit = 1
	c.evidence.Note = "it exited with 0, but " + verdict.Refused[0].Message
	c.evidence.Output.Text = verdict.Output
	c.evidence.Detail.Cause = verdict.Cause
}
