package assign

import (
	"context"
	"errors"
	"strings"

	"dotclaude/internal/checkout"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/spec/workspace"
	"dotclaude/store"
)

// proseLimit is how many bytes of one of the change's files an agent is given.
const proseLimit = 32 << 10

// Change is what an agent is told of its package's change. Its worktree may lack the change's files.
type Change struct {
	// Reason and Design are the prose of change.md and design.md.
	Reason, Design string
	// Check is the standing check.
	Check string
	// Shared has the paths that any package may change.
	Shared []string
	// Proof says that the project's tests will judge the work.
	Proof bool
}

func readChange(ctx context.Context, w *workspace.Workspace, work checkout.Work) (Change, error) {
	stored := work.Package.Change
	config, _, err := work.Config() // a verify reports what is wrong with the file
	if err != nil {
		return Change{}, err
	}
	change := Change{
		Check: stored.Verify, Shared: config.Shared.Paths(), Proof: config.Proof.Tests != "" || work.HeldToProof(),
	}
	spec, err := w.Store.Spec(ctx, stored)
	if err != nil {
		return Change{}, err
	}
	change.Reason, err = proseOf(ctx, w, spec.Digests["change.md"])
	if err != nil {
		return Change{}, err
	}
	change.Design, err = proseOf(ctx, w, spec.Digests["design.md"])
	return change, err
}

// proseOf returns the prose of a file as it passed the gate. It is empty if this clone never had that text.
func proseOf(ctx context.Context, w *workspace.Workspace, digest string) (string, error) {
	text, err := w.Store.Text(ctx, digest)
	if errors.Is(err, store.ErrNotFound) {
		return "", nil
	}
	prose := specfile.WithoutHints(specfile.ProseOf(text))
	if len(prose) > proseLimit {
		prose = strings.ToValidUTF8(prose[:proseLimit], "") + "\n\n(The rest is too long to be given here.)"
	}
	return prose, err
}
