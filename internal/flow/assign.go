package flow

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/project"
	"dotclaude/internal/sys/git"
	"dotclaude/store"
)

// takenUp is the note of a claim on a package whose last agent is gone.
const takenUp = "taken up by a new agent"

// Assignment is all that an agent needs for its work on a package.
type Assignment struct {
	PackageView
	// Folder is the change's folder. It need not be committed, so a worktree may lack it.
	Folder string
	// Head is the main checkout's commit. From is the one to start from: the tip of earlier work, or else Head.
	Head, From string
	// MergeFailed says that the earlier work passed alone, and failed when merged.
	MergeFailed bool
	// Unsaved is an earlier agent's worktree, if that holds uncommitted changes.
	Unsaved string
	// Notes are the last few that people left on the package.
	Notes []string
}

// Assign claims the spawn's package and reserves its run, in one transaction. A doing package
// with no live run is taken up again. After the claim, an error comes with the Assignment.
func (f *Flow) Assign(ctx context.Context, spawn runs.Spawn) (Assignment, error) {
	pkg := spawn.Package
	// All is gathered first, so that nothing can fail between the claim and the agent's start.
	assignment, err := f.assignment(ctx, pkg)
	if err != nil {
		return Assignment{}, err
	}
	claim := store.Claim{Reserve: func(tx *store.AgentTx) error { return runs.Reserve(ctx, tx, f.Project, spawn) }}
	if pkg.State == store.Doing {
		claim.Note = takenUp
	}
	outcome, err := f.Implement(ctx, pkg, claim)
	if len(outcome.Events) == 0 {
		return Assignment{}, err
	}
	return assignment, err
}

func (f *Flow) assignment(ctx context.Context, pkg store.Package) (Assignment, error) {
	home := git.In(f.Project.Home(pkg.Change))
	head, err := headOf(ctx, home)
	if err != nil {
		return Assignment{}, err
	}
	a := Assignment{Folder: filepath.Join(home.Dir, project.ChangesDir, pkg.Change.Folder), Head: head.Commit, From: head.Commit}
	if a.PackageView, err = f.ShowPackage(ctx, pkg); err != nil || pkg.State == store.Planned {
		return a, err
	}
	events, err := f.Store.PackageEvents(ctx, pkg)
	if err != nil {
		return a, err
	}
	var lastVerify store.Event
	for _, event := range events {
		switch {
		case event.Move == "verify":
			lastVerify, a.MergeFailed = event, a.MergeFailed && event.Failed()
		case event.Move == "merge":
			a.MergeFailed = true
		case event.Note != "" && event.Note != takenUp:
			a.Notes = append(a.Notes[max(0, len(a.Notes)-2):], event.Note)
		}
	}
	return a, f.findEarlierWork(ctx, home, pkg, lastVerify, &a)
}

// findEarlierWork sets From to the newest tip that holds work: that of a run since the last verify, or else that verify's.
func (f *Flow) findEarlierWork(ctx context.Context, home git.Git, pkg store.Package, lastVerify store.Event, a *Assignment) error {
	dirs, err := f.runWorktrees(ctx, pkg, lastVerify.At)
	if err != nil {
		return err
	}
	for _, dir := range dirs {
		tip := "refs/heads/" + hostBranch(dir)
		if f.isCheckout(dir) {
			head, _ := git.In(dir).Head(ctx)     // a broken worktree holds no work
			status, _ := git.In(dir).Status(ctx) // nor edits
			if tip = head.Commit; a.Unsaved == "" && len(status.Edited)+len(status.Untracked) > 0 {
				a.Unsaved = dir
			}
		}
		// The host may have based the worktree on a remote's branch, which is no work of the agent's.
		if own, _ := home.Run(ctx, "rev-list", "-1", "--topo-order", tip, "--not", a.Head, "--remotes", "--"); own != "" { // the branch may be gone
			a.From = own
			return nil
		}
	}
	if lastVerify.SHA == "" || lastVerify.InPlace {
		return nil
	}
	for _, tip := range []string{f.refOf(ctx, lastVerify), lastVerify.SHA} {
		commit, err := home.Commit(ctx, tip)
		if err != nil {
			return err
		}
		if commit == "" {
			continue
		}
		merged, err := home.IsAncestor(ctx, commit, a.Head)
		if !merged {
			a.From = commit
		}
		return err
	}
	return nil
}

// runWorktrees returns the worktrees of the package's runs that started after a time, newest first. Some may be gone.
func (f *Flow) runWorktrees(ctx context.Context, pkg store.Package, after string) (dirs []string, err error) {
	all, err := f.Store.AgentRuns(ctx, store.AgentRunFilter{Package: pkg, Claims: true})
	for _, run := range slices.Backward(all) {
		if run.Worktree != "" && run.StartedAt.Format(store.TimeFormat) > after && !slices.Contains(dirs, run.Worktree) {
			dirs = append(dirs, run.Worktree)
		}
	}
	return dirs, err
}

// hostBranch returns the branch that the host makes for a worktree, or "" if the folder is not one of the host's.
func hostBranch(dir string) string {
	if !strings.HasSuffix(filepath.Dir(dir), "/.claude/worktrees") {
		return ""
	}
	return "worktree-" + filepath.Base(dir)
}
