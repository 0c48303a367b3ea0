package checkout

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

// inScope reports whether a path can be part of a package's work at all. The workflow's own files cannot,
// unless the package owns them or they configure its commands.
func (k Work) inScope(path string) bool {
	if project.IsCode(path) || path == project.ConfigFile {
		return true
	}
	return k.Package.Claims(path) && !strings.HasPrefix(path, project.JournalDir+"/")
}

// mayChange reports whether a path is in scope, and is the package's to change.
func (k Work) mayChange(path string) bool {
	return k.inScope(path) && (len(k.Package.Owns) == 0 || k.Package.Claims(path))
}

// changeablePaths returns the paths below which mayChangeOrShares can be true. It is empty if that is anywhere.
func (k Work) changeablePaths() []string {
	if len(k.Package.Owns) == 0 {
		return nil
	}
	return slices.Concat(k.Package.Owns, k.settings().Shared.Paths())
}

// mayNotChange reports whether a path is in scope, and is some other package's to change.
func (k Work) mayNotChange(path string) bool { return k.inScope(path) && !k.mayChangeOrShares(path) }

// branchEdits returns what tip changes since it left head: in scope, and in the living proofs.
func (k Work) branchEdits(ctx context.Context, head, tip string) ([]git.Edit, error) {
	if head == tip {
		return nil, nil
	}
	edits, err := k.Home.Edits(ctx, head+"..."+tip)
	matters := func(edit git.Edit) bool { return k.inScope(edit.Path) || isLivingProof(edit.Path) }
	return lists.Filter(edits, matters), err
}

// branchPaths returns the paths of those edits.
func (k Work) branchPaths(ctx context.Context, head, tip string) ([]string, error) {
	edits, err := k.branchEdits(ctx, head, tip)
	return pathsOf(edits), err
}

func pathsOf(edits []git.Edit) []string {
	return lists.Map(edits, func(edit git.Edit) string { return edit.Path })
}

// checkOwned refuses the paths that are not the package's to change.
func (k Work) checkOwned(paths []string) []store.Refusal {
	outside := lists.Filter(paths, k.mayNotChange)
	if len(outside) == 0 {
		return nil
	}
	// The agent that does the work reads the fix too, and may not run the command.
	grant := cmdline.Grant(k.Package.Ref(), outside...)
	return []store.Refusal{store.CodeOutsideOwns.Refusal(
		fmt.Sprintf("the work changes what %s does not own: %s", k.Package.Ref(), phrase.List(outside)),
		"revert those files on the branch; if the work needs them, an agent says so in its report, "+
			"as `Needs: <path>, <why>`, and the main session or a person runs: "+grant)}
}

// RefusesChangeOf reports whether a verify would refuse a branch that changes the path as outside-owns.
func (k Work) RefusesChangeOf(path string) bool {
	return k.mayNotChange(path) || (k.isProtected(path) && k.HeldToProof())
}

func touches(commit git.Commit, matches func(path string) bool) bool {
	return slices.ContainsFunc(commit.Paths, matches)
}

// needsNoCommit reports whether the code may be right as it is.
func (k Work) needsNoCommit(ctx context.Context, siblings []store.Package) (bool, error) {
	if len(k.Package.Satisfies) == 0 {
		return false, nil
	}
	if k.onlyCoversAgain(siblings) {
		return true, nil
	}
	changeType, err := k.w.Store.Type(ctx, k.Package.Change)
	return changeType == store.TypeAdopt, err
}

// onlyCoversAgain reports whether a done package delivered each of the package's requirements in another wording.
func (k Work) onlyCoversAgain(siblings []store.Package) bool {
	for id, digest := range k.Package.Covers {
		otherWording := func(p store.Package) bool {
			return p.In(store.StateDone) && p.Covers[id] != "" && p.Covers[id] != digest
		}
		if !slices.ContainsFunc(siblings, otherWording) {
			return false
		}
	}
	return true
}
