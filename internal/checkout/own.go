package checkout

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/store"
)

// This file says which commits were made for a package. Ancestry cannot tell: after a fast-forward, a teammate's
// commit looks like one's own. The checkout's reflog can, since it says how each commit got there.

// Mark names the present point in a checkout's reflog, for a claim to record. It is empty if git keeps none.
func Mark(ctx context.Context, g git.Git) (string, error) {
	moves, err := g.HeadMoves(ctx)
	if err != nil || len(moves) == 0 {
		return "", err
	}
	return markOf(moves[len(moves)-1]), nil
}

func markOf(move git.HeadMove) string {
	sum := sha256.Sum256([]byte(move.To + " " + move.Time + " " + move.Subject))
	return hex.EncodeToString(sum[:6])
}

// movesSinceClaim returns the main checkout's reflog from the claim's mark on. It is empty in another clone, for a
// claim of the first release, and once the entry has expired.
func (k Work) movesSinceClaim(ctx context.Context) ([]git.HeadMove, error) {
	if k.mark == "" {
		return nil, nil
	}
	moves, err := k.Home.HeadMoves(ctx)
	at := slices.IndexFunc(moves, func(move git.HeadMove) bool { return move.To != "" && markOf(move) == k.mark })
	if at < 0 {
		return nil, err
	}
	return moves[at:], nil
}

// moveKind is how a move of HEAD came by its commits.
type moveKind int

const (
	// made is a commit, a cherry-pick, a step of a rebase, or whatever some other tool does.
	made moveKind = iota
	// switched goes to commits that exist, which may be one's own.
	switched
	// forwarded takes in other commits, and merged also makes a merge commit.
	forwarded
	merged
)

func kindOf(move git.HeadMove) moveKind {
	action, result, _ := strings.Cut(move.Subject, ": ")
	verb, _, _ := strings.Cut(action, " ")
	switch {
	case strings.HasSuffix(action, "(start)"):
		return forwarded
	case verb == "checkout", verb == "reset", strings.HasSuffix(action, "(abort)"):
		return switched
	case action == "commit (merge)":
		return merged
	case verb != "pull" && verb != "merge", strings.HasSuffix(action, ")"):
		return made
	case strings.HasPrefix(result, "Fast-forward"):
		return forwarded
	}
	return merged
}

// arrivals returns the commits that the moves after the first brought from elsewhere. Those of the package's
// earlier verifies and agents are its own however they came. madeHere has the commits that the moves made, on any
// branch. One of those has also arrived if a merge or a pull then brought it to another branch.
func (k Work) arrivals(ctx context.Context, moves []git.HeadMove) (arrived, madeHere map[string]bool, err error) {
	arrived = map[string]bool{}
	madeHere = map[string]bool{}
	for i := 1; i < len(moves); i++ {
		from, to, kind := moves[i-1].To, moves[i].To, kindOf(moves[i])
		if (kind == made || kind == merged) && from != to {
			madeHere[to] = true
		}
		if kind == made || from == to {
			continue
		}
		commits, err := k.notOnRecord(ctx, madeHere, to, "--not", from, moves[0].To)
		if err != nil {
			return nil, nil, err
		}
		for _, commit := range commits {
			own := (kind == switched && madeHere[commit]) || (kind == merged && commit == to)
			arrived[commit] = arrived[commit] || !own
		}
	}
	return arrived, madeHere, nil
}

// notOnRecord lists some commits, less those that are on record as the package's work. revisions end with ones that
// are left out. A verify in the checkout whose reflog is being read vouches only for what was made there, since its
// commit may have had a pull behind it.
func (k Work) notOnRecord(ctx context.Context, madeHere map[string]bool, revisions ...string) ([]string, error) {
	list := func(tips []string) ([]string, error) {
		args := slices.Concat([]string{"rev-list", "--ignore-missing"}, revisions, tips, []string{"--"})
		return k.Home.Lines(ctx, args...)
	}
	known := k.knownTips(ctx)
	unknown, err := list(known)
	if err != nil {
		return nil, err
	}
	verifiedHere := map[string]bool{}
	for _, event := range lists.Filter(k.recent(), func(e store.Event) bool { return e.Is(store.MoveVerify) }) {
		output, err := k.w.Output(ctx, event)
		if err != nil {
			return nil, err
		}
		verifiedHere[event.SHA] = output.Dir == cmp.Or(k.inQuestion, k.Home.Dir)
	}
	elsewhere := lists.Filter(known, func(tip string) bool { return !verifiedHere[tip] })
	if len(elsewhere) == len(known) {
		return unknown, nil
	}
	more, err := list(elsewhere)
	return append(unknown, lists.Filter(more, func(commit string) bool { return !madeHere[commit] })...), err
}

// knownTips names the commits that are on record as the package's work. Some may be gone.
func (k Work) knownTips(ctx context.Context) []string {
	var tips []string
	for _, event := range k.recent() {
		if event.Is(store.MoveVerify) && event.SHA != "" {
			tips = append(tips, event.SHA)
		}
	}
	for _, run := range k.Runs {
		if run.Worktree == "" || run.Worktree == k.Home.Dir || run.Worktree == k.inQuestion {
			continue
		}
		if branch := hostBranch(run.Worktree); branch != "" {
			tips = append(tips, git.BranchPrefix+branch)
		} else if k.w.Project.IsCheckout(run.Worktree) {
			head, _ := git.In(run.Worktree).Head(ctx) // a broken worktree vouches for nothing
			tips = append(tips, head.Commit)
		}
	}
	return lists.Filter(tips, func(tip string) bool { return tip != "" })
}

// ownInPlace returns the commits that were made for the package in the main checkout, up to tip.
func (k Work) ownInPlace(ctx context.Context, tip string) ([]git.Patch, error) {
	// History from another clone or from the original may name no commit that is here.
	start, err := k.Home.Recorded(ctx, k.Start)
	if err != nil || start == "" || start == tip {
		return nil, err
	}
	moves, err := k.movesSinceClaim(ctx)
	if err != nil {
		return nil, err
	}
	if len(moves) == 0 {
		return k.ownByAncestry(ctx, start, tip)
	}
	patches, err := k.Home.Patches(ctx, tip, "^"+start)
	if err != nil || len(patches) == 0 {
		return nil, err
	}
	arrived, _, err := k.arrivals(ctx, moves)
	return lists.Filter(patches, func(patch git.Patch) bool { return !arrived[patch.ID] }), err
}

// ownByAncestry does without a reflog. It leaves out only what a merge commit brought.
func (k Work) ownByAncestry(ctx context.Context, start, tip string) ([]git.Patch, error) {
	args := []string{"--first-parent", tip, "^" + start}
	for _, known := range k.knownTips(ctx) {
		// A tip that is gone is no ancestor.
		if contained, _ := k.Home.IsAncestor(ctx, known, tip); contained {
			args = append(args, known)
		}
	}
	return k.Home.Patches(ctx, args...)
}

// ownOnBranch returns those of a linked worktree's edits that commits made for the package had a part in.
// head is the main checkout's.
func (k Work) ownOnBranch(
	ctx context.Context, dir string, head git.Head, tip string, edits []git.Edit,
) ([]git.Edit, error) {
	moves, err := k.Home.At(dir).HeadMoves(ctx)
	if err != nil || len(edits) == 0 {
		return nil, err
	}
	if k.onlyCommitted(moves, head.Commit) {
		return edits, nil
	}
	foreign, err := k.foreignOnBranch(ctx, dir, moves, head)
	if err != nil {
		return nil, err
	}
	commits, err := k.Home.Log(ctx, tip, "^"+head.Commit)
	own := map[string]bool{}
	for _, commit := range commits {
		for _, path := range commit.Paths {
			own[path] = own[path] || !foreign[commit.ID]
		}
	}
	return lists.Filter(edits, func(edit git.Edit) bool { return own[edit.Path] }), err
}

// onlyCommitted reports whether a worktree began at a commit of the main checkout's, and has taken in none since.
func (k Work) onlyCommitted(moves []git.HeadMove, head string) bool {
	if len(moves) == 0 || (moves[0].To != head && moves[0].To != k.Start) {
		return false
	}
	for i, move := range moves[1:] {
		if kindOf(move) != made && move.To != moves[i].To {
			return false
		}
	}
	return true
}

// foreignOnBranch returns the commits that a worktree's pulls and merges brought, and those of the remotes' main
// branch, on which the host bases a worktree. Whatever other branch it is switched to counts as the package's.
func (k Work) foreignOnBranch(
	ctx context.Context, dir string, moves []git.HeadMove, head git.Head,
) (map[string]bool, error) {
	k.inQuestion = dir
	madeHere := map[string]bool{}
	for i := 1; i < len(moves); i++ {
		switch kind := kindOf(moves[i]); {
		case kind == switched:
			moves[i].Subject = ""
		case kind == made && moves[i].To != moves[i-1].To:
			madeHere[moves[i].To] = true
		}
	}
	foreign, _, err := k.arrivals(ctx, moves)
	if err != nil {
		return nil, err
	}
	commits, err := k.notOnRecord(ctx, madeHere, append(upstreams(head), "--not", head.Commit)...)
	for _, commit := range commits {
		foreign[commit] = foreign[commit] || !madeHere[commit]
	}
	return foreign, err
}

// upstreams selects the remotes' main branches, and their copies of the main checkout's.
func upstreams(head git.Head) []string {
	return []string{"--glob=refs/remotes/*/HEAD", "--glob=refs/remotes/*/" + cmp.Or(head.Branch, "HEAD")}
}

// netEdits adds up the commits, and leaves out each path that ends as it began.
func netEdits(patches []git.Patch) []git.Edit {
	var edits []git.Edit
	at := map[string]int{}
	for _, patch := range patches {
		for _, edit := range patch.Edits {
			if i, seen := at[edit.Path]; seen {
				edits[i].After = edit.After
				continue
			}
			at[edit.Path] = len(edits)
			edits = append(edits, edit)
		}
	}
	return lists.Filter(edits, func(edit git.Edit) bool { return edit.Before != edit.After })
}
