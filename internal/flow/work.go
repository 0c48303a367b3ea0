package flow

import (
	"cmp"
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

func headOf(ctx context.Context, g git.Git) (git.Head, error) {
	head, err := g.Head(ctx)
	if err == nil && head.Commit == "" {
		err = refuse("no-commits", "the repository has no commit yet, so work has nothing to start from", `git commit --allow-empty -m "Start"`)
	}
	return head, err
}

// counts reports whether a path is part of a package's work at all. The workflow's own files are
// not, unless the package owns them or they configure its commands.
func counts(pkg store.Package, path string) bool {
	ours := strings.HasPrefix(path, project.Dir+"/")
	return !ours || path == project.ConfigFile || (pkg.Claims(path) && !strings.HasPrefix(path, project.JournalDir+"/"))
}

// mayChange reports whether a path counts, and is the package's to change.
func mayChange(pkg store.Package, path string) bool {
	return counts(pkg, path) && (len(pkg.Owns) == 0 || pkg.Claims(path))
}

// past is what a package's events say about its work.
type past struct {
	start string
	// verified is the event behind its verified or approved state. Its SHA is empty if there is none.
	verified store.Event
	// lastVerify is its newest verify, passed or not.
	lastVerify store.Event
}

func (f *Flow) pastOf(ctx context.Context, pkg store.Package) (past, error) {
	events, err := f.Store.PackageEvents(ctx, pkg)
	slices.SortFunc(events, func(a, b store.Event) int { return cmp.Or(cmp.Compare(a.Seq, b.Seq), strings.Compare(a.ID, b.ID)) })
	var p past
	byCommit := map[string]store.Event{}
	for _, event := range events {
		p.start = cmp.Or(event.Start, p.start)
		if event.Move == "verify" {
			p.lastVerify = event
		}
		switch {
		case event.Move == "revise" && event.State == store.Verified:
			// It only repeats the evidence of the verify before it.
		case event.State == store.Verified && event.SHA != "":
			p.verified, byCommit[event.SHA] = event, event
		case event.State == store.Approved && event.SHA != "":
			p.verified = byCommit[event.SHA]
			p.verified.SHA = event.SHA
		case event.State == store.Doing || event.State == store.Blocked:
			p.verified = store.Event{}
		}
	}
	return p, err
}

// branchWork checks the work that tip adds to the main checkout's HEAD, and returns its paths.
func branchWork(ctx context.Context, home git.Git, pkg store.Package, head, tip string) ([]string, []store.Refusal, error) {
	paths, err := home.Changed(ctx, head+"..."+tip)
	paths = lists.Filter(paths, func(path string) bool { return counts(pkg, path) })
	outside := lists.Filter(paths, func(path string) bool { return !mayChange(pkg, path) })
	if len(outside) == 0 {
		return paths, nil, err
	}
	return paths, []store.Refusal{{
		Code: "outside-owns", Message: fmt.Sprintf("the work changes what %s does not own: %s", pkg.Ref(), phrase.List(outside)),
		Fix: "revert those files on the branch, or add them to `owns` and run: " + pkg.Change.Revise(),
	}}, err
}

// candidate is a verified package's work as it stands now.
type candidate struct {
	verified store.Event
	// ref names the work, and tip is its commit.
	ref, tip string
	// gained and lost are the commits by which it differs from what was verified.
	gained, lost []git.Commit
	// missing says why the verified commit cannot be compared.
	missing string
	// unfetched says that the cause is a commit which this clone lacks.
	unfetched bool
}

// candidateOf compares the branch, by default the verified one, with the verified commit.
func (f *Flow) candidateOf(ctx context.Context, pkg store.Package, branch string, head git.Head) (candidate, error) {
	home := git.In(f.Project.Home(pkg.Change))
	past, err := f.pastOf(ctx, pkg)
	c := candidate{verified: past.verified}
	if err != nil || c.verified.SHA == "" {
		c.missing = "no verify of it is on record"
		return c, err
	}
	if commit, err := home.Commit(ctx, c.verified.SHA); err != nil || commit == "" {
		c.missing, c.unfetched = fmt.Sprintf("its verified commit %s is not in this clone", git.Short(c.verified.SHA)), true
		return c, err
	}
	if c.ref = cmp.Or(branch, f.refOf(ctx, c.verified)); c.ref != "" {
		if c.tip, err = home.Commit(ctx, c.ref); err != nil {
			return c, err
		}
	}
	if c.tip == "" && branch != "" {
		return c, fmt.Errorf("%q is no branch or commit; leave it out to merge the verified one", branch)
	}
	if c.tip == "" {
		// The branch is gone, as after a squash. The commit stands for it.
		c.ref, c.tip = c.verified.SHA, c.verified.SHA
	}
	if c.tip == c.verified.SHA {
		return c, nil
	}
	between := func(from, to string) ([]git.Commit, error) {
		// A merge is work where it differs from what git would have made of it, as after `-s ours`.
		args, belongs := []string{"--diff-merges=remerge", to, "^" + from, "^" + head.Commit}, counts
		if c.verified.InPlace {
			args, belongs = args[:3], mayChange
		}
		commits, err := home.Log(ctx, args...)
		return lists.Filter(commits, func(commit git.Commit) bool {
			return slices.ContainsFunc(commit.Paths, func(path string) bool { return belongs(pkg, path) })
		}), err
	}
	if c.gained, err = between(c.verified.SHA, c.tip); err == nil {
		c.lost, err = between(c.tip, c.verified.SHA)
	}
	return c, err
}

// refOf names what held the verified commit: its branch, or the HEAD of the worktree that had none.
func (f *Flow) refOf(ctx context.Context, verified store.Event) string {
	if verified.Branch != "" {
		return "refs/heads/" + verified.Branch
	}
	output, _ := f.Store.Output(ctx, verified) // another clone verified it
	if !f.isCheckout(output.Dir) {
		return ""
	}
	head, _ := git.In(output.Dir).Head(ctx) // the verified commit then stands for it
	return head.Commit
}

// moved returns the refusal for work that is no longer what was verified.
func (c candidate) moved(pkg store.Package) []store.Refusal {
	message := fmt.Sprintf("%s cannot be checked: %s", pkg.Ref(), c.missing)
	switch {
	case len(c.gained) > 0:
		message = fmt.Sprintf("the work of %s gained the commit %s since it was verified at %s", pkg.Ref(), git.Short(c.gained[0].ID), git.Short(c.verified.SHA))
	case len(c.lost) > 0:
		message = fmt.Sprintf("the work of %s lost the commit %s since it was verified at %s", pkg.Ref(), git.Short(c.lost[0].ID), git.Short(c.verified.SHA))
	case c.missing == "":
		return nil
	}
	fix := cli + "verify " + pkg.Ref()
	if c.unfetched {
		fix = "fetch the branch that has it; if the work was merged or rewritten, run: " + fix
	}
	return []store.Refusal{{Code: "commit-moved", Message: message, Fix: fix}}
}

// isCheckout reports whether dir is the root of a checkout of this repository.
func (f *Flow) isCheckout(dir string) bool {
	checkout, err := git.Locate(dir)
	return err == nil && checkout.Root == dir && checkout.CommonDir == f.Project.Here.CommonDir
}
