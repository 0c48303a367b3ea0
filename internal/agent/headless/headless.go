// Package headless is what a host must offer for `dotclaude run` to start its agent with nobody watching,
// and the running of such an agent.
package headless

import (
	"context"
	"time"

	"dotclaude/internal/agent/usage"
	"dotclaude/internal/project"
	"dotclaude/internal/sys/shell"
)

// Role is what an agent is started for. Each is the name of one of the plugin's agents.
type Role string

// The roles.
const (
	Implementer Role = "implementer"
	Debugger    Role = "debugger"
	Reviewer    Role = "reviewer"
)

// The variables that every agent has, on any host. project.RoleVariable is one more.
const (
	// PackageVariable names its package, as <change>/<P>.
	PackageVariable = "DOTCLAUDE_PACKAGE"
	// RunVariable has the id of its run. It marks the processes that are ended with the agent.
	RunVariable = "DOTCLAUDE_RUN"
)

// Job is one agent's work.
type Job struct {
	Role Role
	// Package is <change>/<P>.
	Package string
	// Worktree is the linked worktree that it starts in. A reviewer's has no branch, and is thrown away afterwards.
	Worktree string
	// GitPaths are the folders outside Worktree that git writes for a commit there. None has a branch of the user's,
	// or their git config.
	GitPaths []string
	// Shelf is a folder that it may read. Its briefing may name a patch there.
	Shelf string
	// Commands are what it may run besides git: the project's checks, and `run.allow`.
	Commands []string
	// Folder is an empty folder for the host's own files, which is removed when the agent has ended.
	Folder string
	// Instructions say how to work in the role, and Briefing what to work on.
	Instructions, Briefing string
}

// Launch is how a host's agent is started, in the job's worktree.
type Launch struct {
	// Args are the program and its arguments, and Env is what its environment gains.
	Args, Env []string
	// Input is its standard input.
	Input string
	// Files are written into the job's folder first, by their paths in it. One that starts with #! can be run.
	Files map[string]string
	// Links are symlinks to make there, with their targets.
	Links map[string]string
	// OneStream gives the watcher the lines of the standard error too, in order with the others.
	OneStream bool
}

// Account says whose usage limits a host's agents count against.
type Account int

const (
	// OwnAccount is one that only this host's samples tell of. They are not stored.
	OwnAccount Account = iota
	// StoredAccount is the one that the store's samples are about, and that the plugin's agents use too.
	StoredAccount
	// UnknownAccount may be the stored one, so that a sample in the store counts for as long as it is fresh.
	UnknownAccount
)

// Traits is what a host can and cannot do.
type Traits struct {
	// Name is the one that --host takes.
	Name    string
	Account Account
	// ReportsCost says that a result has dollars.
	ReportsCost bool
	// MayLackPrices says that the dollars are zero for a model whose price the host does not know.
	MayLackPrices bool
	// DryRuns says that an agent can run `spec verify --dry-run`, which writes to the git folder.
	DryRuns bool
}

// Host is a program that runs an agent.
type Host interface {
	Traits() Traits
	// Check returns an error if no agent could work. The notices are for the user, such as that no guard is active.
	Check(ctx context.Context) (notices []string, err error)
	// Launch changes nothing, since a dry run calls it too. The job's folders may not exist then.
	Launch(job Job) (Launch, error)
	// Watch returns the reader of one agent's output. It calls sampled for each report of the account's usage.
	Watch(job Job, sampled func(usage.Sample)) Watcher
}

// Setting is what a host is made from.
type Setting struct {
	Project *project.Project
	Config  project.Config
	// Self is the path of this program, for hooks.
	Self string
}

// SelfScript returns a script that runs this very program. As `dotclaude` on an agent's PATH, it keeps the agent from
// finding another version, or none.
func (s Setting) SelfScript() string { return "#!/bin/sh\nexec " + shell.Quote(s.Self) + " \"$@\"\n" }

// Watcher reads what one agent prints.
type Watcher interface {
	// Line takes each line of the standard output, without its end. A very long one is left out.
	Line(line []byte)
	// Result is called once, when the program has ended, for whatever reason. stderr is the end of that stream.
	Result(exit int, stderr string) Result
}

// Quitter is a Watcher whose host would try for minutes what cannot work.
type Quitter interface {
	// GivesUp is asked after each line. If so, the agent is ended, the answer stays, and Result says why.
	GivesUp() bool
}

// End is how an agent's run ended.
type End string

// The ends. Only the first four are attempts.
const (
	// Finished says only that the host ended in the normal way. What the agent did is for git to say.
	Finished   End = "finished"
	OutOfTurns End = "out of turns"
	Crashed    End = "crashed"
	TimedOut   End = "timed out"
	// Limited is a usage limit or an overload. The same work is started again later.
	Limited End = "limited"
	// Unusable is what would stop every agent, such as a wrong key or a missing program.
	Unusable End = "unusable"
	// Interrupted is an agent that was ended from outside, as by Ctrl-C.
	Interrupted End = "interrupted"
)

// Result is what a host reported of a run. What it does not report is zero.
type Result struct {
	End End
	// Why is the host's word on an end other than Finished.
	Why string
	// RetryAt is when a limit resets, if that is known.
	RetryAt time.Time
	// Report is the agent's last message.
	Report string
	// Verdict is a reviewer's, as JSON in the form of VerdictSchema, or empty if it gave none.
	Verdict string
	// Denied has each tool call that the host refused, in a few words.
	Denied []string
	Model  string
	Turns  int64
	// Tokens counts all that were billed, cached ones too.
	Tokens  int64
	Dollars float64
}
