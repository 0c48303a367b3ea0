package hookcmd

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os/exec"
	"time"

	"github.com/spf13/cobra"
	"github.com/tidwall/gjson"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/host/claude/hook"
	"dotclaude/internal/host/claude/statusline"
	"dotclaude/internal/sys/textfile"
)

// thenTimeout bounds the user's own status line, so that one that hangs does not take ours with it.
const thenTimeout = 5 * time.Second

// StatusLine returns `dotclaude statusline`.
func StatusLine(env *command.Env) *cobra.Command {
	var then string
	cmd := &cobra.Command{
		Use:   "statusline",
		Short: "Print Claude Code's status line, and sample the usage limits",
		Long: `Reads a status line payload on stdin. Prints the open change, its progress, the live agents, the context
and the usage limits, and records the limits when they have changed. /dotclaude:setup puts it in your settings.`,
		Example: "  echo '{}' | dotclaude statusline\n  dotclaude statusline --then '~/.claude/my-status.sh'",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return RunStatusLine(cmd.Context(), env, then) },
	}
	cmd.Flags().StringVar(&then, "then", "", "also run the shell command `CMD` on the same input, and print its output first")
	return cmd
}

// RunStatusLine is the command without its command line.
func RunStatusLine(ctx context.Context, env *command.Env, then string) error {
	payload, err := textfile.ReadAll("the status line payload", env.In, hook.PayloadLimit)
	if err != nil {
		return err
	}
	if !json.Valid(payload) {
		return errors.New("the input is not the JSON that Claude Code gives a status line")
	}
	// Ours goes first: the host may end this process while the user's command still runs.
	line, err := statusline.Read(ctx, gjson.ParseBytes(payload), env.Dir, env.Getenv, env.Now)
	if err != nil {
		env.Warn(err.Error())
	}
	result := struct {
		statusline.Line
		Then string `json:"then,omitempty"`
	}{Line: line}
	if then != "" {
		result.Then = runThen(ctx, env, then, payload)
	}
	return env.Print(result, func(p *command.Printer) {
		if result.Then != "" {
			p.Line("%s", command.Painted(result.Then)) // its colours are the user's own
		}
		if text := line.String(); text != "" {
			p.Line("%s", text)
		}
	})
}

// runThen keeps the command in our process group, which the host ends when it wants a newer line.
func runThen(ctx context.Context, env *command.Env, script string, payload []byte) string {
	ctx, cancel := context.WithTimeout(ctx, thenTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "sh", "-c", script)
	cmd.Dir, cmd.Stdin, cmd.Stderr, cmd.WaitDelay = env.Dir, bytes.NewReader(payload), env.Err, 100*time.Millisecond
	out, err := cmd.Output()
	if err != nil {
		env.Warn("--then: " + err.Error())
	}
	return string(bytes.TrimRight(out, "\r\n"))
}
