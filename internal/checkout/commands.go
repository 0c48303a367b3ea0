package checkout

import (
	"context"
	"fmt"
	"strings"

	"dotclaude/internal/project"
	"dotclaude/internal/spec/specfile"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/shell"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

// mendFile is the fix for a fault in a file of the work's home.
const mendFile = "mend the file, and run the command again"

// Config reads config.yaml in the work's home, and refuses each fault in it.
func (k Work) Config() (project.Config, []store.Refusal, error) {
	config, faults, err := project.ReadConfig(k.Home.Dir)
	return config, specfile.Refusals(store.CodeBadFile, faults, mendFile), err
}

// commands runs a package's commands in one checkout, and keeps the evidence.
type commands struct {
	Work
	config   project.Config
	dir      string
	evidence store.Evidence
	// env is added to the environment of the next command.
	env []string
	// edits are the work's.
	edits []store.Edit
	// passed has the output of each command that has passed, so that an equal one need not run.
	passed map[string]string
	// dirtied has the tracked files that the commands changed, if that is why they failed.
	dirtied []string
	// culprit names the command that failed, and log is the file with all that it printed.
	culprit, log string
	unlogged     bool
	warnings     []string
}

// Trial is how the commands of a verify or a merge ended.
type Trial struct {
	store.Evidence
	// Log is the file with the whole output of the command that failed, if one could be written.
	Log string
	// Warnings are about the tests that were named for requirements.
	Warnings []string
}

func (c *commands) trial() Trial {
	return Trial{Evidence: c.evidence, Log: c.log, Warnings: c.warnings}
}

// What notes call the package's own command, the change's, and `generate` of config.yaml.
const (
	verifyCommand   = "the verify command"
	standingCommand = "the change's verify command"
	generateCommand = "generate"
)

// run runs one command, unless it is empty or an earlier one has failed. what names it in the note of a failure.
func (c *commands) run(ctx context.Context, what, command string) error {
	if command == "" || c.failed() {
		return nil
	}
	result, err := c.runOnce(ctx, what, command)
	if err != nil {
		return fmt.Errorf("%s was stopped, and nothing was recorded: %w", what, err)
	}
	c.evidence.Detail.DurationMS += result.Duration.Milliseconds()
	if result.Exit != 0 || what == verifyCommand {
		c.evidence.Run = &store.Run{Command: command, Exit: result.Exit}
		c.evidence.Output.Text = result.Output
	}
	if result.Exit != 0 {
		c.culprit = what
	}
	if result.TimedOut {
		c.evidence.Note = fmt.Sprintf("%s timed out after %s (verify_timeout in %s)",
			what, c.config.VerifyTimeout, project.ConfigFile)
	} else if result.Exit != 0 && what != verifyCommand {
		c.evidence.Note = what + " failed"
	}
	if result.Exit != 0 {
		c.noteSandbox(result.Output)
	}
	return nil
}

// runOnce runs a command, unless an equal one has passed.
func (c *commands) runOnce(ctx context.Context, what, script string) (shell.Result, error) {
	key := strings.TrimSpace(script)
	if output, passed := c.passed[key]; passed {
		return shell.Result{Output: output}, nil
	}
	c.w.Log.Debug().Str("dir", c.dir).Str("command", script).Msg(what)
	result, err := c.runLogged(ctx, shell.Command{
		Script: script, Dir: c.dir, Timeout: c.config.VerifyTimeout,
		Env: append([]string{"DOTCLAUDE_MAIN=" + c.Home.Dir, callersEnv(c.w.Project, c.Package)}, c.env...),
	})
	if err == nil && result.Exit == 0 {
		if c.passed == nil {
			c.passed = map[string]string{}
		}
		c.passed[key] = result.Output
	}
	return result, err
}

func (c *commands) failed() bool { return c.evidence.Run != nil && c.evidence.Run.Exit != 0 }

// confirm turns a pass into a failure if the checkout is no longer the commit that the pass would stand for.
func (c *commands) confirm(ctx context.Context, commit string) error {
	if !c.evidence.Passed() {
		return nil
	}
	head, err := git.In(c.dir).Head(ctx)
	if err != nil {
		return err
	}
	status, err := git.In(c.dir).Status(ctx)
	if err != nil {
		return err
	}
	edited := lists.Filter(status.Edited, c.inScope)
	switch {
	case head.Commit != commit:
		c.evidence.Note = fmt.Sprintf("it exited with 0, but HEAD moved to %s while it ran", git.Short(head.Commit))
	case len(edited) > 0:
		c.dirtied = edited
		c.evidence.Note = "it exited with 0, but tracked files changed while it ran: " + phrase.List(edited)
	default:
		return nil
	}
	c.evidence.Run.Exit = 1
	return nil
}
