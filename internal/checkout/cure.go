package checkout

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"syscall"

	"dotclaude/internal/sys/git"
)

var errSigning = errors.New("the merge commit could not be signed")

const generalCure = "mend what git reports"

// explain adds to a failure of git what to do about it. It returns other errors as they are.
func (m *Merge) explain(ctx context.Context, err error) error {
	if _, failed := errors.AsType[*git.Error](err); !failed {
		return err
	}
	err = git.MarkFullDisk(git.MarkFullDisk(err, m.dir), m.Home.Dir)
	return fmt.Errorf("%w\nNothing was merged. To go on, %s, then run: %s", err, m.cure(ctx, err), m.mergeAgain())
}

// cure says what mends a failure of git. git has one exit status for them all, so some are known only by its words.
// In another language those get the general advice, below git's own.
func (m *Merge) cure(ctx context.Context, err error) string {
	// The error's own text also has the arguments, such as --diff-filter.
	failed, isOfGit := errors.AsType[*git.Error](err)
	says := func(words string) bool { return isOfGit && strings.Contains(failed.Stderr, words) }
	unrelated := says("no merge base") || says("unrelated histories")
	switch {
	case errors.Is(git.MarkFullDisk(err, m.Home.Dir), syscall.ENOSPC):
		return "free some space, since the disk is full (TMPDIR sets the place of the scratch checkout)"
	case errors.Is(err, errSigning) && m.sandboxed():
		return "leave Claude Code's sandbox, which hides the user's keys: ask the user to open a terminal of their own"
	case errors.Is(err, errSigning):
		return "check user.signingKey, and unlock that key with ssh-add or in gpg-agent, or use a terminal"
	case says("identity unknown"), says("empty ident"):
		return "set user.name and user.email with `git config`"
	case says("filter") && says("failed"):
		return "install the filter's program and give it its key or objects, " +
			"as `git-crypt unlock` and `git lfs fetch` do"
	case says("promisor remote"):
		return "make the remote of this partial clone reachable"
	case unrelated && m.Home.IsShallow(ctx):
		return "fetch the missing history with `git fetch --unshallow`"
	case unrelated:
		return "rebase the work onto the main checkout's branch and verify it again"
	case says(".lock': File exists"):
		return "wait for the other git process, or remove that lock file if there is none"
	}
	return generalCure
}
