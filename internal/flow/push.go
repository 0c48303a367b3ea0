package flow

import (
	"context"
	"slices"

	"dotclaude/internal/checkout"
	"dotclaude/internal/project"
	"dotclaude/internal/refusal"
	"dotclaude/internal/spec/records"
	"dotclaude/internal/spec/specfile"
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
	if err := m.checkCommitted(ctx, branch); err != nil {
		return err
	}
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
// has taken along. archives lets those be the files of an archive.
func Exchange(
	ctx context.Context, w *workspace.Workspace, change store.Change, archives bool,
) (warnings []string, err error) {
	m := &move{w: w, change: change}
	err = w.WithBranch(ctx, func(home git.Git) error {
		if err := m.reread(ctx); err != nil {
			return err
		}
		home.Dir = w.Project.Home(m.change)
		branch, err := m.branch(ctx)
		if err != nil {
			return err
		}
		for {
			if err := m.pull(ctx, home, branch); err != nil {
				return err
			}
			if err := m.pushRecords(ctx, home, branch, archives); !refusal.Is(err, team.CodePushLost) {
				return err
			}
		}
	})
	return m.warnings, err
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

func (m *move) pushRecords(ctx context.Context, home git.Git, branch team.Branch, archives bool) error {
	packages, err := m.w.Store.Packages(ctx, m.change)
	if err != nil || slices.ContainsFunc(packages, store.Package.Open) {
		return err
	}
	var files []string
	inHead, err := isInHead(ctx, home, m.folder())
	switch {
	case err != nil:
	case inHead || m.change.Open():
		err = m.checkCommitted(ctx, branch)
	case !archives || m.w.HalfArchived(m.change):
		return nil // the archive is the user's to push, or the step that finishes it comes first
	default:
		files, err = m.archivedFiles(ctx, home)
	}
	if err != nil {
		return err
	}
	if err := m.pushAside(ctx, home, branch, files); err != nil || m.change.Open() {
		return err
	}
	t, err := m.team()
	if err != nil {
		return err
	}
	return t.EndClosing(ctx, m.change)
}

// pushAside pushes the change's events that HEAD lacks, with the files, if there is anything.
func (m *move) pushAside(ctx context.Context, home git.Git, branch team.Branch, files []string) error {
	events, err := m.w.Store.Events(ctx, m.change)
	if err != nil {
		return err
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

// archivedFiles returns what the change's archive has left uncommitted.
func (m *move) archivedFiles(ctx context.Context, home git.Git) ([]string, error) {
	requirements, err := m.w.Store.Requirements(ctx, m.change)
	if err != nil {
		return nil, err
	}
	before := project.ChangesDir + "/" + m.change.ID
	moved, err := uncommitted(ctx, home, m.folder(), before)
	if err != nil {
		return nil, err
	}
	specs := lists.Map(requirements, func(r store.Requirement) string { return specfile.LivingFile(r.Capability) })
	// A fix can add a test to the proofs of any capability.
	living, err := uncommitted(ctx, home, append(specs, project.ProofsDir)...)
	return append(moved, lists.Filter(living, project.IsShared)...), err
}

func uncommitted(ctx context.Context, home git.Git, paths ...string) ([]string, error) {
	status, err := home.Status(ctx, paths...)
	return slices.Concat(status.Edited, status.Untracked), err
}

func isInHead(ctx context.Context, home git.Git, path string) (bool, error) {
	found, err := home.Paths(ctx, "ls-tree", "--name-only", "-z", "HEAD", "--", path)
	return len(found) > 0, err
}

// CheckPushable refuses to push for an open change where the other clones would work from another plan. archives says
// that the run goes on to the archive, which would take the user's edits of the living specs along.
func CheckPushable(ctx context.Context, w *workspace.Workspace, change store.Change, archives bool) error {
	m := &move{w: w, change: change}
	if err := m.reread(ctx); err != nil {
		return err
	}
	branch, err := m.branch(ctx)
	switch {
	case err != nil, !m.change.Open():
		return err
	case archives:
		return m.checkCommitted(ctx, branch, project.SpecsDir, project.ProofsDir)
	}
	return m.checkCommitted(ctx, branch)
}

// checkCommitted refuses edits of the change's files, of config.yaml, and below the other paths. What is pushed must
// have passed the checks that the remote's branch names, and a revision's event must not go without its files.
func (m *move) checkCommitted(ctx context.Context, branch team.Branch, others ...string) error {
	home := git.In(m.w.Project.Home(m.change))
	files, err := uncommitted(ctx, home, append(others, m.folder(), project.ConfigFile)...)
	if err != nil {
		return err
	}
	journal := workspace.JournalFile(m.change)
	committed, err := isInHead(ctx, home, journal)
	if err != nil {
		return err
	}
	if !committed {
		files = append(files, journal)
	}
	if len(files) == 0 {
		return nil
	}
	return store.CodeDirtyWorktree.Refuse(
		"the other clones would lack these records, which are not committed: "+phrase.List(files),
		cmdline.Commit+" && "+branch.PushCommand())
}
