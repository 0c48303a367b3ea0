package skills

import (
	"context"
	"fmt"
	"io"
	"time"

	"dotclaude/internal/project"
	"dotclaude/internal/sys/shell"
)

// DefaultTimeout ends a verification well before Claude Code's shell tool would end dotclaude.
const DefaultTimeout = time.Minute

// Timeout returns DefaultTimeout, or the project's verify_timeout if that is shorter.
func (l *Library) Timeout() time.Duration {
	if l.project != nil {
		// A fault in the file is for the commands that depend on it to report.
		if config, faults, err := project.ReadConfig(l.project.Main); err == nil && len(faults) == 0 {
			return min(DefaultTimeout, config.VerifyTimeout)
		}
	}
	return DefaultTimeout
}

// Trial says how to run a verification.
type Trial struct {
	Timeout time.Duration
	// Announce, if set, is told the command before it runs, and Output gets what it prints.
	Announce func(command string)
	Output   io.Writer
}

// Proof is one run of a verification.
type Proof struct {
	Command  string `json:"command"`
	Exit     int    `json:"exit_code"`
	TimedOut bool   `json:"timed_out"`
	Output   string `json:"output"`
}

// Passed reports whether the command succeeded.
func (p Proof) Passed() bool { return p.Exit == 0 }

// run runs the verification of the skill in dir from the project's root. This is the only place that runs a skill's command.
func (t Trial) run(ctx context.Context, check verification, root, dir string) (Proof, error) {
	if t.Announce != nil {
		t.Announce(check.command)
	}
	interpreter := "sh"
	if check.bash {
		interpreter = "bash"
	}
	result, err := shell.Run(ctx, shell.Command{
		// Stdin is open for writing only, as under nohup: a command such as a bare `cat` would pass on empty input.
		Script: "exec " + interpreter + ` -c "$DOTCLAUDE_VERIFICATION" 0>/dev/null`,
		Env:    []string{"DOTCLAUDE_VERIFICATION=" + check.command, "CLAUDE_SKILL_DIR=" + dir, "CLAUDE_PROJECT_DIR=" + root},
		Dir:    root, Timeout: t.Timeout, Live: t.Output,
	})
	if err != nil {
		return Proof{}, fmt.Errorf("run the verification: %w", err)
	}
	return Proof{Command: check.command, Exit: result.Exit, TimedOut: result.TimedOut, Output: result.Output}, nil
}

// refusal returns nil for a proof that passed. The consequence completes the message.
func (t Trial) refusal(proof Proof, consequence string) error {
	switch {
	case proof.TimedOut:
		return refuse("verify-failed", fmt.Sprintf("`%s` timed out after %s; %s", proof.Command, t.Timeout, consequence),
			"give the skill a verification that ends by itself, or allow more time with --timeout")
	case !proof.Passed():
		return refuse("verify-failed", fmt.Sprintf("`%s` exited with status %d; %s", proof.Command, proof.Exit, consequence),
			"mend the skill or its verification, which runs in the project's root and cannot read stdin")
	}
	return nil
}
