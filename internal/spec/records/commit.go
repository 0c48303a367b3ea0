// Package records commits .dotclaude/ and nothing else.
//
// The commit is put together in an index of its own, and the user's hooks run on that one. `git commit --only` would
// do much the same, but it commits whatever a hook stages, and a kill leaves it holding the user's index locked.
package records

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// Request says how to commit.
type Request struct {
	// Subject, if set, replaces the first line of the message.
	Subject string
	// HookOutput gets what the user's hooks print.
	HookOutput io.Writer
	// HookEnv is added to their environment.
	HookEnv []string
}

// Result is what was committed. Commit is empty if there was nothing.
type Result struct {
	Commit   string   `json:"commit"`
	Branch   string   `json:"branch"`
	Subject  string   `json:"subject"`
	Moved    []Moved  `json:"moved"`
	Files    []string `json:"files"`
	Warnings []string `json:"warnings,omitempty"`
}

// commit is one commit in the making.
type commit struct {
	Result
	w       *workspace.Workspace
	request Request
	// user works on the user's index, and side on the commit's own, which is in the folder dir.
	user, side git.Git
	dir        string
	head       git.Head
	// base is the tree of HEAD, or the empty one.
	base string
	// halfReopened are the changes whose journals say reopened while their folders are in the archive.
	halfReopened []store.Change
}

// Commit commits the records of the checkout that the command runs in.
func Commit(ctx context.Context, w *workspace.Workspace, request Request) (Result, error) {
	c := &commit{
		Result: Result{Moved: []Moved{}, Files: []string{}},
		w:      w, request: request, user: git.In(w.Project.Here.Root),
	}
	if err := c.checkCheckout(ctx); err != nil {
		return c.Result, err
	}
	if err := c.makeLocked(ctx); err != nil || c.Commit == "" {
		return c.Result, err
	}
	// No lock is held any more, so this hook may itself run the command.
	if err := c.runHook(ctx, c.user, "post-commit"); err != nil {
		c.warn("the post-commit hook failed; the commit stands")
	}
	return c.Result, nil
}

func (c *commit) warn(format string, args ...any) {
	c.Warnings = append(c.Warnings, fmt.Sprintf(format, args...))
}

// makeLocked makes the commit in a folder of its own, while no other run does.
func (c *commit) makeLocked(ctx context.Context) error {
	lock, err := c.w.Project.Lock(ctx, "commit", func() { c.w.Tell("Waiting for another commit") })
	if err != nil {
		return err
	}
	defer lock.Release()
	// A hook of a killed run may still write to that run's folder, so this one gets another.
	parent := c.w.Project.Private("commit")
	_ = os.RemoveAll(parent) // what stays is in nobody's way
	if err := os.MkdirAll(parent, 0o777); err != nil {
		return err
	}
	defer os.RemoveAll(parent)
	c.dir, err = os.MkdirTemp(parent, "")
	if err != nil {
		return err
	}
	if err := c.readHead(ctx); err != nil {
		return err
	}
	return c.make(ctx)
}

// readHead waits for a merge, or for the git of a killed run, to be done with the branch.
func (c *commit) readHead(ctx context.Context) error {
	return c.w.WithBranch(ctx, func(git.Git) (err error) {
		c.head, err = c.user.Head(ctx)
		if err != nil {
			return err
		}
		if c.head.Commit != "" {
			c.Branch = c.head.Branch
			c.base, err = c.user.Run(ctx, "rev-parse", c.head.Commit+"^{tree}")
			return err
		}
		c.Branch, err = c.user.Run(ctx, "branch", "--show-current")
		if err != nil {
			return err
		}
		c.base, err = c.user.Run(ctx, "mktree")
		return err
	})
}

func (c *commit) make(ctx context.Context) (err error) {
	c.side, err = c.w.Project.Here.SideIndex(filepath.Join(c.dir, "index"))
	if err != nil {
		return fmt.Errorf("copy the index: %w", err)
	}
	// Under this lock, no move is halfway through its files.
	err = c.w.LockFiles(ctx, func() error {
		if err := c.completeJournals(ctx); err != nil {
			return err
		}
		return c.stageRecords(ctx)
	})
	if err != nil {
		return err
	}
	_, changes, err := c.staged(ctx)
	if err != nil || len(changes) == 0 {
		return err
	}
	if err := c.checkReopensFinished(changes); err != nil {
		return err
	}
	if err := checkMarkers(c.user.Dir, changes); err != nil {
		return err
	}
	if err := c.runHook(ctx, c.side, "pre-commit"); err != nil {
		return err
	}
	tree, changes, err := c.onlyRecords(ctx)
	if err != nil || len(changes) == 0 {
		return err
	}
	moved, err := whatMoved(ctx, c.user, changes)
	if err != nil {
		return err
	}
	files := lists.Map(changes, func(change git.TreeChange) string { return change.Path })
	text, err := c.passMessage(ctx, message(c.request.Subject, moved, files))
	if err != nil {
		return err
	}
	id, err := commitTree(ctx, c.user, tree, c.head.Commit, text)
	if err != nil {
		return err
	}
	subject := firstLine(text)
	if err := c.land(ctx, id, subject, changes); err != nil {
		return err
	}
	c.Commit, c.Subject, c.Moved, c.Files = id, subject, moved, files
	if c.Branch == "" {
		c.warn("HEAD is detached, so no branch has this commit")
	}
	return nil
}

func (c *commit) completeJournals(ctx context.Context) error {
	changes, err := c.w.Store.Changes(ctx)
	if err != nil {
		return err
	}
	here := c.w.Project.CheckoutRoot(c.user.Dir)
	for _, change := range changes {
		if c.w.Project.Home(change) != here {
			continue
		}
		if _, err := c.w.CompleteJournal(ctx, change); err != nil {
			return err
		}
		if err := c.checkArchiveFinished(ctx, change); err != nil {
			return err
		}
		if err := c.noteHalfReopened(ctx, change); err != nil {
			return err
		}
	}
	return nil
}

// commitTree makes a commit's object. git keeps the terminal here, so a signer can ask for a passphrase.
func commitTree(ctx context.Context, user git.Git, tree, parent, text string) (string, error) {
	args := []string{"commit-tree", tree}
	if parent != "" {
		args = append(args, "-p", parent)
	}
	signs, err := user.Run(ctx, "config", "--type=bool", "--default=false", "commit.gpgSign")
	if err != nil {
		return "", err
	}
	if signs == "true" {
		args = append(args, "-S")
	}
	id, err := user.Output(ctx, text, args...)
	if err != nil {
		return "", fmt.Errorf("nothing was committed: %w", err)
	}
	return firstLine(id), nil
}

// land stages the records in the user's index, and then moves the branch. In the other order, a kill in between
// would leave an index from which the user's next commit takes the records out again.
func (c *commit) land(ctx context.Context, id, subject string, changes []git.TreeChange) error {
	return c.w.WithBranch(ctx, func(lasting git.Git) error {
		head, err := c.user.Head(ctx)
		if err != nil {
			return err
		}
		if head != c.head {
			return store.CodeMovedMeanwhile.Refuse("HEAD moved while the commit was being made", cmdline.Commit)
		}
		if err := lasting.StageChanges(ctx, changes); err != nil {
			return fmt.Errorf("nothing was committed: %w", err)
		}
		// The new entries lack the times of their files, so git would take those for edited.
		if _, err := lasting.Run(ctx, "update-index", "-q", "--unmerged", "--refresh"); err != nil {
			return fmt.Errorf("%s/ is staged, but not committed: %w", project.Dir, err)
		}
		if _, err := lasting.Run(ctx, "update-ref", "-m", "commit: "+subject, "HEAD", id, c.head.Commit); err != nil {
			return fmt.Errorf("%s/ is staged, but not committed: %w", project.Dir, err)
		}
		return nil
	})
}
