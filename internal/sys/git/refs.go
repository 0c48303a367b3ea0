package git

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"dotclaude/internal/sys/textfile"
)

// BranchPrefix makes the full name of a branch.
const BranchPrefix = "refs/heads/"

// Commit returns the commit that a revision names, or "" if it names none.
func (g Git) Commit(ctx context.Context, revision string) (string, error) {
	if revision == "" {
		return "", nil
	}
	if checkout, err := g.Checkout(); err == nil {
		if commit, known := checkout.readBranch(revision); known {
			return commit, nil
		}
	}
	commit, err := g.Run(ctx, "rev-parse", "--quiet", "--verify", "--end-of-options", revision+"^{commit}")
	if ExitCode(err) == 1 {
		return "", nil
	}
	return commit, err
}

// A git process costs a fifth of the time of `status` or of a claim, so the plain cases are read from git's files.

// readHead reads a HEAD that is on a branch with a commit.
func (c Checkout) readHead() (head Head, known bool) {
	ref := strings.TrimPrefix(readTrimmed(filepath.Join(c.GitDir, "HEAD")), "ref: ")
	commit, _ := c.readBranch(ref)
	return Head{Commit: commit, Branch: strings.TrimPrefix(ref, BranchPrefix)}, commit != ""
}

// readBranch reads the commit of a branch by its full name, which is "" if there is no such branch.
func (c Checkout) readBranch(ref string) (commit string, known bool) {
	if !strings.HasPrefix(ref, BranchPrefix) || strings.ContainsAny(ref, "~^:@ \n") || strings.Contains(ref, "..") {
		return "", false
	}
	loose, err := textfile.ReadFile(filepath.Join(c.CommonDir, ref))
	if !errors.Is(err, fs.ErrNotExist) {
		// In a reftable repository refs/heads is a file, so that ends here too.
		commit = strings.TrimSpace(string(loose))
		if !isFullID(commit) {
			return "", false
		}
		return commit, true
	}
	_, err = os.Stat(filepath.Join(c.CommonDir, "packed-refs"))
	return "", errors.Is(err, fs.ErrNotExist)
}

func readTrimmed(path string) string {
	data, _ := textfile.ReadFile(path) // git is then asked
	return strings.TrimSpace(string(data))
}

// isFullID reports whether text is a whole SHA-1 or SHA-256 object id.
func isFullID(text string) bool {
	return (len(text) == 40 || len(text) == 64) && strings.Trim(text, "0123456789abcdef") == ""
}
