package team

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/cmdline"
)

// Ref is the team's ref, on the remote and in our copy. Its commits have one file, the ledger.
const (
	Ref        = "refs/dotclaude/team"
	ledgerFile = "team.json"
)

// refTimeout is for one fetch or push of the ref.
const refTimeout = 8 * time.Second

// repository is a bare one of our own, in the git folder. There the ref's commits stay out of the user's log, a fetch
// offers none of their branches, and none of their hooks runs. It can be deleted at any time.
type repository struct {
	git.Git
	dir, remote string
}

// openRepository makes the repository if there is none. The caller has the team's lock.
func (t *Team) openRepository(ctx context.Context) (repository, error) {
	settings, err := t.connection(ctx)
	if err != nil {
		return repository{}, err
	}
	r := repository{dir: t.p.Private("team.git"), remote: t.Remote()}
	settings = append(settings,
		// A pattern, since it is no error if that matches nothing.
		setting{"remote." + r.remote + ".fetch", "+" + Ref + "*:" + Ref + "*"},
		setting{"core.hooksPath", os.DevNull}, setting{"maintenance.auto", "false"},
		setting{"gc.autoDetach", "false"}, setting{"push.gpgSign", "false"},
		// A push has three objects, so threads would only cost their start.
		setting{"pack.threads", "1"})
	// The folder is the user's, because a remote's address can be relative to that.
	r.Git = git.Git{Dir: t.p.Main, Env: append(environment(settings), "GIT_DIR="+r.dir)}
	if textfile.Exists(r.dir) {
		_ = os.Remove(filepath.Join(r.dir, Ref+".lock")) // only a git that was killed leaves one
		return r, nil
	}
	return r, git.MarkFullDisk(create(ctx, git.In(t.p.Main), r.dir), filepath.Dir(r.dir))
}

// create makes a repository under another name first, so that a kill leaves no half of one.
func create(ctx context.Context, user git.Git, dir string) error {
	objectFormat, err := user.Run(ctx, "rev-parse", "--show-object-format")
	if err != nil {
		return err
	}
	unfinished := dir + ".new"
	if err := os.RemoveAll(unfinished); err != nil {
		return err
	}
	_, err = user.Run(ctx, "init", "--quiet", "--bare", "--template=", "--object-format="+objectFormat, unfinished)
	if err != nil {
		return err
	}
	return os.Rename(unfinished, dir)
}

func (r repository) fetch(ctx context.Context) error {
	args := []string{
		"fetch", "--quiet", "--prune", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules", r.remote,
	}
	_, err := r.Contact(ctx, refTimeout, args...)
	if git.Failed(err) && strings.Contains(wordsOf(err), Ref) {
		// The git of a command that was killed can move our copy of the ref under this one.
		_, err = r.Contact(ctx, refTimeout, args...)
	}
	if marked := git.MarkFullDisk(err, r.dir); errors.Is(marked, syscall.ENOSPC) {
		return marked
	}
	return unreachable(r.remote, err)
}

// read returns our copy of the ref. Without one, the commit is "" and the ledger empty.
func (r repository) read(ctx context.Context) (commit string, l *ledger, err error) {
	r.MaxOutput = 2 * maxSize
	listed, err := r.Output(ctx, "info "+Ref+"\ncontents "+Ref+":"+ledgerFile+"\n", "cat-file", "--batch-command")
	if err != nil {
		return "", nil, fmt.Errorf("%w; if that lasts, delete %s, which holds only a copy", err, r.dir)
	}
	commit, l, err = parseListing(listed)
	if err != nil {
		return "", nil, r.unreadable(err)
	}
	return commit, l, nil
}

// parseListing reads what `git cat-file` printed of the ref and of its file.
func parseListing(listed string) (commit string, l *ledger, err error) {
	// The first two lines are "<id> <type> <size>", or "<name> missing".
	tipLine, rest, _ := strings.Cut(listed, "\n")
	fileLine, text, _ := strings.Cut(rest, "\n")
	tip, file := strings.Fields(tipLine), strings.Fields(fileLine)
	if len(tip) != 3 {
		return "", &ledger{Format: format}, nil
	}
	if tip[1] != "commit" || len(file) != 3 || file[1] != "blob" {
		return "", nil, errors.New("it is no commit with the file " + ledgerFile)
	}
	if size, _ := strconv.Atoi(file[2]); size > maxSize {
		return "", nil, fmt.Errorf("it takes more than %d MiB", maxSize>>20)
	}
	l, err = decode(text)
	return tip[0], l, err
}

// write returns a new commit of the ledger. parent may be empty.
func (r repository) write(ctx context.Context, text, parent, subject string) (string, error) {
	blob, err := r.Output(ctx, text, "hash-object", "-w", "--stdin")
	if err != nil {
		return "", err
	}
	tree, err := r.Output(ctx, "100644 blob "+strings.TrimSpace(blob)+"\t"+ledgerFile+"\n", "mktree")
	if err != nil {
		return "", err
	}
	args := []string{"commit-tree", "-m", subject, strings.TrimSpace(tree)}
	if parent != "" {
		args = append(args, "-p", parent)
	}
	return r.Run(ctx, args...)
}

// push sets the remote's ref to the commit, if it still is at expected.
func (r repository) push(ctx context.Context, commit, expected string) error {
	_, err := r.Contact(ctx, refTimeout, "push", "--quiet", "--no-follow-tags", "--recurse-submodules=no",
		"--force-with-lease="+Ref+":"+expected, r.remote, commit+":"+Ref)
	return err
}

func (r repository) unreadable(cause error) error {
	fix := fmt.Sprintf("delete it with `git push %s :%s`, which loses nothing; then run in each clone: %s",
		r.remote, Ref, cmdline.Sync)
	if errors.Is(cause, errLaterFormat) {
		fix = "upgrade dotclaude; until then, " + offlineFix
	}
	return CodeUnreadable.Refuse(fmt.Sprintf("%s on the remote %s cannot be used: %v", Ref, r.remote, cause), fix)
}

const offlineFix = "add --offline to go on alone, and the next `" + cmdline.Sync + "` reports any clash"

// unreachable turns a failed fetch into a refusal. Any other error, and nil, stay as they are.
func unreachable(remote string, err error) error {
	if !git.Failed(err) {
		return err
	}
	return CodeUnreachable.Refuse(fmt.Sprintf("the remote %s cannot be reached: %s", remote, wordsOf(err)),
		fmt.Sprintf("see that `git fetch %s` works without asking for a password; or %s", remote, offlineFix))
}

// wordsOf returns what git and the remote printed, as one line.
func wordsOf(err error) string {
	const length = 600
	failed, ok := errors.AsType[*git.Error](err)
	if !ok {
		return err.Error()
	}
	return shortLine(failed.Stderr, length)
}

// tidy lets git pack the objects, once there are many.
func (r repository) tidy(ctx context.Context) {
	_, _ = r.Run(ctx, "gc", "--auto", "--quiet", "--prune=1.hour.ago") // they only take more room
}
