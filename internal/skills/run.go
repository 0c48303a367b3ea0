package skills

import (
	"context"
	"fmt"
	"io"
	"time"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/shell"
	"dotclaude/internal/text/input"
	"dotclaude/store"
)

// DefaultTimeout ends a verification well before Claude Code's shell tool would end dotclaude.
const DefaultTimeout = time.Minute

// RunOptions say how to run a verification.
type RunOptions struct {
	// Timeout must be above zero. Nil means DefaultTimeout, or the project's verify_timeout if that is shorter.
	Timeout *time.Duration
	// Announce, if set, is told the command before it runs.
	Announce func(command string)
	// Output, if set, gets what the command prints.
	Output io.Writer
}

// check returns an *input.Error if the options make no sense.
func (o RunOptions) check() error {
	if o.Timeout != nil && *o.Timeout <= 0 {
		return input.Errorf("--timeout must be above zero")
	}
	return nil
}

// RunResult is how one run of a verification ended.
type RunResult struct {
	Command  string `json:"command"`
	Exit     int    `json:"exit_code"`
	TimedOut bool   `json:"timed_out"`
	Output   string `json:"output"`

	timeout time.Duration
}

// Passed reports whether the command succeeded.
func (r RunResult) Passed() bool { return r.Exit == 0 }

// refusal returns nil for a run that passed. The consequence completes the message.
func (r RunResult) refusal(consequence string) error {
	switch {
	case r.TimedOut:
		return store.CodeVerifyFailed.Refuse(
			fmt.Sprintf("`%s` timed out after %s; %s", r.Command, r.timeout, consequence),
			"give the skill a verification that ends by itself, or allow more time with --timeout")
	case !r.Passed():
		return store.CodeVerifyFailed.Refuse(
			fmt.Sprintf("`%s` exited with status %d; %s", r.Command, r.Exit, consequence),
			"mend the skill or its verification, which runs in the project's root and cannot read stdin")
	}
	return nil
}

// Verified is a skill after a run of its verification.
type Verified struct {
	Entry
	// Run is nil after the edit of a skill that has no verification.
	Run *RunResult `json:"verification,omitempty"`
}

// Verify runs a skill's verification, and records the result. A failure is recorded and then refused.
func (l *Library) Verify(ctx context.Context, ref string, options RunOptions) (Verified, error) {
	if err := options.check(); err != nil {
		return Verified{}, err
	}
	skill, err := Find(l.Places, ref)
	if err != nil {
		return Verified{}, err
	}
	check, missing := findVerification(skill.File(), skill.Text)
	if missing != nil {
		return Verified{}, store.Refuse(noVerification(missing))
	}
	if l.project == nil {
		return Verified{}, l.noProject
	}
	result, err := l.run(ctx, check, skill, options)
	if err != nil {
		return Verified{}, err
	}
	outcome := store.SkillFailure
	if result.Passed() {
		outcome = store.SkillSuccess
	}
	entry, err := l.apply(ctx, skill, outcome)
	if err != nil {
		err = fmt.Errorf("the verification exited with status %d, which is not recorded: %w", result.Exit, err)
		return Verified{}, err
	}
	return Verified{Entry: entry, Run: &result}, result.refusal("a failure is recorded")
}

// run runs a skill's verification from the project's root. This is the only place that runs a skill's command.
func (l *Library) run(ctx context.Context, check verification, skill Skill, options RunOptions) (RunResult, error) {
	if options.Announce != nil {
		options.Announce(check.command)
	}
	interpreter := "sh"
	if check.bash {
		interpreter = "bash"
	}
	timeout := l.timeout(options)
	result, err := shell.Run(ctx, shell.Command{
		// Stdin is open for writing only, as under nohup: a command such as a bare `cat` would pass on empty input.
		Script: "exec " + interpreter + ` -c "$DOTCLAUDE_VERIFICATION" 0>/dev/null`,
		Env: []string{
			"DOTCLAUDE_VERIFICATION=" + check.command,
			"CLAUDE_SKILL_DIR=" + skill.Dir,
			"CLAUDE_PROJECT_DIR=" + l.Root,
		},
		Dir:     l.Root,
		Timeout: timeout,
		Live:    options.Output,
	})
	if err != nil {
		return RunResult{}, fmt.Errorf("run the verification: %w", err)
	}
	return RunResult{
		Command:  check.command,
		Exit:     result.Exit,
		TimedOut: result.TimedOut,
		Output:   result.Output,
		timeout:  timeout,
	}, nil
}

func (l *Library) timeout(options RunOptions) time.Duration {
	if options.Timeout != nil {
		return *options.Timeout
	}
	if l.project == nil {
		return DefaultTimeout
	}
	config, faults, err := project.ReadConfig(l.project.Main)
	if err != nil || len(faults) > 0 { // the commands that depend on the file report that
		return DefaultTimeout
	}
	return min(DefaultTimeout, config.VerifyTimeout)
}
