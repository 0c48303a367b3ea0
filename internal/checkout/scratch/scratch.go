// Package scratch keeps the scratch checkout: a private repository in the temporary folder, which borrows the objects
// of the user's. Commands that run in it have a git folder and a config of their own, so they cannot change the user's.
//
// Only the files, the index and the stamp of prepare last from one use to the next. The rest of the git folder is
// written anew each time, so neither what a command did to it nor a `git gc` in the user's repository matters.
package scratch

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/git"
)

// What lies beside the checkout, out of the way of the commands that run in it.
const (
	// recipeFile has a digest of all that decides how files are checked out. Without it, the checkout is not whole.
	recipeFile = "recipe"
	// indexFile is the index that the files were last written from. A command may tell git's own to overlook files.
	indexFile = "index"
	// probedFile is the config in which `git init` noted what the file system can do.
	probedFile = "probed"
)

// Checkout is the scratch checkout of one repository. It may be used while the merge lock is held.
type Checkout struct {
	// Dir is the top of its working tree.
	Dir string
	// Git runs git there.
	Git git.Git

	// root is the private folder that has Dir in it.
	root string
	home git.Git
	// source is where home's git folders are.
	source git.Checkout
}

// Open finds the repository's scratch checkout, which has no defined content until Reset. home is the checkout whose
// commits and settings it takes, and home.Lock is the merge lock.
func Open(p *project.Project, home git.Git) (*Checkout, error) {
	source, err := git.Locate(home.Dir)
	if err != nil {
		return nil, err
	}
	root, err := claimRoot(p, source.Root)
	if err != nil {
		return nil, err
	}
	dir := filepath.Join(root, "checkout")
	return &Checkout{Dir: dir, Git: git.Git{Dir: dir, Lock: home.Lock}, root: root, home: home, source: source}, nil
}

// Reset puts the checkout on a commit of home's repository, given by its full id, with a detached HEAD. It removes all
// untracked files but the paths in keep. A checkout that is missing, half made or damaged is made anew.
func (c *Checkout) Reset(ctx context.Context, commit string, keep []string) error {
	from, err := c.readSource(ctx)
	if err != nil {
		return err
	}
	recipe := fmt.Sprintf("%x\n", sha256.Sum256(fmt.Appendf(nil, "%q %q", from.conversions(), keep)))
	if c.isWhole(recipe) && c.checkOut(ctx, from, commit, keep) == nil {
		return nil
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	if err := c.create(ctx, from, commit, keep); err != nil {
		// Half a checkout is of no use, and may be what fills the disk.
		return errors.Join(git.MarkFullDisk(err, c.root), c.discard())
	}
	return os.WriteFile(c.beside(recipeFile), []byte(recipe), 0o600)
}

// Export copies a commit that was made in the scratch checkout into home's repository. parents are those of its
// ancestors that came from there.
func (c *Checkout) Export(ctx context.Context, commit string, parents ...string) error {
	revisions := commit + "\n"
	for _, parent := range parents {
		revisions += "^" + parent + "\n"
	}
	pack, err := c.Git.Output(ctx, revisions, "pack-objects", "--quiet", "--revs", "--local", "--window=0", "--stdout")
	if err != nil {
		return err
	}
	_, err = c.home.Output(ctx, pack, "unpack-objects", "-q")
	return err
}

func (c *Checkout) beside(name string) string { return filepath.Join(c.root, name) }

func (c *Checkout) inGitDir(name string) string { return filepath.Join(c.Dir, ".git", name) }

func (c *Checkout) isWhole(recipe string) bool {
	made, _ := os.ReadFile(c.beside(recipeFile)) // without it, the checkout is made anew
	_, err := os.Stat(c.beside(probedFile))
	return err == nil && string(made) == recipe && isFolder(c.Dir) && isFolder(c.inGitDir(""))
}

func (c *Checkout) create(ctx context.Context, from source, commit string, keep []string) error {
	if err := c.discard(); err != nil {
		return err
	}
	if err := os.Mkdir(c.Dir, 0o777); err != nil {
		return err
	}
	if _, err := c.Git.Run(ctx, "init", "--quiet", "--template="); err != nil {
		return err
	}
	if err := os.Rename(c.inGitDir("config"), c.beside(probedFile)); err != nil {
		return err
	}
	return c.checkOut(ctx, from, commit, keep)
}

// discard empties the private folder. The recipe goes first, so that a kill leaves nothing that passes for whole.
func (c *Checkout) discard() error {
	if err := os.RemoveAll(c.beside(recipeFile)); err != nil {
		return err
	}
	return removeAllBut(c.root)
}

func (c *Checkout) checkOut(ctx context.Context, from source, commit string, keep []string) error {
	if err := c.writeGitDir(from, commit); err != nil {
		return err
	}
	// git replaces an index and never edits it, so a link is as good as a copy. Without one, git writes every file.
	var changed []string
	if os.Link(c.beside(indexFile), c.inGitDir("index")) == nil {
		var err error
		// This looks at no file, and skips the folders that are the same.
		changed, err = c.Git.Paths(ctx, Undisturbed("diff-index", "--cached", "--name-only", "-z", commit, "--")...)
		if err != nil {
			return err
		}
	}
	if _, err := c.Git.Run(ctx, Undisturbed("read-tree", "--reset", "-u", commit)...); err != nil {
		return err
	}
	if err := c.FollowAttributes(ctx, changed); err != nil {
		return err
	}
	if err := c.saveIndex(); err != nil {
		return err
	}
	return c.clean(ctx, keep)
}

// FollowAttributes writes all files anew from the index if a .gitattributes is among the changed paths. git itself
// leaves a file as the earlier attributes made it.
func (c *Checkout) FollowAttributes(ctx context.Context, changed []string) error {
	if !slices.ContainsFunc(changed, func(path string) bool { return filepath.Base(path) == ".gitattributes" }) {
		return nil
	}
	entries, err := c.Git.Output(ctx, "", Undisturbed("ls-files", "--stage", "-z")...)
	if err != nil {
		return err
	}
	// Entries that are put in again have no times, so git takes no file for up to date. Conflicts stay.
	if _, err := c.Git.Output(ctx, entries, Undisturbed("update-index", "-z", "--index-info")...); err != nil {
		return err
	}
	if _, err := c.Git.Run(ctx, Undisturbed("checkout-index", "--all", "--force", "--index")...); err != nil {
		return err
	}
	return c.saveIndex()
}

func (c *Checkout) saveIndex() error {
	if err := os.RemoveAll(c.beside(indexFile)); err != nil {
		return err
	}
	_ = os.Link(c.inGitDir("index"), c.beside(indexFile))
	return nil
}
