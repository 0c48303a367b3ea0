package checkout

import (
	"context"
	"fmt"
	"strings"

	"dotclaude/internal/sys/git"
)

// sign returns the scratch checkout's commit. If that is new and the user signs their commits, it first replaces it
// with a signed one.
func (m *Merge) sign(ctx context.Context) (string, error) {
	unsigned, err := m.git(ctx, "", "rev-parse", "HEAD")
	if err != nil || unsigned == m.Head.Commit {
		return unsigned, err
	}
	wanted, err := m.Home.Run(ctx, "config", "--type=bool", "--default=false", "commit.gpgSign")
	if err != nil || wanted != "true" {
		return unsigned, err
	}
	object, err := m.git(ctx, "", "cat-file", "commit", unsigned)
	if err != nil {
		return "", err
	}
	header, message, _ := strings.Cut(object, "\n\n")
	args := []string{"commit-tree", "-S", unsigned + "^{tree}"}
	for line := range strings.Lines(header) {
		if parent, ok := strings.CutPrefix(line, "parent "); ok {
			args = append(args, "-p", strings.TrimSpace(parent))
		}
	}
	// Without the lock, git keeps the terminal: the signer can ask for a passphrase, and Ctrl-C ends it. Should it
	// outlive this process, all it does is add an object.
	signed, err := git.In(m.dir).Output(ctx, message+"\n", args...)
	if err != nil {
		return "", fmt.Errorf("%w: %w", errSigning, err)
	}
	signed = strings.TrimSpace(signed)
	_, err = m.git(ctx, "", "update-ref", "HEAD", signed)
	return signed, err
}
