package checkout

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/phrase"
	"dotclaude/internal/text/printable"
)

// maxConflicts bounds the files that an event names, since a journal line is bounded.
const maxConflicts = 200

// buildAndTry builds the merge commit in the scratch checkout and runs the commands on it. It returns the commit.
func (m *Merge) buildAndTry(ctx context.Context) (string, error) {
	if err := m.openScratch(ctx); err != nil {
		return "", err
	}
	if !m.Contained {
		if err := m.commitMerge(ctx); err != nil || m.failed() || len(m.evidence.Detail.Conflicts) > 0 {
			return "", err
		}
	}
	if err := m.findSubmoduleCommits(ctx); err != nil {
		return "", err
	}
	if err := m.prepare(ctx); err != nil {
		return "", err
	}
	if err := m.generate(ctx); err != nil {
		return "", err
	}
	if m.failed() {
		return "", nil
	}
	result, err := m.sign(ctx)
	if err != nil {
		return "", err
	}
	// The user hears of what is in the way before the commands run, not only after.
	if err := m.checkResult(ctx, result); err != nil {
		return "", err
	}
	if err := m.run(ctx, verifyCommand, m.Package.Verify); err != nil {
		return "", err
	}
	if err := m.run(ctx, standingCommand, m.Package.Change.Verify); err != nil {
		return "", err
	}
	return result, m.confirm(ctx, result)
}

func (m *Merge) commitMerge(ctx context.Context) error {
	scratch := git.In(m.dir)
	// A conflict fails too. Whether git began the merge tells the two apart.
	_, mergeErr := m.git(ctx, "", "merge", "--quiet", "--no-ff", "--no-commit",
		"--no-squash", "--no-autostash", "--no-verify-signatures", m.candidate.tip)
	started, err := scratch.Commit(ctx, "MERGE_HEAD")
	if err == nil && mergeErr == nil && started == "" {
		err = errors.New("HEAD has that commit already")
	}
	if err != nil || started == "" {
		return fmt.Errorf("merge %s: %w", git.Short(m.candidate.tip), errors.Join(mergeErr, err))
	}
	changed, err := scratch.Changed(ctx, "--cached", "HEAD")
	if err != nil {
		return err
	}
	if err := m.keepSpec(ctx, changed); err != nil {
		return err
	}
	if err := m.scratch.FollowAttributes(ctx, changed); err != nil {
		return err
	}
	if err := m.rebuildShared(ctx); err != nil || m.failed() {
		return err
	}
	conflicts, err := scratch.Changed(ctx, "--cached", "--diff-filter=U")
	if err != nil {
		return err
	}
	if len(conflicts) > 0 {
		conflicts = slices.Compact(conflicts)
		m.evidence.Detail.Conflicts = conflicts[:min(len(conflicts), maxConflicts)]
		m.evidence.Note = "merge conflict in " + phrase.List(conflicts)
		return nil
	}
	_, err = m.git(ctx, m.message("Merge"),
		"commit", "--quiet", "--no-verify", "--allow-empty", "--cleanup=whitespace", "--file=-")
	return err
}

func (m *Merge) message(verb string) string {
	pkg := m.Package
	subject := verb + " " + pkg.Ref()
	if title := printable.Line(pkg.Title); title != "" {
		subject += ": " + title
	}
	return fmt.Sprintf("%s\n\nChange: %s\nPackage: %s\nRequirements: %s\n",
		subject, pkg.Change.ID, pkg.ID, strings.Join(pkg.Satisfies, ", "))
}

// keepSpec undoes what the branch did to the spec files that HEAD has, so that it cannot edit its own
// brief, and to those of the workflow's files that the main checkout is in the middle of changing.
func (m *Merge) keepSpec(ctx context.Context, changed []string) error {
	changed = slices.DeleteFunc(slices.Clone(changed), project.IsCode)
	if len(changed) == 0 {
		return nil
	}
	inHead, err := m.Home.Paths(ctx, "ls-tree", "-r", "--name-only", "-z", m.Head.Commit, "--", project.Dir)
	if err != nil {
		return err
	}
	local, err := m.localEdits(ctx)
	if err != nil {
		return err
	}
	var restored, removed []string
	for _, file := range changed {
		tracked := slices.Contains(inHead, file)
		beingEdited := local[file] && !m.inScope(file)
		switch {
		case tracked && (beingEdited || isGated(file)):
			restored = append(restored, file)
		case beingEdited:
			removed = append(removed, file)
		}
	}
	if err := m.gitOnFiles(ctx, restored, "checkout", "HEAD"); err != nil {
		return err
	}
	if err := m.gitOnFiles(ctx, removed, "rm", "--force"); err != nil {
		return err
	}
	if kept := slices.Concat(restored, removed); len(kept) > 0 {
		m.warn("the branch's edits to these files were left out, and the main checkout's version kept: %s",
			phrase.List(kept))
	}
	return nil
}

func (m *Merge) gitOnFiles(ctx context.Context, files []string, command ...string) error {
	if len(files) == 0 {
		return nil
	}
	args := append(command, "--quiet", "--pathspec-from-file=-", "--pathspec-file-nul")
	_, err := m.git(ctx, strings.Join(files, "\x00"), args...)
	return err
}

// stage makes the index have the files that a command wrote or removed as the scratch checkout has them.
func (m *Merge) stage(ctx context.Context, files []string) error {
	if len(files) == 0 {
		return nil
	}
	m.generated = append(m.generated, files...)
	_, err := m.git(ctx, strings.Join(files, "\x00")+"\x00", "update-index", "--add", "--remove", "-z", "--stdin")
	return err
}

// isGated reports whether a file is one whose text passes a gate, or that a gate goes by.
func isGated(file string) bool {
	const changes = project.ChangesDir
	file = strings.Replace(file, changes+"/archive/", changes+"/", 1)
	patterns := []string{
		project.SpecsDir + "/*.md", project.ProofsDir + "/*.yaml", changes + "/*/change.md",
		changes + "/*/packages/*.md", changes + "/*/requirements/*.md", changes + "/*/bases/*.md",
	}
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, file) // the patterns are valid
		return matches
	})
}

// generate runs that command, and adds its output to the merge commit. What prepare left untracked stays out.
// For work that HEAD has already there is no merge commit, so the output gets a commit of its own.
func (m *Merge) generate(ctx context.Context) error {
	if m.config.Generate == "" || m.failed() {
		return nil
	}
	before, err := git.In(m.dir).Status(ctx)
	if err != nil {
		return err
	}
	if err := m.run(ctx, generateCommand, m.config.Generate); err != nil || m.failed() {
		return err
	}
	after, err := git.In(m.dir).Status(ctx)
	if err != nil {
		return err
	}
	prepared := map[string]bool{}
	for _, path := range before.Untracked {
		prepared[path] = true
	}
	added := lists.Filter(after.Untracked, func(path string) bool { return !prepared[path] })
	output := slices.Concat(after.Edited, added)
	if len(output) == 0 {
		return nil
	}
	m.writers = append(m.writers, m.config.Generate)
	if len(before.Edited) > 0 && m.config.Prepare != "" {
		m.writers = append(m.writers, m.config.Prepare)
	}
	// What passed before has not seen these files.
	maps.DeleteFunc(m.passed, func(script, _ string) bool { return script != strings.TrimSpace(m.config.Generate) })
	if err := m.stage(ctx, output); err != nil {
		return err
	}
	if err := m.scratch.FollowAttributes(ctx, output); err != nil {
		return err
	}
	if m.Contained {
		return m.commitGenerated(ctx)
	}
	_, err = m.git(ctx, "", "commit", "--quiet", "--no-verify", "--amend", "--no-edit", "--allow-empty")
	return err
}

func (m *Merge) commitGenerated(ctx context.Context) error {
	staged, err := git.In(m.dir).Changed(ctx, "--cached", "HEAD")
	if err != nil || len(staged) == 0 {
		return err
	}
	_, err = m.git(ctx, m.message("Generate files for"), "commit", "--quiet", "--cleanup=whitespace", "--file=-")
	return err
}
