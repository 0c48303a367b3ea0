package flow

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/phrase"
)

const scratchPrefix = "dotclaude-merge-"

// Scratches lists the repository's scratch worktrees. Outside a merge, each was left by a killed one.
func Scratches(ctx context.Context, g git.Git) ([]string, error) {
	worktrees, err := g.Worktrees(ctx)
	var dirs []string
	for _, worktree := range worktrees {
		suffix, ok := strings.CutPrefix(filepath.Base(worktree.Dir), scratchPrefix)
		if ok && len(suffix) == len(rand.Text()) && worktree.Branch == "" {
			dirs = append(dirs, worktree.Dir)
		}
	}
	return dirs, err
}

// removeScratches needs the merge lock.
func removeScratches(ctx context.Context, home git.Git) error {
	dirs, err := Scratches(ctx, home)
	for _, dir := range dirs {
		// Build tools leave read-only folders, such as Go's module cache.
		_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				_ = os.Chmod(path, 0o700) // RemoveAll reports what matters
			}
			return nil
		})
		err = errors.Join(err, os.RemoveAll(dir))
		_, removeErr := home.Run(ctx, "worktree", "remove", "--force", "--force", dir)
		err = errors.Join(err, removeErr)
	}
	return err
}

// scratchDir lies outside the checkouts. Inside one, build tools would find its files and pass falsely.
func (m *merge) scratchDir() string {
	temp, err := filepath.EvalSymlinks(os.TempDir())
	inside := func(root string) bool { return strings.HasPrefix(temp+"/", root+"/") }
	if err != nil || inside(m.home.Dir) || inside(m.flow.Project.Main) {
		temp = "/tmp"
	}
	return filepath.Join(temp, scratchPrefix+rand.Text())
}

// git runs git in the scratch worktree, without the user's hooks: those expect their own checkout.
func (m *merge) git(ctx context.Context, input string, args ...string) (string, error) {
	g := git.Git{Dir: m.dir, Lock: m.home.Lock}
	out, err := g.Output(ctx, input, append(undisturbed(), args...)...)
	return strings.TrimSuffix(out, "\n"), err
}

func undisturbed() []string {
	return strings.Fields("-c core.hooksPath=/dev/null -c core.fsmonitor=false -c core.sparseCheckout=false -c rerere.enabled=false -c gc.auto=0 -c maintenance.auto=false")
}

// buildAndTry builds the merge commit in a scratch worktree and runs the commands on it. It returns
// the commit. A conflict or a failure is in the evidence, and no error.
func (m *merge) buildAndTry(ctx context.Context) (result string, err error) {
	m.dir = m.scratchDir()
	defer func() {
		if err := removeScratches(ctx, m.home); err != nil {
			m.out.warn("the scratch worktree could not be removed: %v", err)
		}
	}()
	if _, err := m.home.Run(ctx, append(undisturbed(), "worktree", "add", "--quiet", "--detach", m.dir, m.head.Commit)...); err != nil {
		return "", err
	}
	if !m.held {
		if err := m.commitMerge(ctx); err != nil || len(m.evidence.Detail.Conflicts) > 0 {
			return "", err
		}
	}
	if err := m.run(ctx, "prepare", m.config.Prepare); err != nil {
		return "", err
	}
	if err := m.generate(ctx); err != nil {
		return "", err
	}
	if result, err = m.git(ctx, "", "rev-parse", "HEAD"); err != nil {
		return "", err
	}
	// The user hears of edits in the way before the commands run, not only after.
	if err := m.checkLocalEdits(ctx, result); err != nil {
		return "", err
	}
	if err := m.run(ctx, verifyStep, m.pkg.Verify); err != nil {
		return "", err
	}
	if m.pkg.Change.Verify != m.pkg.Verify {
		if err := m.run(ctx, "the change's verify command", m.pkg.Change.Verify); err != nil {
			return "", err
		}
	}
	return result, m.confirm(ctx, result)
}

func (m *merge) commitMerge(ctx context.Context) error {
	scratch := git.In(m.dir)
	_, mergeErr := m.git(ctx, "", "merge", "--quiet", "--no-ff", "--no-commit", "--no-squash", "--no-autostash", "--no-verify-signatures", m.work.tip)
	if started, err := scratch.Commit(ctx, "MERGE_HEAD"); err != nil || started == "" {
		return fmt.Errorf("merge %s: %w", git.Short(m.work.tip), errors.Join(mergeErr, err))
	}
	if err := m.keepSpec(ctx); err != nil {
		return err
	}
	conflicts, err := scratch.Changed(ctx, "--diff-filter=U")
	if err != nil || len(conflicts) > 0 {
		conflicts = slices.Compact(conflicts)
		m.evidence.Detail.Conflicts = conflicts[:min(len(conflicts), 200)] // a journal line is bounded
		m.evidence.Note = "merge conflict in " + phrase.List(conflicts)
		return err
	}
	title := strings.Join(strings.Fields(m.pkg.Title), " ")
	message := fmt.Sprintf("%s\n\nChange: %s\nPackage: %s\nRequirements: %s\n",
		strings.TrimSuffix("Merge "+m.pkg.Ref()+": "+title, ": "), m.pkg.Change.ID, m.pkg.ID, strings.Join(m.pkg.Satisfies, ", "))
	_, err = m.git(ctx, message, "commit", "--quiet", "--no-verify", "--allow-empty", "--cleanup=whitespace", "--file=-")
	return err
}

// keepSpec undoes what the branch did to the spec files that HEAD has, so that it cannot edit its own
// brief, and to those of the workflow's files that the main checkout is in the middle of changing.
func (m *merge) keepSpec(ctx context.Context) error {
	changed, err := git.In(m.dir).Changed(ctx, "--cached", "HEAD")
	changed = lists.Filter(changed, func(path string) bool { return strings.HasPrefix(path, project.Dir+"/") })
	if err != nil || len(changed) == 0 {
		return err
	}
	inHead, err := m.home.Paths(ctx, "ls-tree", "-r", "--name-only", "-z", m.head.Commit, "--", project.Dir)
	if err != nil {
		return err
	}
	local, err := m.localEdits(ctx)
	if err != nil {
		return err
	}
	var restored, removed []string
	for _, file := range changed {
		switch tracked, busy := slices.Contains(inHead, file), local[file] && !counts(m.pkg, file); {
		case tracked && (busy || isGated(file)):
			restored = append(restored, file)
		case busy:
			removed = append(removed, file)
		}
	}
	for command, files := range map[string][]string{"checkout HEAD": restored, "rm --force": removed} {
		if len(files) > 0 {
			args := append(strings.Fields(command), "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul")
			if _, err := m.git(ctx, strings.Join(files, "\x00"), args...); err != nil {
				return err
			}
		}
	}
	if kept := append(restored, removed...); len(kept) > 0 {
		m.out.warn("the branch's edits to these files were left out, and the main checkout's version kept: %s", phrase.List(kept))
	}
	return nil
}

// isGated reports whether a file is one whose text passes a gate.
func isGated(file string) bool {
	return slices.ContainsFunc([]string{
		project.SpecsDir + "/*.md", project.ChangesDir + "/*/change.md", project.ChangesDir + "/*/packages/*.md", project.ChangesDir + "/*/requirements/*.md",
		project.ChangesDir + "/*/bases/*.md",
	}, func(pattern string) bool {
		matches, _ := path.Match(pattern, strings.Replace(file, project.ChangesDir+"/archive/", project.ChangesDir+"/", 1)) // the patterns are valid
		return matches
	})
}

// generate runs that command, and adds its output to the merge commit. What prepare left untracked stays out.
func (m *merge) generate(ctx context.Context) error {
	if m.config.Generate == "" || m.held || m.failed() {
		return nil
	}
	before, err := git.In(m.dir).Status(ctx)
	if err != nil {
		return err
	}
	if err := m.run(ctx, "generate", m.config.Generate); err != nil || m.failed() {
		return err
	}
	after, err := git.In(m.dir).Status(ctx)
	prepared := map[string]bool{}
	for _, path := range before.Untracked {
		prepared[path] = true
	}
	output := append(after.Edited, lists.Filter(after.Untracked, func(path string) bool { return !prepared[path] })...)
	if err != nil || len(output) == 0 {
		return err
	}
	if _, err := m.git(ctx, strings.Join(output, "\x00")+"\x00", "update-index", "--add", "--remove", "-z", "--stdin"); err != nil {
		return err
	}
	_, err = m.git(ctx, "", "commit", "--quiet", "--no-verify", "--amend", "--no-edit", "--allow-empty")
	return err
}
