package flow

import (
	"context"
	"slices"

	"dotclaude/internal/checkout"
	"dotclaude/internal/project"
	"dotclaude/internal/refusal"
	"dotclaude/internal/spec/records"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/team"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

// This file lands work on the team's remote, for `dotclaude run --push`. The remote's branch decides what is done:
// a merge's event is first pushed, and then comes to this store as it does to any other. So a push that loses, or a
// kill, leaves nothing to take back.

// pushMerge pushes a merge that has passed, with a commit of its records on top.
func (m *move) pushMerge(ctx context.Context, merge *checkout.Merge, branch team.Branch) error {
	done, err := m.w.Store.Rehearsal().Merge(ctx, merge.Package, m.evidence.Evidence)
	if err != nil {
		return err
	}
	events, err := m.finishedEvents(ctx, merge.Package.ID)
	if err != nil {
		return err
	}
	commit, err := records.Aside(ctx, m.w, records.AsideRequest{
		Change: m.change, Base: m.evidence.Detail.Merged, Events: append(events, done...),
		Subject: "Record the merge of " + merge.Package.Ref(),
	})
	if err != nil {
		return err
	}
	if err := branch.Push(ctx, commit.ID, merge.Head.Commit); err != nil {
		return err
	}
	lasting := context.WithoutCancel(ctx)
	if err := m.follow(lasting, merge.Home, branch, commit.ID); err != nil {
		return err
	}
	m.events = done
	m.warnings = append(m.warnings, merge.Tidy(lasting)...)
	return nil
}

// finishedEvents returns the change's own events, and those of its finished packages and of the one that is landing.
// Those of other work in flight stay here, as its commits do.
func (m *move) finishedEvents(ctx context.Context, landing string) ([]store.Event, error) {
	packages, err := m.w.Store.Packages(ctx, m.change)
	if err != nil {
		return nil, err
	}
	inFlight := map[string]bool{}
	for _, pkg := range packages {
		inFlight[pkg.ID] = pkg.Open() && pkg.ID != landing
	}
	events, err := m.w.Store.Events(ctx, m.change)
	return lists.Filter(events, func(e store.Event) bool { return !inFlight[e.Package] }), err
}

// Exchange pulls the remote's branch. Once no package of the change is open, it also pushes the records that no merge
// has taken along, such as the archive.
func Exchange(ctx context.Context, w *workspace.Workspace, change store.Change) (warnings []string, err error) {
	m := &move{w: w, change: change}
	err = m.withBranch(ctx, func(home git.Git, branch team.Branch) error {
		for {
			if err := m.pull(ctx, home, branch); err != nil {
				return err
			}
			if err := m.pushRecords(ctx, home, branch); !refusal.Is(err, team.CodePushLost) {
				return err
			}
		}
	})
	return m.warnings, err
}

// withBranch runs do while no merge does.
func (m *move) withBranch(ctx context.Context, do func(home git.Git, branch team.Branch) error) error {
	lock, err := m.w.Project.Lock(ctx, "merge", nil)
	if err != nil {
		return err
	}
	defer lock.Release()
	if err := m.reread(ctx); err != nil {
		return err
	}
	branch, err := m.branch(ctx)
	if err != nil {
		return err
	}
	return do(git.Git{Dir: m.w.Project.Home(m.change), Lock: lock.File}, branch)
}

func (m *move) branch(ctx context.Context) (team.Branch, error) {
	t, err := m.team()
	if err != nil {
		return team.Branch{}, err
	}
	if err := t.CheckOnline("--push"); err != nil {
		return team.Branch{}, err
	}
	return t.Branch(ctx, git.In(m.w.Project.Home(m.change)))
}

func (m *move) pushRecords(ctx context.Context, home git.Git, branch team.Branch) error {
	packages, err := m.w.Store.Packages(ctx, m.change)
	if err != nil || slices.ContainsFunc(packages, store.Package.Open) {
		return err
	}
	events, err := m.w.Store.Events(ctx, m.change)
	if err != nil {
		return err
	}
	var files []string
	if m.change.In(store.StateArchived) {
		if m.w.HalfArchived(m.change) {
			return nil // the step that finishes it comes first
		}
		files, err = m.archivedFiles(ctx, home)
		if err != nil {
			return err
		}
	}
	head, err := home.Head(ctx)
	if err != nil {
		return err
	}
	request := records.AsideRequest{Change: m.change, Base: head.Commit, Events: events, Files: files}
	commit, err := records.Aside(ctx, m.w, request)
	if err != nil || commit.ID == head.Commit {
		return err
	}
	// git fast-forwards over files that are as the commit has them only if they are staged.
	if err := home.StageChanges(ctx, commit.Files); err != nil {
		return err
	}
	if err := branch.Push(ctx, commit.ID, head.Commit); err != nil {
		return err
	}
	return m.follow(context.WithoutCancel(ctx), home, branch, commit.ID)
}

// archivedFiles returns what an archive of this clone's has left uncommitted.
func (m *move) archivedFiles(ctx context.Context, home git.Git) ([]string, error) {
	folder := project.ChangesDir + "/" + m.change.Folder
	committed, err := home.Paths(ctx, "ls-tree", "--name-only", "-z", "HEAD", "--", folder)
	if err != nil || len(committed) > 0 {
		return nil, err
	}
	return uncommitted(ctx, home, folder, project.ChangesDir+"/"+m.change.ID, project.SpecsDir, project.ProofsDir)
}

func uncommitted(ctx context.Context, home git.Git, paths ...string) ([]string, error) {
	status, err := home.Status(ctx, paths...)
	return slices.Concat(status.Edited, status.Untracked), err
}

// CheckPushable refuses to start pushing where something of the user's would go along, or where the other clones would
// work from another plan. archives says that the run goes on to the archive.
func CheckPushable(ctx context.Context, w *workspace.Workspace, change store.Change, archives bool) error {
	m := &move{w: w, change: change}
	branch, err := m.branch(ctx)
	if err != nil || !change.Open() {
		return err
	}
	paths := []string{project.ChangesDir + "/" + change.Folder}
	if archives {
		paths = append(paths, project.SpecsDir, project.ProofsDir)
	}
	home := git.In(w.Project.Home(change))
	files, err := uncommitted(ctx, home, paths...)
	if err != nil {
		return err
	}
	journal, err := home.Paths(ctx, "ls-tree", "--name-only", "-z", "HEAD", "--", workspace.JournalFile(change))
	if err != nil {
		return err
	}
	if len(journal) == 0 {
		files = append(files, workspace.JournalFile(change))
	}
	if len(files) == 0 {
		return nil
	}
	return store.CodeDirtyWorktree.Refuse(
		"the other clones would lack these records, which are not committed: "+phrase.List(files),
		cmdline.Commit+" && "+branch.PushCommand())
}
