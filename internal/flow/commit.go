package flow

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/records"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/shell"
	"dotclaude/internal/text/input"
	"dotclaude/store"
)

// CodeCommitFailed says that git, or one of the user's hooks, turned a plain commit down.
const CodeCommitFailed store.Code = "commit-failed"

// CommitRequest is a plain git commit, for an agent whose sandbox keeps it from making one.
type CommitRequest struct {
	// Paths are files or folders, from the root of the checkout. They are never patterns.
	Paths   []string
	Message string
	// Output gets what git and the user's hooks print.
	Output io.Writer
}

// Check turns down a request that makes no sense.
func (r CommitRequest) Check() error {
	if strings.TrimSpace(r.Message) == "" || strings.ContainsRune(r.Message, 0) {
		return input.Errorf("the message is empty, or has a NUL")
	}
	if len(r.Paths) == 0 {
		return input.Errorf("name the paths to commit")
	}
	isGitFolder := func(name string) bool { return strings.EqualFold(name, ".git") }
	for _, path := range r.Paths {
		if !filepath.IsLocal(path) || strings.ContainsRune(path, 0) {
			return input.Errorf("%q is no path inside the checkout; write it from the checkout's root", path)
		}
		if slices.ContainsFunc(strings.Split(path, "/"), isGitFolder) {
			return input.Errorf("%q is in git's own folder", path)
		}
	}
	return nil
}

// CommitPaths commits the paths as they are in the caller's checkout. What is staged elsewhere stays staged.
// If nothing is committed, the index is as it was.
func CommitPaths(ctx context.Context, p *project.Project, request CommitRequest) (records.Result, error) {
	if err := request.Check(); err != nil {
		return records.Result{}, err
	}
	dir, err := os.MkdirTemp(p.Here.GitDir, "dotclaude-commit-")
	if err != nil {
		return records.Result{}, err
	}
	defer os.RemoveAll(dir)

	// git add fails on a deletion that is staged already, and git commit finds each deletion itself.
	present := lists.Filter(request.Paths, func(path string) bool {
		_, err := os.Lstat(filepath.Join(p.Here.Root, path))
		return err == nil
	})
	files := map[string]string{
		"add": pathspecs(present), "commit": pathspecs(request.Paths), "message": request.Message,
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			return records.Result{}, err
		}
	}
	repository := git.In(p.Here.Root)
	before, err := indexEntries(ctx, repository)
	if err != nil {
		return records.Result{}, err
	}
	quoted := shell.Quote(dir)
	// git commit takes only files that the index knows. It stages their content itself, and only if it succeeds.
	if len(present) > 0 {
		add := fmt.Sprintf("git add --intent-to-add --pathspec-file-nul --pathspec-from-file=%s/add", quoted)
		err = request.runGit(ctx, p.Here.Root, add)
	}
	lasting := context.WithoutCancel(ctx)
	after, listErr := indexEntries(lasting, repository)
	if listErr != nil {
		return records.Result{}, listErr
	}
	base, _ := repository.Commit(lasting, "HEAD") // there may be none yet
	if err == nil {
		commit := fmt.Sprintf("git commit --quiet --only --cleanup=whitespace --file=%s/message "+
			"--pathspec-file-nul --pathspec-from-file=%[1]s/commit", quoted)
		err = request.runGit(ctx, p.Here.Root, commit)
	}
	if err == nil {
		return describeHead(ctx, repository)
	}
	if head, _ := repository.Commit(lasting, "HEAD"); ctx.Err() != nil && head != base {
		return records.Result{}, err // it was stopped in a post-commit hook, and the commit stands
	}
	if undoErr := undoStaging(lasting, repository, before, after); undoErr != nil {
		return records.Result{}, fmt.Errorf("nothing was committed, and the index is not as it was: %w", undoErr)
	}
	return records.Result{}, err
}

// runGit runs one git command of the commit.
func (r CommitRequest) runGit(ctx context.Context, dir, command string) error {
	// As a script, no hook outlives ctx. The trap makes the shell wait for git, which then unlocks the index.
	ended, err := shell.Run(ctx, shell.Command{Script: "trap : TERM; " + command, Dir: dir, Live: r.Output})
	if err != nil || ended.Exit == 0 {
		return err
	}
	message := fmt.Sprintf("git exited with %d, and nothing was committed", ended.Exit)
	return CodeCommitFailed.Refuse(message, "mend what its output names, then commit again")
}

// pathspecs marks each path as literal. git's option for that would pass to the hooks, and break their patterns.
func pathspecs(paths []string) string {
	literal := func(path string) string { return ":(literal)" + filepath.Clean(path) }
	return strings.Join(lists.Map(paths, literal), "\x00")
}

func describeHead(ctx context.Context, repository git.Git) (records.Result, error) {
	head, err := repository.Head(ctx)
	if err != nil {
		return records.Result{}, err
	}
	result := records.Result{Commit: head.Commit, Branch: head.Branch, Moved: []records.Moved{}}
	result.Subject, err = repository.Run(ctx, "rev-list", "-1", "--no-commit-header", "--format=%s", head.Commit, "--")
	if err != nil {
		return result, err
	}
	result.Files, err = repository.Paths(ctx,
		"diff-tree", "--root", "-r", "-z", "--name-only", "--no-commit-id", head.Commit, "--")
	return result, err
}
