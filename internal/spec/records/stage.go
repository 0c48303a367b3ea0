package records

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/phrase"
)

// mayCommit reports whether a path may be in the commit. One that ends in a slash is a repository of its own.
func mayCommit(file string) bool {
	return !project.IsCode(file) && !strings.HasSuffix(file, "/") && !project.IsLocal(file)
}

// stageRecords makes the side index HEAD, with .dotclaude/ as it is on the disk.
func (c *commit) stageRecords(ctx context.Context) error {
	visible, err := c.user.Paths(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard", "--", project.Dir)
	if err != nil {
		return err
	}
	if err := c.resetSide(ctx); err != nil {
		return err
	}
	// The user may have staged the removal of some of these.
	committed, err := c.side.Paths(ctx, "ls-files", "-z", "--", project.Dir)
	if err != nil {
		return err
	}
	ignored, err := c.ignoredRecords(ctx)
	if err != nil {
		return err
	}
	untracked, err := c.untracked(ctx, committed)
	if err != nil {
		return err
	}
	unwatched, err := c.user.UnwatchedEdits(ctx, project.Dir)
	if err != nil {
		return err
	}
	if len(unwatched) > 0 {
		c.warn("left out your edits of %s, marked assume-unchanged or skip-worktree", phrase.List(unwatched))
	}
	files := slices.Concat(visible, committed, ignored)
	slices.Sort(files)
	files = lists.Filter(slices.Compact(files), func(file string) bool { return mayCommit(file) && !untracked[file] })
	if err := c.side.StageFiles(ctx, files); err != nil || len(untracked) == 0 {
		return err
	}
	removed := strings.Join(slices.Collect(maps.Keys(untracked)), "\x00") + "\x00"
	_, err = c.side.Output(ctx, removed, "update-index", "--force-remove", "-z", "--stdin")
	return err
}

// untracked returns the committed files that the user took out of the index, and that dotclaude has no need of.
// What is on the disk under such a name may be private by now.
func (c *commit) untracked(ctx context.Context, committed []string) (map[string]bool, error) {
	indexed, err := c.user.Paths(ctx, "ls-files", "-z", "--", project.Dir)
	untracked := map[string]bool{}
	for _, file := range committed {
		if mayCommit(file) && !project.IsRecord(file) && !project.IsFormatterSetting(file) {
			untracked[file] = true
		}
	}
	for _, file := range indexed {
		delete(untracked, file)
	}
	return untracked, err
}

func (c *commit) resetSide(ctx context.Context) error {
	_, err := c.side.Run(ctx, "read-tree", "--reset", "-i", "--no-recurse-submodules", c.base)
	return err
}

// ignoredRecords returns the records and the formatters' settings that an ignore rule hides. It names the other hidden
// files that someone may miss.
func (c *commit) ignoredRecords(ctx context.Context) ([]string, error) {
	ignored, err := c.user.Ignored(ctx, project.Dir)
	if err != nil {
		return nil, err
	}
	others := lists.Filter(ignored, func(file string) bool {
		isLitter := strings.HasPrefix(path.Base(file), ".") || strings.HasSuffix(file, "~")
		return mayCommit(file) && !project.IsRecord(file) && !isLitter
	})
	if len(others) > 0 {
		c.warn("left out %s, which git ignores; `git add -f` takes such a file in", phrase.List(others))
	}
	records := lists.Filter(ignored, project.IsRecord)
	settings := lists.Filter(ignored, project.IsFormatterSetting)
	if len(records) == 0 {
		return settings, nil
	}
	rules, err := c.user.IgnoreRules(ctx, records)
	c.warn("took in %s, which git ignored because of %s", phrase.Count(len(records), "record"), phrase.List(rules))
	return append(records, settings...), err
}

// staged returns the tree of the side index, and how it differs from HEAD's.
func (c *commit) staged(ctx context.Context) (tree string, changes []git.TreeChange, err error) {
	tree, err = c.side.Run(ctx, "write-tree")
	if err != nil {
		return "", nil, err
	}
	changes, err = c.side.TreeChanges(ctx, c.base, tree)
	return tree, changes, err
}

// onlyRecords is staged, once the other files that a hook added are out again.
func (c *commit) onlyRecords(ctx context.Context) (tree string, changes []git.TreeChange, err error) {
	tree, changes, err = c.staged(ctx)
	if err != nil {
		return "", nil, err
	}
	var kept []git.TreeChange
	var swept []string
	for _, change := range changes {
		if mayCommit(change.Path) {
			kept = append(kept, change)
		} else {
			swept = append(swept, change.Path)
		}
	}
	if len(swept) == 0 {
		return tree, changes, nil
	}
	c.warn("the pre-commit hook staged %s, which the commit leaves out", phrase.List(swept))
	if err := c.resetSide(ctx); err != nil {
		return "", nil, err
	}
	if err := c.side.StageChanges(ctx, kept); err != nil {
		return "", nil, err
	}
	return c.staged(ctx)
}
