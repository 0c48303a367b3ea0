package team

import (
	"context"
	"fmt"
	"time"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/shell"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// The refusals that are about a branch.
const (
	// CodeUnpushed is a branch with commits that the remote lacks.
	CodeUnpushed store.Code = "unpushed-commits"
	// CodePushLost is a push that another clone's came before.
	CodePushLost store.Code = "push-lost"
)

// branchTimeout is for a fetch of a branch, which can be large. A push has the time of a verify, for the user's hook.
const branchTimeout = 5 * time.Minute

// Branch is a checkout's branch, together with its counterpart on the team's remote.
type Branch struct {
	Name, Remote string
	remoteRef    string
	checkout     git.Git
	pushTimeout  time.Duration
}

// Branch returns the branch that a checkout is on. Its counterpart has the same name.
func (t *Team) Branch(ctx context.Context, checkout git.Git) (Branch, error) {
	head, err := checkout.Head(ctx)
	if err != nil {
		return Branch{}, err
	}
	if head.Branch == "" {
		return Branch{}, store.CodeWrongState.Refuse("HEAD is detached, so there is no branch to push",
			"git switch <branch>")
	}
	b := Branch{
		Name: head.Branch, Remote: t.Remote(), remoteRef: git.BranchPrefix + head.Branch,
		checkout: checkout, pushTimeout: t.config.VerifyTimeout,
	}
	return b, nil
}

// PushCommand returns the command with which the user pushes the branch.
func (b Branch) PushCommand() string {
	return fmt.Sprintf("git push -u %s %s", shell.Quote(b.Remote), shell.Quote(b.Name))
}

// Fetch returns the commit that the remote has the branch at.
func (b Branch) Fetch(ctx context.Context) (string, error) {
	tracking := "refs/remotes/" + b.Remote + "/" + b.Name
	_, err := b.checkout.Contact(ctx, branchTimeout, "fetch", "--quiet", "--no-tags", "--no-write-fetch-head",
		"--no-auto-gc", b.Remote, "+"+b.remoteRef+":"+tracking)
	if err == nil {
		return b.checkout.Commit(ctx, tracking)
	}
	const noSuchRef = 2
	_, listErr := b.checkout.Contact(ctx, refTimeout, "ls-remote", "--exit-code", b.Remote, b.remoteRef)
	if git.ExitCode(listErr) == noSuchRef {
		return "", CodeUnpushed.Refuse(fmt.Sprintf("the remote %s has no branch %s", b.Remote, b.Name), b.PushCommand())
	}
	if listErr == nil {
		return "", err // the remote answers, so the fault is here
	}
	return "", unreachable(b.Remote, err)
}

// CheckPushed refuses a HEAD with commits that the remote's tip lacks.
func (b Branch) CheckPushed(ctx context.Context, head, tip string) error {
	if head == tip {
		return nil
	}
	pushed, err := b.checkout.IsAncestor(ctx, head, tip)
	if err != nil || pushed {
		return err
	}
	return CodeUnpushed.Refuse(
		fmt.Sprintf("%s has commits that the remote %s lacks, and a run pushes only what it has verified",
			b.Name, b.Remote),
		// A rebase leaves out the commits that the remote once had, which must not go back there.
		fmt.Sprintf("run `git pull --rebase --autostash %s %s && %s`, which drops any that the remote has taken back; "+
			"then push the rest yourself, or move them to another branch",
			shell.Quote(b.Remote), shell.Quote(b.Name), cmdline.Sync))
}

// Push moves the remote's branch from base to a commit on top of that. It never forces.
func (b Branch) Push(ctx context.Context, commit, base string) error {
	for try := 1; ; try++ {
		began := time.Now()
		_, pushErr := b.checkout.Contact(ctx, b.pushTimeout,
			"push", "--quiet", "--no-follow-tags", "--recurse-submodules=check", b.Remote, commit+":"+b.remoteRef)
		if !git.Failed(pushErr) {
			return pushErr
		}
		if err := pause(ctx, try, time.Since(began)); err != nil {
			return err
		}
		tip, err := b.Fetch(ctx)
		if err != nil {
			return err
		}
		if tip != base {
			return b.checkLanded(ctx, commit, tip)
		}
		if try == maxRefusals {
			return CodeRejected.Refuse(
				fmt.Sprintf("the push of %s to the remote %s was turned down: %s", b.Name, b.Remote, wordsOf(pushErr)),
				"mend what it names; if the branch is protected, run on another, or leave out --push")
		}
	}
}

// checkLanded tells a push that lost from one whose answer was lost.
func (b Branch) checkLanded(ctx context.Context, commit, tip string) error {
	landed, err := b.checkout.IsAncestor(ctx, commit, tip)
	if err != nil || landed {
		return err
	}
	return CodePushLost.Refuse("another push to "+b.Name+" came first, so it is built and verified again", "")
}
