package command

import (
	"context"
	"path/filepath"

	"github.com/spf13/cobra"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// IDs says which ids a command's first argument takes.
type IDs int

// The kinds of id. They can be combined.
const (
	OpenChanges IDs = 1 << iota
	FinishedChanges
	OpenPackages
	// DonePackages are those of open changes.
	DonePackages
	ArchivedChanges
)

func (kinds IDs) hasPackage(pkg store.Package) bool {
	return (kinds&OpenPackages != 0 && pkg.Open()) || (kinds&DonePackages != 0 && pkg.In(store.StateDone))
}

// CompleteIDs completes a command's first argument from the store. It builds none.
func (e *Env) CompleteIDs(kinds IDs) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, _ string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		ids, err := e.ids(cmd.Context(), kinds)
		if err != nil {
			cobra.CompDebugln(err.Error(), false)
		}
		return ids, cobra.ShellCompDirectiveNoFileComp
	}
}

func (e *Env) ids(ctx context.Context, kinds IDs) ([]cobra.Completion, error) {
	dir, err := filepath.Abs(e.Dir)
	if err != nil {
		return nil, err
	}
	e.Dir = dir
	p, err := e.Project()
	if err != nil {
		return nil, err
	}
	s, err := p.Open(ctx, project.Access{})
	if err != nil {
		return nil, err
	}
	defer s.Close()
	changes, err := s.Changes(ctx)
	if err != nil {
		return nil, err
	}
	var ids []cobra.Completion
	for _, change := range changes {
		kind := FinishedChanges
		if change.Open() {
			kind = OpenChanges
		} else if change.In(store.StateArchived) {
			kind |= ArchivedChanges
		}
		if kinds&kind != 0 {
			ids = append(ids, cobra.CompletionWithDesc(change.ID, change.State))
		}
		if !change.Open() || kinds&(OpenPackages|DonePackages) == 0 {
			continue
		}
		packages, err := s.Packages(ctx, change)
		if err != nil {
			return ids, err
		}
		for _, pkg := range lists.Filter(packages, kinds.hasPackage) {
			ids = append(ids, cobra.CompletionWithDesc(pkg.Ref(), pkg.State+": "+Escape(pkg.Title)))
		}
	}
	return ids, nil
}

// Choices completes a flag or an argument from fixed words.
func Choices(words ...string) cobra.CompletionFunc {
	return cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)
}
