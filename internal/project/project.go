// Package project finds a project's .dotclaude folder and opens its store. It starts no process.
package project

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lock"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/actor"
	"dotclaude/store"
)

// Paths, relative to a checkout.
const (
	Dir        = ".dotclaude"
	ConfigFile = Dir + "/config.yaml"
	StoreFile  = Dir + "/store.db"
	SpecDir    = Dir + "/spec"
	ChangesDir = SpecDir + "/changes"
	SpecsDir   = SpecDir + "/specs"
	ProofsDir  = SpecDir + "/proofs"
	JournalDir = SpecDir + "/journal"

	SkillArchiveDir = Dir + "/skill-archive"
)

// Project is one repository, seen from one of its checkouts.
type Project struct {
	// Here is the checkout that the command runs in.
	Here git.Checkout
	// Main is the root of the main checkout, which contains the store.
	Main string
	// Unattended says that moves are made by `dotclaude run`, and not by the user who started it.
	Unattended bool
	// Client names the host whose agent makes the moves through the MCP server. It is empty for any other caller.
	Client string
	// ForAgent says that the caller is known to be an agent of some host. It does not change the Actor.
	ForAgent bool
	// Offline is the flag --offline.
	Offline bool

	Getenv func(string) string
	Now    func() time.Time
}

// Find returns the project that dir lies in. Outside a repository, the error is git.ErrNoRepository.
func Find(dir string, getenv func(string) string, now func() time.Time) (*Project, error) {
	here, err := git.Locate(dir)
	if err != nil {
		return nil, err
	}
	p := &Project{Here: here, Main: here.Primary(), Getenv: getenv, Now: now}
	if p.Main == "" {
		p.Main = cmp.Or(p.chosenMain(), here.Root)
	}
	return p, nil
}

// mainPointer names the file that says which checkout is the main one, for a repository whose git
// folder does not show it, such as a bare one.
func (p *Project) mainPointer() string { return p.Private("main") }

func (p *Project) chosenMain() string {
	data, _ := os.ReadFile(p.mainPointer()) // nobody has chosen yet
	if len(data) == 0 {
		return ""
	}
	checkout, err := git.Locate(filepath.Join(p.Here.CommonDir, strings.TrimSuffix(string(data), "\n")))
	if err != nil || !checkout.SameRepository(p.Here) {
		return ""
	}
	return checkout.Root
}

// Path joins a relative path, such as SpecDir, to the main checkout.
func (p *Project) Path(relative string) string { return filepath.Join(p.Main, relative) }

// Private returns a path in our folder inside the git common directory, which `git clean` leaves alone.
func (p *Project) Private(name string) string {
	return filepath.Join(p.Here.CommonDir, "dotclaude", name)
}

// Backups returns the folder of the store's backups.
func (p *Project) Backups() string { return p.Private("backups") }

// AgentLogs returns the folder with what the agents of runners have printed.
func (p *Project) AgentLogs() string { return p.Private("agent-logs") }

// GitCache returns the folder in which steps keep what git said of commits. It may be deleted at any time.
func (p *Project) GitCache() string { return p.Private("git-cache") }

// JournalNote returns the file in which writers note that the store knows every journal. It is void once the store
// is replaced.
func (p *Project) JournalNote() string { return p.Private("journals-known") }

// ImportNote returns the file whose time says when the last sync or build began. It is void once the store is replaced.
func (p *Project) ImportNote() string { return p.Private("journals-imported") }

// SyncNote returns the file in which a sync notes what it need not read again. It may be deleted at any time.
func (p *Project) SyncNote() string { return p.Private("sync-settled") }

// CheckNote returns the file with what `spec check` found last. It may be deleted at any time.
func (p *Project) CheckNote() string { return p.Private("last-check") }

// Lock waits for the repository's lock of that name. waiting, if not nil, is called when it has to wait.
func (p *Project) Lock(ctx context.Context, name string, waiting func()) (lock.Lock, error) {
	return lock.Acquire(ctx, p.Private(name+".lock"), waiting)
}

// Home returns the checkout that holds the change's files: the worktree of `specify --here` while
// that is one of this repository, else the main checkout. A copy's store still names the original's worktree.
func (p *Project) Home(change store.Change) string {
	return cmp.Or(p.CheckoutRoot(change.Home), p.Main)
}

// Present reports whether the change's folder is in its home. On another branch it may not be.
func (p *Project) Present(change store.Change) bool {
	return textfile.Exists(filepath.Join(p.Home(change), ChangesDir, change.Folder))
}

// Actor names who runs this process: DOTCLAUDE_ACTOR, else the user, marked when a program acts for them.
// A client of the MCP server is marked under either name.
func (p *Project) Actor() string {
	chosen := p.Getenv("DOTCLAUDE_ACTOR")
	user := cmp.Or(p.Getenv("GIT_AUTHOR_NAME"), p.Getenv("USER"), p.Getenv("LOGNAME"), "user")
	if p.Client != "" {
		return actor.ClientFor(p.Client, cmp.Or(actor.Person(chosen), user))
	}
	if chosen != "" {
		return chosen
	}
	if p.Unattended {
		return actor.RunnerFor(user)
	}
	if p.Getenv(ClaudeVariable) != "" {
		return actor.AgentFor(user)
	}
	return user
}

// ClaudeVariable is set in the shell of Claude Code's agents.
const ClaudeVariable = "CLAUDECODE"

// RunByAgent reports whether an agent or a runner makes the moves, whatever DOTCLAUDE_ACTOR calls it.
func (p *Project) RunByAgent() bool {
	return p.Unattended || p.ForAgent || p.Client != "" || p.Getenv(ClaudeVariable) != ""
}
