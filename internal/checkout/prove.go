package checkout

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"dotclaude/internal/project"
	"dotclaude/internal/proof"
	"dotclaude/internal/spec/bindings"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// This file gathers what package proof judges, and puts its verdict into the evidence of a verify or a merge.

// ProofSettings returns the `proof` that the work is held to: the project's or, if that has been turned off since,
// the one of its first claim. Its Tests is empty if there is none.
func (k Work) ProofSettings(config project.Config) project.Proof {
	if terms := k.firstClaim().Terms; config.Proof.Tests == "" && terms != nil && terms.Tests != "" {
		return proof.SettingsOf(*terms)
	}
	return config.Proof
}

// HeldToProof reports whether the work has any such settings.
func (k Work) HeldToProof() bool { return k.ProofSettings(k.settings()).Tests != "" }

func (k Work) firstClaim() proof.Claimed { return proof.ClaimOf(store.Lineage(k.events, k.Package.ID)) }

// CheckProofFiles refuses the files of bindings that cannot be read. A requirement would go unguarded.
func (k Work) CheckProofFiles(config project.Config) []store.Refusal {
	if k.ProofSettings(config).Tests == "" {
		return nil
	}
	_, listed := bindings.Read(k.Home.Dir, bindings.ChangeFile(k.Package.Change))
	_, living := bindings.ReadLiving(k.Home.Dir)
	return specfile.Refusals(store.CodeBadFile, slices.Concat(listed, living), "mend the file, and run the command again")
}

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
	facts.Messages = work.messages
	judged, warnings := facts.Case()
	judged.Command = settings.Tests
	judged.Sides, err = c.sides(ctx, tip, work.edits, settings)
	if err != nil {
		return err
	}
	tester := c.tester(settings)
	defer tester.Close()
	verdict, err := proof.Judge(ctx, tester, judged)
	if err != nil {
		return err
	}
	if len(verdict.Refused) == 0 {
		weakened := facts.Weakened(proof.Standing{Proof: c.config.Proof, Spec: facts.Spec, Package: c.Package})
		own, err := c.doubtOwnSettings(ctx, edits)
		if err != nil {
			return err
		}
		verdict.Doubts = slices.Concat(verdict.Doubts, weakened, own)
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
	return NewTester(c.w, c.Home, config)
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

// facts reads all but the commit messages. commit has the work.
func (k Work) facts(ctx context.Context, commit string, inPlace bool) (facts proof.Facts, err error) {
	change := k.Package.Change
	facts = proof.Facts{Package: k.Package, Spec: k.w.Files(change).Spec}
	if facts.Packages, err = k.w.Store.Packages(ctx, change); err != nil {
		return facts, err
	}
	if facts.Events, err = k.w.Store.Events(ctx, change); err != nil {
		return facts, err
	}
	if facts.Pending, err = k.w.Store.Pending(ctx); err != nil {
		return facts, err
	}
	if facts.Living, err = k.livingProofs(ctx, inPlace); err != nil {
		return facts, err
	}
	living := sync.OnceValue(func() specfile.Living { return specfile.ReadLiving(k.Home.Dir) })
	facts.LivingDigest = func(id string) (string, bool) {
		r, found := lists.Find(living().Requirements, func(r store.Requirement) bool { return r.ID() == id })
		return r.Digest, found
	}
	facts.Listed, err = k.listed(ctx, commit)
	return facts, err
}

// livingProofs reads the proofs in the work's home, and adds those that have left its files or its history since the
// claim. Else work in the main checkout could take a binding out along with its test.
func (k Work) livingProofs(ctx context.Context, inPlace bool) (bindings.Set, error) {
	living, _ := bindings.ReadLiving(k.Home.Dir) // CheckProofFiles has refused its faults
	since := []string{"HEAD"}
	if start, _ := k.Home.Recorded(ctx, k.Start); start != "" && inPlace {
		since = append(since, start)
	}
	for _, commit := range since {
		edits, err := k.Home.EditsIn(ctx, commit, project.ProofsDir)
		if err != nil {
			return nil, err
		}
		for _, edit := range edits {
			earlier, _, err := k.readBindings(ctx, edit.Path, edit.Before)
			if err != nil {
				return nil, err
			}
			living.Merge(earlier)
		}
	}
	return living, nil
}

// listed reads the change's proofs.yaml in its home, and the version that a branch has committed.
func (k Work) listed(ctx context.Context, commit string) (bindings.Set, error) {
	file := bindings.ChangeFile(k.Package.Change)
	listed, _ := bindings.Read(k.Home.Dir, file) // CheckProofFiles has refused its faults
	edits, err := k.Home.Edits(ctx, "HEAD..."+commit)
	edit, found := lists.Find(edits, func(edit git.Edit) bool { return edit.Path == file })
	if err != nil || !found {
		return listed, err
	}
	committed, faults, err := k.readBindings(ctx, file, edit.After)
	if err != nil {
		return nil, err
	}
	listed.Merge(committed)
	const fix = "mend the file on the work's branch, commit, and run the command again"
	return listed, store.Refuse(specfile.Refusals(store.CodeBadFile, faults, fix)...)
}

func (k Work) readBindings(ctx context.Context, file, entry string) (bindings.Set, []textfile.Fault, error) {
	text, err := k.textOf(ctx, file, entry)
	if fault := textfile.AsFault(err); fault != nil {
		return nil, []textfile.Fault{{File: file, Line: fault.Line, Cause: fault.Cause}}, nil
	}
	set, faults := bindings.Parse(file, text)
	return set, faults, err
}

// textOf reads a committed file as one on the disk is read.
func (k Work) textOf(ctx context.Context, file, entry string) (string, error) {
	content, err := k.Home.Blob(ctx, entry)
	if err != nil {
		return "", err
	}
	return textfile.Decode(file, []byte(content))
}

// configOf reads a committed config.yaml. What is wrong with it shows once it is the project's.
func (k Work) configOf(ctx context.Context, entry string) (project.Config, error) {
	text, err := k.textOf(ctx, project.ConfigFile, entry)
	if textfile.AsFault(err) != nil {
		err = nil
	}
	config, _ := project.ParseConfig(text)
	return config, err
}

// doubtOwnSettings is for a branch that owns config.yaml. Its `proof` judges only later packages.
func (c *commands) doubtOwnSettings(ctx context.Context, edits []git.Edit) ([]store.Doubt, error) {
	edit, found := lists.Find(edits, func(edit git.Edit) bool { return edit.Path == project.ConfigFile })
	if !found || c.evidence.Detail.InPlace {
		return nil, nil
	}
	config, err := c.configOf(ctx, edit.After)
	change := proof.Changed(c.config.Proof, config.Proof)
	if err != nil || change == "" {
		return nil, err
	}
	return []store.Doubt{{
		Kind: store.DoubtWeakened, Requirements: c.Package.Satisfies, Message: "in the work's config.yaml, " + change,
	}}, nil
}

// CheckSameTests refuses to merge by another `proof.tests` than the one whose result was approved.
func (k Work) CheckSameTests() []store.Refusal {
	verified := k.Verified.Proof
	if verified == nil || verified.Command == k.ProofSettings(k.settings()).Tests {
		return nil
	}
	message := fmt.Sprintf("`proof.tests` has changed since %s was verified with `%s`",
		k.Package.Ref(), strings.TrimSpace(verified.Command))
	return []store.Refusal{store.CodeSpecChanged.Refusal(message, cmdline.Spec("verify", k.Package.Ref()))}
}
