package flow

import (
	"context"
	"fmt"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/shell"
	"dotclaude/internal/text/phrase"
	"dotclaude/store"
)

// trial runs a package's commands in one checkout, and keeps the evidence.
type trial struct {
	flow     *Flow
	pkg      store.Package
	config   project.Config
	dir      string
	evidence store.Evidence
}

func (f *Flow) config(change store.Change) (project.Config, []store.Refusal, error) {
	config, faults, err := project.ReadConfig(f.Project.Home(change))
	return config, refusalsAt("bad-file", faults, "mend the file, and run the command again"), err
}

// run runs one command, unless it is empty or an earlier one has failed. what names it in the note of a failure.
func (t *trial) run(ctx context.Context, what, command string) error {
	if command == "" || t.failed() {
		return nil
	}
	t.flow.Log.Debug().Str("dir", t.dir).Str("command", command).Msg(what)
	result, err := shell.Run(ctx, shell.Command{
		Script: command, Dir: t.dir, Timeout: t.config.VerifyTimeout, Env: []string{"DOTCLAUDE_MAIN=" + t.flow.Project.Home(t.pkg.Change)},
	})
	if err != nil {
		return fmt.Errorf("%s was stopped, and nothing was recorded: %w", what, err)
	}
	t.evidence.Detail.DurationMS += result.Duration.Milliseconds()
	if result.Exit != 0 || what == verifyStep {
		t.evidence.Run, t.evidence.Output.Text = &store.Run{Command: command, Exit: result.Exit}, result.Output
	}
	if result.TimedOut {
		t.evidence.Note = fmt.Sprintf("%s timed out after %s (verify_timeout in %s)", what, t.config.VerifyTimeout, project.ConfigFile)
	} else if result.Exit != 0 && what != verifyStep {
		t.evidence.Note = what + " failed"
	}
	return nil
}

const verifyStep = "the verify command"

func (t *trial) failed() bool { return t.evidence.Run != nil && t.evidence.Run.Exit != 0 }

// confirm turns a pass into a failure if the checkout is no longer the commit that the pass would stand for.
func (t *trial) confirm(ctx context.Context, commit string) error {
	if !t.evidence.Passed() {
		return nil
	}
	head, err := git.In(t.dir).Head(ctx)
	if err != nil {
		return err
	}
	status, err := git.In(t.dir).Status(ctx)
	edited := lists.Filter(status.Edited, func(path string) bool { return counts(t.pkg, path) })
	if head.Commit != commit {
		t.evidence.Run.Exit, t.evidence.Note = 1, fmt.Sprintf("it exited with 0, but HEAD moved to %s while it ran", git.Short(head.Commit))
	} else if len(edited) > 0 {
		t.evidence.Run.Exit, t.evidence.Note = 1, "it exited with 0, but tracked files changed while it ran: "+phrase.List(edited)
	}
	return err
}

// failure returns the refusal for a trial that failed, or nil.
func (t *trial) failure(where, fix string) error {
	run := t.evidence.Run
	if !t.failed() {
		return nil
	}
	message := fmt.Sprintf("`%s` failed with exit %d %s", run.Command, run.Exit, where)
	if t.evidence.Note != "" {
		message += ": " + t.evidence.Note
	}
	return refuse("verify-failed", message, fix)
}
