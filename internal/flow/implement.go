package flow

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"dotclaude/internal/checkout"
	"dotclaude/internal/project"
	"dotclaude/internal/proof"
	"dotclaude/internal/spec/drift"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/team"
	"dotclaude/internal/text/input"
	"dotclaude/store"
)

// ImplementRequest claims a package.
type ImplementRequest struct {
	Package, Note, Decision string
	// From names an earlier commit at which the work began.
	From string
	// Reserve, if set, saves the run of the agent that will do the work, in the claim's transaction.
	Reserve func(*store.AgentTx) error
}

// Check turns down a request that makes no sense.
func (r ImplementRequest) Check() error { return checkDecision(r.Decision) }

// Implement claims a package.
func Implement(ctx context.Context, w *workspace.Workspace, request ImplementRequest) (Result, error) {
	_, pkg, err := onPackage(ctx, w, request, request.Package)
	if err != nil {
		return Result{}, err
	}
	return ImplementPackage(ctx, w, pkg, request)
}

// ImplementPackage is Implement for a caller that has read the package. If it has moved since, the claim is refused.
func ImplementPackage(
	ctx context.Context, w *workspace.Workspace, pkg store.Package, request ImplementRequest,
) (Result, error) {
	m := &move{w: w, change: pkg.Change}
	err := m.run(ctx, func() error { return m.claim(ctx, pkg, request) })
	return m.packageResult(store.MoveImplement, err), err
}

func (m *move) claim(ctx context.Context, pkg store.Package, request ImplementRequest) error {
	start, err := m.startOf(ctx, pkg, request.From)
	if err != nil {
		return err
	}
	claim := store.Claim{
		Note: input.Text(request.Note), Decision: request.Decision, Start: start, Reserve: request.Reserve,
	}
	if start != "" {
		claim.Mark, err = checkout.Mark(ctx, git.In(m.w.Project.Home(m.change)))
		if err != nil {
			return err
		}
	}
	files, err := drift.Read(ctx, m.w, m.change)
	if err != nil {
		return err
	}
	config, _, _ := project.ReadConfig(m.w.Project.Home(m.change)) // a verify reports what is wrong with the file
	claim.Terms = proof.TermsOf(config, files.Spec)
	if config.Proof.Tests == "" && pkg.In(store.StatePlanned) {
		claim.Terms, err = m.inheritTerms(ctx, pkg, claim.Terms)
		if err != nil {
			return err
		}
	}
	var found []store.Refusal
	if store.Decision(request.Decision) == store.DecisionReviseSpec {
		revised, err := m.readRevision(ctx, files.Change, true)
		if err != nil {
			return err
		}
		if err := m.reserveNumbers(ctx, revised.Revision); err != nil {
			return err
		}
		claim.Revision = &revised.Revision
	} else {
		changed, questions := files.OfPackage(pkg)
		found = slices.Concat(questions, changed)
	}
	err = m.take(ctx, team.Taking{
		// The note of a claim that is made for an agent is nobody's choice.
		Package: pkg, Note: claim.Note, TakeOver: claim.Note != "" && claim.Reserve == nil,
		Record: func(s *store.Store, id string) ([]store.Event, error) {
			claim.ID = id
			return s.Implement(ctx, pkg, claim, found...)
		},
	})
	if err == nil && claim.Revision == nil {
		m.warnOfEditedProse(ctx, files, pkg)
	}
	m.tellTeamOfRevision(ctx)
	return err
}

// warnOfEditedProse names the edits that stop no claim, and that the package's agents will not see.
func (m *move) warnOfEditedProse(ctx context.Context, files drift.Files, pkg store.Package) {
	edited, _ := files.Edited(ctx, m.w.Store, []store.Package{pkg}) // the claim stands without the warning
	if len(edited) > 0 {
		m.warn("%s changed since %s was last planned, and an agent is given the old text; to pass the new one, run: %s",
			strings.Join(edited, ", "), m.change.ID, m.change.Revise())
	}
}

// inheritTerms holds a package to proof if a dropped one that it stands in for was. Otherwise it returns own.
func (m *move) inheritTerms(ctx context.Context, pkg store.Package, own *store.Terms) (*store.Terms, error) {
	packages, err := m.w.Store.Packages(ctx, m.change)
	if err != nil {
		return nil, err
	}
	for _, forerunner := range proof.Forerunners(pkg, packages) {
		events, err := m.w.Store.PackageEvents(ctx, forerunner)
		if terms := proof.ClaimOf(events).Terms; err != nil || (terms != nil && terms.Tests != "") {
			return terms, err
		}
	}
	return own, nil
}

// startOf returns the commit that a claim records, or "" if an earlier claim's stands.
func (m *move) startOf(ctx context.Context, pkg store.Package, from string) (string, error) {
	if from == "" && !pkg.In(store.StatePlanned) {
		work, err := checkout.ReadWork(ctx, m.w, pkg)
		if err != nil || work.Start != "" {
			return "", err
		}
	}
	home := git.In(m.w.Project.Home(m.change))
	head, err := checkout.HeadOf(ctx, home)
	if err != nil || from == "" {
		return head.Commit, err
	}
	start, err := home.Commit(ctx, from)
	if err != nil {
		return "", err
	}
	if start == "" {
		return "", fmt.Errorf("--from %s: no such commit; find the one before the work with `git log`", from)
	}
	earlier, err := home.IsAncestor(ctx, start, head.Commit)
	if err != nil || earlier {
		return start, err
	}
	return "", fmt.Errorf("--from %s: that commit is not in the history of HEAD; name the one before the work", from)
}
