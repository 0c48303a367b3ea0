package git

import (
	"context"
	"path/filepath"
	"strings"

	"dotclaude/internal/sys/textfile"
)

// Operation returns the git command that the checkout is in the middle of, such as "rebase", or "".
func (c Checkout) Operation(ctx context.Context) (string, error) {
	marks := []struct{ file, command string }{
		{"rebase-apply/applying", "am"},
		{"rebase-apply", "rebase"},
		{"rebase-merge", "rebase"},
		{"MERGE_HEAD", "merge"},
		{"CHERRY_PICK_HEAD", "cherry-pick"},
		{"REVERT_HEAD", "revert"},
		{"BISECT_LOG", "bisect"},
	}
	for _, mark := range marks {
		if textfile.Exists(filepath.Join(c.GitDir, mark.file)) {
			return mark.command, nil
		}
	}
	if !textfile.Exists(filepath.Join(c.CommonDir, "reftable")) {
		return "", nil
	}
	return c.operationInReftable(ctx)
}

// operationInReftable asks git for the two marks that are refs, and so are no files in a reftable repository.
func (c Checkout) operationInReftable(ctx context.Context) (string, error) {
	// git answers a ref that exists with the rest of its line, and another with "<ref> missing".
	const marks = "CHERRY_PICK_HEAD cherry-pick\nREVERT_HEAD revert\n"
	answers, err := In(c.Root).Output(ctx, marks, "cat-file", "--batch-check=%(rest)")
	if err != nil {
		return "", err
	}
	for answer := range strings.Lines(answers) {
		if !strings.HasSuffix(answer, " missing\n") {
			return strings.TrimSpace(answer), nil
		}
	}
	return "", nil
}
