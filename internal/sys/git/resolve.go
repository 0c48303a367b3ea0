package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// Commit returns the commit that a revision names, or "" if it names none.
func (g Git) Commit(ctx context.Context, revision string) (string, error) {
	if commit, ok := g.resolved[revision]; ok || revision == "" {
		return commit, nil
	}
	commit, err := g.Run(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", revision+"^{commit}")
	if ExitCode(err) == 1 {
		return "", nil
	}
	return commit, err
}

// Resolving returns a Git whose Commit knows the revisions, as they are now, without asking again. They are full commit
// ids and names such as refs/heads/main. Looking them all up takes one process, and often none.
func (g Git) Resolving(ctx context.Context, revisions []string) (Git, error) {
	g.resolved = looseCommits(g.Dir, revisions)
	var rest []string
	var input strings.Builder
	for _, revision := range revisions {
		if _, known := g.resolved[revision]; !known && revision != "" && !strings.ContainsAny(revision, " \r\n") {
			rest = append(rest, revision)
			input.WriteString(revision + "^{commit}\n")
		}
	}
	if len(rest) == 0 {
		return g, nil
	}
	out, err := g.Output(ctx, input.String(), "cat-file", "--batch-check=%(objectname)")
	if err != nil {
		return g, err
	}
	for i, answer := range strings.Split(strings.TrimSuffix(out, "\n"), "\n") {
		// Any other answer repeats the name, with "missing" or "ambiguous".
		if !isCommitID(answer) {
			answer = ""
		}
		g.resolved[rest[i]] = answer
	}
	return g, nil
}

// looseCommits reads the branches among the revisions that git keeps in a file of their own, as it does after every
// commit. The commits of those and of HEAD are then known too.
func looseCommits(dir string, revisions []string) map[string]string {
	commits := map[string]string{}
	checkout, err := Locate(dir)
	if err != nil {
		return commits
	}
	if head, ok := checkout.looseHead(); ok {
		commits[head.Commit] = head.Commit
	}
	for _, revision := range revisions {
		if commit, ok := checkout.looseBranch(revision); ok {
			commits[revision] = commit
			commits[commit] = commit
		}
	}
	return commits
}

// looseHead reads HEAD without a process, which saves a claim its only one.
func (c Checkout) looseHead() (Head, bool) {
	ref := strings.TrimPrefix(readTrimmed(c.GitDir, "HEAD"), "ref: ")
	commit, ok := c.looseBranch(ref)
	return Head{Commit: commit, Branch: strings.TrimPrefix(ref, BranchPrefix)}, ok
}

// BranchPrefix makes the full name of a branch.
const BranchPrefix = "refs/heads/"

func (c Checkout) looseBranch(ref string) (commit string, ok bool) {
	if !strings.HasPrefix(ref, BranchPrefix) || strings.Contains(ref, "..") {
		return "", false
	}
	commit = readTrimmed(c.CommonDir, ref)
	return commit, isCommitID(commit)
}

func readTrimmed(dir, name string) string {
	data, _ := os.ReadFile(filepath.Join(dir, name)) // git is then asked
	return strings.TrimSpace(string(data))
}

func isCommitID(text string) bool {
	return len(text) >= 40 && strings.Trim(text, "0123456789abcdef") == ""
}
