package guard

import (
	"context"
	"strings"
	"time"

	"dotclaude/internal/agent/guard/trace"
	"dotclaude/internal/sys/git"
)

// ownVerbs are the usual verbs of git. It ignores an alias of such a name, so they need no look-up.
const ownVerbs = " add am annotate apply archive bisect blame branch bundle cat-file check-attr check-ignore " +
	"check-ref-format checkout checkout-index cherry cherry-pick clean clone commit commit-tree config " +
	"count-objects describe diff diff-files diff-index diff-tree difftool fetch for-each-ref format-patch fsck gc " +
	"grep hash-object help init log ls-files ls-remote ls-tree merge merge-base merge-file merge-tree mv name-rev " +
	"notes patch-id pull push range-diff read-tree rebase reflog remote reset restore rev-list rev-parse revert rm " +
	"shortlog show show-branch show-ref sparse-checkout stash status submodule switch symbolic-ref tag " +
	"update-index update-ref var verify-commit version worktree write-tree "

// alias returns what the verb stands for, or "" if it is no alias.
func (g gitCall) alias() string {
	if g.verb == "" || strings.Contains(ownVerbs, " "+g.verb+" ") {
		return ""
	}
	key := "alias." + strings.ToLower(g.verb)
	if alias, ok := g.config[key]; ok {
		return alias
	}
	// In a folder that is not known, the user's own aliases still apply.
	dir := "/"
	if trace.Known(g.dir) {
		dir = existingPrefix(g.dir)
	}
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	alias, _ := git.In(dir).Run(ctx, "config", "--get", key) // it fails for a key that is not set
	return alias
}
