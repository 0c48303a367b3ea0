package checkout

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"dotclaude/internal/checkout/runtree"
	"dotclaude/internal/project"
	"dotclaude/internal/spec/bindings"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

// This file keeps work that is held to proof from changing what judges it: config.yaml and the living proofs.

func isLivingProof(path string) bool { return strings.HasPrefix(path, project.ProofsDir+"/") }

// isProtected reports whether a path is one of those. A package may own config.yaml, but only by its name.
func (k Work) isProtected(path string) bool {
	return isLivingProof(path) || (path == project.ConfigFile && !slices.Contains(k.Package.Owns, path))
}

// checkProtected refuses the edits of a branch to such paths.
func (k Work) checkProtected(ctx context.Context, edits []git.Edit) ([]store.Refusal, error) {
	edits = lists.Filter(edits, func(edit git.Edit) bool { return k.isProtected(edit.Path) })
	if len(edits) == 0 || !k.HeldToProof() {
		return nil, nil
	}
	var reasons []store.Refusal
	if proofs := lists.Filter(pathsOf(edits), isLivingProof); len(proofs) > 0 {
		reasons = append(reasons, store.CodeOutsideOwns.Refusal(
			"a package's work cannot change the living proofs: "+phrase.List(proofs),
			"revert those files; a commit with the line `Proves: REQ-7 <test>` gives a requirement another test"))
	}
	config, found := lists.Find(edits, func(edit git.Edit) bool { return edit.Path == project.ConfigFile })
	if !found {
		return reasons, nil
	}
	// A file that was not yet committed at the claim may go in with the work.
	committed, err := k.configOf(ctx, config.After)
	if terms := k.firstClaim().Terms; err != nil || (terms != nil && terms.Config == specfile.Digest(committed.Text)) {
		return reasons, err
	}
	return append(reasons, store.CodeOutsideOwns.Refusal(
		fmt.Sprintf("the work changes %s, which %s does not own by name", project.ConfigFile, k.Package.Ref()),
		"revert that file; if the work needs it, an agent says so in its report, and the main session or a person "+
			"lists it in `owns` with the work's other paths and runs: "+k.Package.Change.Revise())), nil
}

// checkRecords refuses a branch in a runner's worktree that changes the workflow's own files. A person may commit
// records on a branch, but here nobody would see an agent write itself a brief or a living spec.
func (k Work) checkRecords(ctx context.Context, dir, head, tip string) ([]store.Refusal, error) {
	if runtree.BranchOf(dir) == "" || head == tip {
		return nil, nil
	}
	edits, err := k.Home.Edits(ctx, head+"..."+tip)
	records := lists.Filter(pathsOf(edits), func(path string) bool {
		return !k.inScope(path) && path != bindings.ChangeFile(k.Package.Change)
	})
	if err != nil || len(records) == 0 {
		return nil, err
	}
	return []store.Refusal{store.CodeOutsideOwns.Refusal(
		"an unattended agent cannot change dotclaude's own files: "+phrase.List(records),
		"revert those files on the branch; if the spec is wrong, the agent says so, as `Spec: <what is wrong>`")}, nil
}

// checkProtectedInPlace is for the main checkout, where people commit to those files too.
func (k Work) checkProtectedInPlace(ctx context.Context, patches []git.Patch) ([]store.Refusal, error) {
	var own []git.Patch
	for _, patch := range patches {
		edits := lists.Filter(patch.Edits, func(edit git.Edit) bool { return k.isOwnInPlace(edit.Path, patch) })
		own = append(own, git.Patch{ID: patch.ID, Edits: edits})
	}
	// A revert in a commit of its own counts.
	changed := pathsOf(netEdits(patches))
	stands := func(edit git.Edit) bool { return slices.Contains(changed, edit.Path) }
	return k.checkProtected(ctx, lists.Filter(netEdits(own), stands))
}

// isOwnInPlace reports whether a commit's edit of a protected path is the package's, and not a person's.
func (k Work) isOwnInPlace(path string, patch git.Patch) bool {
	if !k.isProtected(path) {
		return false
	}
	paths := pathsOf(patch.Edits)
	isWork := func(other string) bool { return k.mayChange(other) && !k.isProtected(other) }
	hasWork := slices.ContainsFunc(paths, isWork)
	if isLivingProof(path) {
		// What `archive` and `renumber` wrote is often committed along with the next work.
		isSpec := func(other string) bool {
			return strings.HasPrefix(other, project.ChangesDir+"/archive/") ||
				strings.HasPrefix(other, project.SpecsDir+"/")
		}
		return hasWork && !slices.ContainsFunc(paths, isSpec)
	}
	wasAskedFor := slices.ContainsFunc(k.Lineage, func(e store.Event) bool { return e.Cause == store.CauseSetup })
	return hasWork || (len(k.Package.Owns) == 0 && !wasAskedFor)
}
