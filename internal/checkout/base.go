package checkout

import (
	"context"
	"slices"
	"strings"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
)

// base is the history that a package's work is built on, and that is no part of it.
type base struct {
	home git.Git
	// head is the main checkout's commit.
	head string
	// former are the commits at which its branch has stood. An amend or a rebase leaves some out of head.
	former []string
	// upstreams select the remotes' main branches, on which the host bases a worktree.
	// Any other branch of a remote may be work that was pushed.
	upstreams []string
}

func (k Work) baseAt(ctx context.Context, head git.Head) base {
	b := base{home: k.Home, head: head.Commit}
	b.upstreams = append(upstreams(head), "--glob=refs/remotes/*/main", "--glob=refs/remotes/*/master")
	if head.Branch != "" {
		// git may keep no reflog. That of HEAD would not do: the user may have checked the work out to look at it.
		b.former, _ = k.Home.Lines(ctx,
			"rev-list", "--walk-reflogs", "--max-count=200", git.BranchPrefix+head.Branch, "--")
	}
	if k.Start != "" {
		b.former = append(b.former, k.Start)
	}
	return b
}

// beyond lists the commits of tip that neither the base nor any of the others has, newest first.
func (b base) beyond(ctx context.Context, tip string, others ...string) ([]string, error) {
	list := []string{"rev-list", "--ignore-missing", "--topo-order", tip, "--not", b.head}
	return b.home.Lines(ctx, slices.Concat(list, b.former, b.upstreams, others, []string{"--"})...)
}

// rewritten returns the newest commit of tip that the main checkout once had and has no more, or "".
func (b base) rewritten(ctx context.Context, tip string) (string, error) {
	lacking, err := b.home.Lines(ctx, "rev-list", "--topo-order", tip, "--not", b.head, "--")
	commit, _ := lists.Find(lacking, func(commit string) bool { return slices.Contains(b.former, commit) })
	return commit, err
}

// birthOf returns the commit at which a worktree was made, or "" if its reflog does not go back that far.
func birthOf(moves []git.HeadMove) string {
	if len(moves) == 0 || (moves[0].Subject != "" && !strings.HasPrefix(moves[0].Subject, "branch: Created")) {
		return ""
	}
	return moves[0].To
}

// madeIn returns the commits that a checkout's reflog shows to have been made there.
func madeIn(moves []git.HeadMove) map[string]bool {
	commits := map[string]bool{}
	for i := 1; i < len(moves); i++ {
		if kind := kindOf(moves[i]); (kind == made || kind == merged) && moves[i].To != moves[i-1].To {
			commits[moves[i].To] = true
		}
	}
	return commits
}
