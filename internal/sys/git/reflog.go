package git

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"dotclaude/internal/sys/textfile"
)

// HeadMove is one entry of a checkout's reflog.
type HeadMove struct {
	// To is the commit at which HEAD stood afterwards, and Time the second at which it got there.
	To, Time string
	// Subject is such as "commit: Add the form" or "pull: Fast-forward".
	Subject string
}

// HeadMoves returns the reflog of the checkout's HEAD, oldest first.
func (g Git) HeadMoves(ctx context.Context) ([]HeadMove, error) {
	checkout, err := g.Checkout()
	if err != nil {
		return nil, err
	}
	if textfile.Exists(filepath.Join(checkout.CommonDir, "reftable")) {
		return g.askHeadMoves(ctx)
	}
	// Each claim reads it, so this spares a process.
	text, err := textfile.ReadFile(filepath.Join(checkout.GitDir, "logs", "HEAD"))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var moves []HeadMove
	for line := range strings.Lines(string(text)) {
		// <old> <new> <name> <email> <time> <zone> TAB <subject>
		stamp, subject, _ := strings.Cut(strings.TrimSuffix(line, "\n"), "\t")
		if words := strings.Fields(stamp); len(words) >= 4 && isFullID(words[1]) {
			moves = append(moves, HeadMove{To: words[1], Time: words[len(words)-2], Subject: subject})
		}
	}
	return moves, err
}

func (g Git) askHeadMoves(ctx context.Context) ([]HeadMove, error) {
	lines, err := g.Lines(ctx,
		"log", "--walk-reflogs", "--no-show-signature", "--date=unix", "--format=%H %gd %gs", "HEAD", "--")
	var moves []HeadMove
	for _, line := range slices.Backward(lines) {
		words := strings.SplitN(line, " ", 3)
		moves = append(moves, HeadMove{To: words[0], Time: strings.Trim(words[1], "HEAD@{}"), Subject: words[2]})
	}
	return moves, err
}
