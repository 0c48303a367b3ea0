package checkout

import (
	"context"
	"fmt"
	"slices"

	"dotclaude/internal/checkout/scratch"
	"dotclaude/internal/spec/provenance"
	"dotclaude/internal/sys/git"
	"dotclaude/store"
)

// Merge is one merge in progress. The result is built and tried elsewhere, so the main checkout only ever
// fast-forwards. Its work's Home must carry the merge lock, so that git finishes even if this process is killed.
type Merge struct {
	commands
	candidate Candidate
	scratch   *scratch.Checkout
	// changes are those from Head to the result, and bumps the ones of them that give a submodule a commit.
	changes []git.TreeChange
	bumps   []bump
	// generated has the paths that `generate` and the rebuilds of shared paths wrote.
	generated []string
	// writers are the commands of config.yaml whose output is in the result.
	writers []string
	// Head is where the main checkout stood when the merge began.
	Head git.Head
	// Contained says that HEAD has the work already, so that there is only something to verify.
	Contained bool
	// Refusals are what git and config.yaml have against the merge.
	Refusals []store.Refusal
	Warnings []string
	// BeforeLanding has the last word on a result that has passed.
	BeforeLanding func() error
	// Aside leaves that result in the repository, on no branch. The caller lands it.
	Aside bool
}

// BeginMerge checks the work, or the branch if one is named, before anything is built.
func (k Work) BeginMerge(ctx context.Context, branch string) (*Merge, error) {
	if err := CheckCommand(k.Package); err != nil {
		return nil, err
	}
	if err := k.CheckAtRest(ctx); err != nil {
		return nil, err
	}
	head, err := HeadOf(ctx, k.Home)
	if err != nil {
		return nil, err
	}
	candidate, err := k.Candidate(ctx, branch, head.Commit)
	if err != nil {
		return nil, err
	}
	config, faults, err := k.Config()
	if err != nil {
		return nil, err
	}
	m := &Merge{commands: commands{Work: k, config: config}, candidate: candidate, Head: head}
	m.BeforeLanding = func() error { return nil }
	moved, err := m.checkCandidate(ctx)
	if err != nil {
		return nil, m.explain(ctx, err)
	}
	missing, err := candidate.CheckHeadHasIt(ctx, head.Commit)
	m.Refusals = slices.Concat(faults, k.CheckProofFiles(config), moved, missing, k.CheckSameTests())
	return m, m.explain(ctx, err)
}

func (m *Merge) checkCandidate(ctx context.Context) (_ []store.Refusal, err error) {
	c := m.candidate
	if !c.comparable() {
		return c.Moved(), nil
	}
	if len(c.gained) == 0 {
		// A rebase or a squash may have taken the verified commits off their branch.
		m.Contained, err = c.containedIn(ctx, m.Head.Commit)
		if err != nil || m.Contained {
			return nil, err
		}
	}
	paths, err := c.branchPaths(ctx, m.Head.Commit, c.tip)
	return slices.Concat(c.Moved(), c.checkOwned(paths)), err
}

// Run builds the merge and runs the commands on it. If they pass, it lands the result in the main checkout.
// A conflict or a failed command is in the evidence, and no error.
func (m *Merge) Run(ctx context.Context) (Trial, error) {
	m.evidence = store.Evidence{SHA: m.Verified.SHA, Detail: store.Detail{Branch: m.Verified.Branch}}
	err := m.tryAndLand(ctx)
	return m.trial(), m.explain(ctx, err)
}

func (m *Merge) tryAndLand(ctx context.Context) error {
	result, err := m.buildAndTry(ctx)
	if err != nil {
		return err
	}
	if !m.evidence.Passed() {
		return m.blameFailure(ctx)
	}
	edits, err := m.editsOf(ctx, result)
	if err != nil {
		return err
	}
	others, err := m.otherEdits(ctx, result)
	if err != nil {
		return err
	}
	if err := m.guard(ctx, result); err != nil || !m.evidence.Passed() {
		return err
	}
	if err := m.land(ctx, result); err != nil {
		return err
	}
	if !m.Aside {
		m.moveSubmodules(context.WithoutCancel(ctx))
	}
	m.evidence.Detail.Merged = result
	m.evidence.Detail.Edits = edits
	m.evidence.Detail.Writers = m.writers
	m.evidence.Detail.OtherEdits = record(others)
	m.evidence.Detail.Generated = m.generatedPaths()
	if len(m.evidence.Detail.OtherEdits) < len(others) {
		m.evidence.Detail.EditsDigest = provenance.Digest(others)
	}
	return nil
}

// editsOf returns what the merge's event records of the way in which the work reached the result.
func (m *Merge) editsOf(ctx context.Context, result string) ([]store.Edit, error) {
	if m.Contained {
		return m.candidate.landedEdits(ctx, m.Head.Commit)
	}
	return m.mergeRecord(ctx, m.scratch.Git, m.Head.Commit, result)
}

// blameFailure gives a failed command its cause.
func (m *Merge) blameFailure(ctx context.Context) (err error) {
	m.edits = m.Verified.Edits
	if m.Contained && len(m.edits) == 0 {
		m.edits, err = m.recordedEdits(ctx)
		if err != nil {
			return err
		}
	}
	return m.blame(ctx, m.Contained)
}

func (m *Merge) warn(format string, args ...any) {
	m.Warnings = append(m.Warnings, fmt.Sprintf(format, args...))
}
