package flow

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"dotclaude/internal/spec/ident"
	"dotclaude/internal/spec/revision"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/specsync"
	"dotclaude/internal/spec/validate"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/text/input"
	"dotclaude/store"
)

// SpecifyRequest starts a change or takes it through the gate. Size, Type, Capability and Verify fill a new one's
// templates.
type SpecifyRequest struct {
	ID, Size, Type, Capability, Verify string
	// Here makes this checkout the change's home.
	Here bool
}

// Check turns down a request that makes no sense.
func (r SpecifyRequest) Check() error {
	if err := checkID(r.ID); err != nil {
		return err
	}
	if r.Capability != "" && !ident.Valid(r.Capability) {
		return input.Errorf("%q is no capability: %s", r.Capability, ident.Rule)
	}
	if err := input.OneOf("--type", r.Type, specfile.TypeNames()...); err != nil {
		return err
	}
	return input.OneOf("--size", r.Size, store.Sizes()...)
}

func checkID(id string) error {
	if !ident.Valid(id) {
		return input.Errorf("%q is no id: %s", id, ident.Rule)
	}
	return nil
}

// Specify starts a new change as a draft, or takes a known one through the gate.
func Specify(ctx context.Context, w *workspace.Workspace, request SpecifyRequest) (Result, error) {
	if err := request.Check(); err != nil {
		return Result{}, err
	}
	m := &move{w: w}
	err := m.specify(ctx, request)
	result := m.changeResult(store.MoveSpecify)
	if err == nil && m.change.In(store.StateDraft, store.StateSpecified) {
		result.Next, err = m.nextLine(ctx)
	}
	return result, err
}

func (m *move) specify(ctx context.Context, request SpecifyRequest) error {
	home := ""
	if request.Here && !m.w.Project.InMain() {
		home = m.w.Project.CheckoutRoot(m.w.Project.Here.Root)
		if err := m.adopt(ctx, home, request.ID); err != nil {
			return err
		}
	}
	named, err := m.w.Store.Named(ctx, request.ID)
	if err != nil {
		return err
	}
	if len(named) == 0 {
		return m.begin(ctx, request, home)
	}
	m.change = named[0]
	if !m.change.Open() || m.change.ID != request.ID {
		return m.nameTaken(ctx, request.ID, fmt.Sprintf("the change %s is %s", m.change.ID, m.change.State))
	}
	stored := m.change
	if request.Here && m.change.Home != home {
		m.change.Home = home
		if !m.w.Project.Present(m.change) {
			const fix = "commit the change's folder and journal, and merge them here first"
			return store.CodeBadFile.Refuse("this checkout has no "+m.folder(), fix)
		}
	}
	return m.run(ctx, func() error {
		err := m.revise(ctx, request, false)
		if err != nil {
			// The home moves with the gate, so a refusal leaves it where it was.
			m.change = stored
		}
		return err
	})
}

// adopt takes in the history that a worktree has of a change. For one that the store has not met, this gives it its
// home, so the gate is asked first.
func (m *move) adopt(ctx context.Context, home, id string) error {
	named, err := m.w.Store.Named(ctx, id)
	if err != nil {
		return err
	}
	if len(named) == 0 && workspace.JournalNamed(home, id) != "" {
		checked, err := validate.Run(ctx, m.w.Project, validate.Request{Change: id})
		if err != nil {
			return err
		}
		if err := store.Refuse(checked.Problems...); err != nil {
			return err
		}
	}
	return specsync.Adopt(ctx, m.w, home, id)
}

// Plan takes a specified change's briefs through the gate, or revises a planned one.
func Plan(ctx context.Context, w *workspace.Workspace, request ChangeRequest) (Result, error) {
	m, err := onChange(ctx, w, request, request.Change)
	if err != nil {
		return Result{}, err
	}
	err = m.run(ctx, func() error { return m.revise(ctx, SpecifyRequest{}, true) })
	return m.changeResult(store.MovePlan), err
}

// revise takes the files through the gate. flags are those of specify, or zero for plan.
func (m *move) revise(ctx context.Context, flags SpecifyRequest, plan bool) error {
	files := m.w.Files(m.change)
	if flags.Verify != "" && files.Found && files.Spec.Verify == "" {
		// The flag that was left out the first time fills the blank, and overwrites nothing.
		if err := files.SetVerify(flags.Verify); err != nil {
			return err
		}
		m.files = append(m.files, files.Place.File)
		files = m.w.Files(m.change)
	}
	revised, err := m.readRevision(ctx, files, plan)
	if err != nil {
		return err
	}
	revised.Found = append(revised.Found, flags.ignoredFlags(files, m.change.Revise())...)
	if flags.Here {
		revised.Home = &m.change.Home
	}
	if err := m.reserveNumbers(ctx, revised.Revision); err != nil {
		return err
	}
	m.events, err = m.w.Store.Revise(ctx, m.change, revised.Revision)
	if err != nil {
		return err
	}
	m.tellTeamOfRevision(ctx)
	if revised.Generated != "" {
		m.files = append(m.files, revised.Generated)
	}
	if err := m.reread(ctx); err != nil {
		return err
	}
	return m.warnOfAmendments(ctx, files.Spec.Requirements, revised.Living)
}

func (m *move) readRevision(ctx context.Context, files *specfile.Change, plan bool) (revision.Revision, error) {
	in := revision.Input{Change: m.change, Files: files, Living: files.Living(), Plan: plan}
	revised, err := revision.Read(ctx, m.w.Store, in)
	m.warnings = append(m.warnings, revised.Warnings...)
	return revised, err
}

// ignoredFlags refuses flags that only a new change takes, where they differ from the files.
func (r SpecifyRequest) ignoredFlags(files *specfile.Change, again string) []store.Refusal {
	var reasons []store.Refusal
	differs := func(flag, edit string) {
		cause := fmt.Sprintf("--%s differs from the files, which are never overwritten", flag)
		reasons = append(reasons, store.CodeBadFile.At(files.Place.File, 1, cause, edit+", then run: "+again))
	}
	if r.Size != "" && r.Size != files.Spec.Size {
		differs("size", "set `size: "+r.Size+"` there")
	}
	if r.Type != "" && store.ChangeType(r.Type) != files.Spec.Type.OrDefault() {
		differs("type", "set `type: "+r.Type+"` there")
	}
	if r.Verify != "" && strings.TrimSpace(r.Verify) != files.Spec.Verify {
		differs("verify", "set `verify:` there")
	}
	inCapability := func(written specfile.Requirement) bool { return written.Capability == r.Capability }
	_, hasFile := files.Spec.Digests["requirements/"+r.Capability+".md"]
	mayBeEmpty := hasFile && !files.Spec.Type.NeedsRequirement()
	if r.Capability != "" && !mayBeEmpty && !slices.ContainsFunc(files.Requirements, inCapability) {
		differs("capability", "put the requirements in requirements/"+r.Capability+".md")
	}
	return reasons
}
