package checkout

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/checkout/runtree"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// This file says whose a worktree is, and so whether `spec prepare` may move it.

// CodeForeignWorktree refuses to prepare another package's worktree, or to move one that a person made.
const CodeForeignWorktree store.Code = "foreign-worktree"

// packageNote is the file in an agent's worktree's git folder that names the package it was prepared for.
const packageNote = "dotclaude-package"

// isForAgent reports whether the worktree was made for an agent. It refuses one that belongs to another package.
func (k Work) isForAgent(ctx context.Context, worktree git.Checkout) (bool, error) {
	runs, err := k.w.Store.AgentRuns(ctx, store.AgentRunFilter{Claims: true})
	if err != nil {
		return false, err
	}
	run, hasRun := lists.FindLast(runs, func(run store.AgentRun) bool {
		return run.Worktree != "" && textfile.SamePlace(run.Worktree, worktree.Root)
	})
	note, _ := os.ReadFile(filepath.Join(worktree.GitDir, packageNote)) // a new worktree has none
	key, owner, noted := strings.Cut(strings.TrimSpace(string(note)), " ")
	switch {
	case noted && key != k.noteKey():
		return false, k.anothersWorktree(worktree.Root, owner)
	case !noted && hasRun && run.PackageKey != k.Package.Key && !k.mayBeSwappedWith(run):
		return false, k.anothersWorktree(worktree.Root, run.ChangeID+"/"+run.PackageID)
	}
	// A hook may have missed the agent's start. The host gives a person's worktree the name that they chose.
	byHost := strings.HasPrefix(hostBranch(worktree.Root), hostBranchPrefix+"agent-")
	return noted || hasRun || byHost || runtree.BranchOf(worktree.Root) != "", nil
}

// mayBeSwappedWith reports whether another package's run may in truth be this one's. Of agents that start together,
// the host says only later which was given which prompt, and by then either may have ended.
func (k Work) mayBeSwappedWith(other store.AgentRun) bool {
	now := k.w.Project.Now()
	sawStartOf := func(run, later store.AgentRun) bool { return run.Live(now) || !run.SeenAt.Before(later.StartedAt) }
	return slices.ContainsFunc(k.Runs, func(run store.AgentRun) bool {
		together := sawStartOf(run, other) && sawStartOf(other, run)
		return together && run.Session == other.Session && run.Agent == other.Agent
	})
}

func (k Work) anothersWorktree(dir, owner string) error {
	return CodeForeignWorktree.Refuse(fmt.Sprintf("%s is the worktree of %s, not of %s", dir, owner, k.Package.Ref()),
		"run the command in your own worktree, for the package that you were given")
}

// noteKey names the package in a way that outlasts a rename of its change.
func (k Work) noteKey() string { return k.Package.Change.Origin + "/" + k.Package.ID }

// notePackage marks an agent's worktree as the package's.
func (k Work) notePackage(worktree git.Checkout) {
	note := k.noteKey() + " " + k.Package.Ref() + "\n"
	// Where a sandbox forbids the write, the runs still tell.
	_ = os.WriteFile(filepath.Join(worktree.GitDir, packageNote), []byte(note), 0o666)
}
