package guard

import (
	"path/filepath"
	"strings"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/textfile"
)

// inMainCheckout reports whether the folder is in the checkout that the user and all agents share.
func (c Caller) inMainCheckout(dir string) bool {
	target, err := git.Locate(existingPrefix(dir))
	if err != nil {
		return false
	}
	if c.isShared(target) {
		return true
	}
	// A submodule's files are among those of the checkout around it.
	return isSubmodule(target) && c.inMainCheckout(filepath.Dir(target.Root))
}

func isSubmodule(checkout git.Checkout) bool {
	return !checkout.Linked() && strings.Contains(checkout.GitDir, "/modules/") &&
		!textfile.IsDir(filepath.Join(checkout.Root, ".git"))
}

func (c Caller) isShared(target git.Checkout) bool {
	if session, ok := c.sessionCheckout(); ok {
		if textfile.SamePlace(session.Root, target.Root) {
			return true
		}
		if session.SameRepository(target) {
			return isPrimary(target)
		}
	}
	own, err := git.Locate(c.Dir)
	return err == nil && own.SameRepository(target) && isPrimary(target)
}

// sessionCheckout returns the checkout in which the session started, if that is known.
func (c Caller) sessionCheckout() (git.Checkout, bool) {
	if c.Session == "" {
		return git.Checkout{}, false
	}
	checkout, err := git.Locate(c.Session)
	return checkout, err == nil
}

// isPrimary is true of a repository's own working tree, and of the worktree of a bare one that has the store.
func isPrimary(checkout git.Checkout) bool {
	return !checkout.Linked() || textfile.Exists(filepath.Join(checkout.Root, ".dotclaude", "store.db"))
}
