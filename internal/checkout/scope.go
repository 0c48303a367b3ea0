package checkout

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

// inScope reports whether a path can be part of a package's work at all. The workflow's own files cannot,
// unless the package owns them or they configure its commands.
func (k Work) inScope(path string) bool {
	if !strings.HasPrefix(path, project.Dir+"/") || path == project.ConfigFile {
		return true
	}
	return k.Package.Claims(path) && !strings.HasPrefix(path, project.JournalDir+"/")
}

// mayChange reports whether a path is in scope, and is the package's to change.
func (k Work) mayChange(path string) bool {
	return k.inScope(path) && (len(k.Package.Owns) == 0 || k.Package.Claims(path))
}

// mayNotChange reports whether a path is in scope, and is some other package's to change.
func (k Work) mayNotChange(path string) bool { return k.inScope(path) && !k.mayChangeOrShares(path) }

// branchPaths returns the paths in scope that tip changes since it left head.
func (k Work) branchPaths(ctx context.Context, head, tip string) ([]string, error) {
	if head == tip {
		return nil, nil
	}
	paths, err := k.Home.Changed(ctx, head+"..."+tip)
	return lists.Filter(paths, k.inScope), err
}

// checkOwned refuses the paths that are not the package's to change.
func (k Work) checkOwned(paths []string) []store.Refusal {
	outside := lists.Filter(paths, k.mayNotChange)
	if len(outside) == 0 {
		return nil
	}
	return []store.Refusal{store.CodeOutsideOwns.Refusal(
		fmt.Sprintf("the work changes what %s does not own: %s", k.Package.Ref(), phrase.List(outside)),
		"revert those files on the branch, or add them to `owns` and run: "+k.Package.Change.Revise())}
}

// commitsInPlace reports whether the main checkout has a commit of the package's since its start, and lists the other
// paths that changed there.
func (k Work) commitsInPlace(ctx context.Context, head string) (worked bool, others []string, err error) {
	// History from another clone or from the original may name no commit that is here.
	start, err := k.Home.Recorded(ctx, k.Start)
	if err != nil || start == "" || start == head {
		return false, nil, err
	}
	commits, err := k.Home.Log(ctx, head, "^"+start)
	for _, commit := range commits {
		worked = worked || touches(commit, k.mayChange)
		others = append(others, lists.Filter(commit.Paths, k.mayNotChange)...)
	}
	slices.Sort(others)
	return worked, slices.Compact(others), err
}

func touches(commit git.Commit, matches func(path string) bool) bool {
	return slices.ContainsFunc(commit.Paths, matches)
}

// onlyCoversAgain reports whether a done package delivered each of the package's requirements in another wording.
// The code may then be right as it is, so the package needs no commit.
func (k Work) onlyCoversAgain(siblings []store.Package) bool {
	for id, digest := range k.Package.Covers {
		otherWording := func(p store.Package) bool {
			return p.In(store.StateDone) && p.Covers[id] != "" && p.Covers[id] != digest
		}
		if !slices.ContainsFunc(siblings, otherWording) {
			return false
		}
	}
	return len(k.Package.Satisfies) > 0
}
