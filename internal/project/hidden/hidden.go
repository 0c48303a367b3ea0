// Package hidden finds the records that git hides: from the disk by a sparse checkout, or from commits by an
// ignore rule.
package hidden

import (
	"context"
	"errors"
	"fmt"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/shell"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

// The codes for records that git does not show as they are.
const (
	// CodeSparseCheckout: a sparse checkout keeps tracked records off the disk.
	CodeSparseCheckout store.Code = "sparse-checkout"
	// CodeIgnored: an ignore rule keeps records out of git.
	CodeIgnored store.Code = "ignored"
)

// LeftOut returns the reason not to trust a checkout's files, if it is sparse and lacks some records. What is written
// there would replace a record unseen. In the usual case this starts no process.
func LeftOut(ctx context.Context, root string) ([]store.Refusal, error) {
	checkout, err := git.Locate(root)
	if errors.Is(err, git.ErrNoRepository) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	absent, err := checkout.LeftOut(ctx, project.Dir)
	if err != nil || len(absent) == 0 {
		return nil, err
	}
	message := fmt.Sprintf("the sparse checkout leaves out %s of %s/, such as %s",
		phrase.Count(len(absent), "file"), project.Dir, absent[len(absent)-1])
	fix := fmt.Sprintf("git -C %s sparse-checkout add %s", shell.Quote(root), project.Dir)
	cone, err := git.In(root).Run(ctx, "config", "--type=bool", "--default=false", "core.sparseCheckoutCone")
	if cone != "true" {
		// Only this pattern overrides an earlier one for single files, such as !*.md.
		fix = fmt.Sprintf("git -C %s sparse-checkout add '/%s/**'", shell.Quote(root), project.Dir)
	}
	return []store.Refusal{CodeSparseCheckout.Refusal(message, fix)}, err
}

// CheckWhole refuses a checkout for the reason of LeftOut.
func CheckWhole(ctx context.Context, root string) error {
	reasons, err := LeftOut(ctx, root)
	if err != nil {
		return err
	}
	return store.Refuse(reasons...)
}

// Ignored returns a warning if ignore rules keep some of a checkout's records out of git.
func Ignored(ctx context.Context, root string) ([]store.Refusal, error) {
	repository := git.In(root)
	files, err := repository.Ignored(ctx, project.Dir)
	files = lists.Filter(files, project.IsRecord)
	if err != nil || len(files) == 0 {
		return nil, err
	}
	rules, err := repository.IgnoreRules(ctx, files)
	message := fmt.Sprintf("git ignores %s because of %s: `git add` skips them, and `git clean -x` deletes them",
		phrase.List(files), phrase.List(rules))
	return []store.Refusal{CodeIgnored.Refusal(message, cmdline.Commit)}, err
}
