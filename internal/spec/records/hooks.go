package records

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"dotclaude/internal/sys/git"
	"dotclaude/internal/text/cmdline"
	"dotclaude/store"
)

// CodeHookFailed says that one of the user's git hooks turned the commit down.
const CodeHookFailed store.Code = "hook-failed"

// runHook runs one of the user's hooks, if they have it, as `git commit` would.
func (c *commit) runHook(ctx context.Context, index git.Git, name string, args ...string) error {
	index.Env = slices.Concat(index.Env, c.request.HookEnv, []string{"GIT_EDITOR=:"})
	index.Stderr = c.request.HookOutput
	_, err := index.Run(ctx, append([]string{"hook", "run", "--ignore-missing", name, "--"}, args...)...)
	if git.ExitCode(err) < 0 {
		return err
	}
	fix := "mend what it found, then run: " + cmdline.Commit
	if name == "commit-msg" {
		fix = cmdline.Commit + " --message '<a subject that it accepts>'"
	}
	return CodeHookFailed.Refuse(fmt.Sprintf("your %s hook failed, and nothing was committed", name), fix)
}

// passMessage lets the user's hooks edit the message, or turn it down.
func (c *commit) passMessage(ctx context.Context, text string) (string, error) {
	file := filepath.Join(c.dir, "COMMIT_EDITMSG")
	if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
		return "", err
	}
	if err := c.runHook(ctx, c.side, "prepare-commit-msg", file, "message"); err != nil {
		return "", err
	}
	if err := c.runHook(ctx, c.side, "commit-msg", file); err != nil {
		return "", err
	}
	edited, err := os.ReadFile(file)
	if err != nil {
		return "", err
	}
	text, err = c.user.Output(ctx, string(edited), "stripspace")
	if err == nil && text == "" {
		const message = "a hook of yours left the message empty, and nothing was committed"
		return "", CodeHookFailed.Refuse(message, "mend the hook, then run: "+cmdline.Commit)
	}
	return text, err
}
