package codex

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"dotclaude/internal/agent/headless"
	"dotclaude/internal/project"
	"dotclaude/internal/sys/textfile"
)

// noGuard is always so: Codex runs a hook only after the user has trusted it, and that is not ours to say for them.
const noGuard = "no guard is active for the host `codex`: its sandbox is what keeps an agent to its worktree and branch"

func (h *host) Check(ctx context.Context) ([]string, error) {
	if textfile.Exists(filepath.Join(h.Project.Here.CommonDir, "reftable")) {
		return nil, errors.New("this repository keeps all its branches in one reftable, so Codex's sandbox cannot " +
			"let an agent commit without letting it move yours; use a clone with --ref-format=files, or another host")
	}
	if err := headless.FindProgram(Name, "Codex"); err != nil {
		return nil, err
	}
	if err := makeOwnFolder(h.tempFolder()); err != nil {
		return nil, fmt.Errorf("make the temporary folder of Codex's agents: %w", err)
	}
	if err := h.findServers(ctx); err != nil {
		return nil, fmt.Errorf("list Codex's MCP servers: %w", err)
	}
	if err := h.trySandbox(ctx); err != nil {
		return nil, err
	}
	return []string{noGuard}, nil
}

func (h *host) findServers(ctx context.Context) error {
	listed, err := ask(ctx, h.Project.Main, "mcp", "list", "--json")
	if err != nil {
		return err
	}
	return json.Unmarshal(listed, &h.servers)
}

// trySandbox runs a command as an agent would. Without a working sandbox Codex still exits 0, having done nothing.
func (h *host) trySandbox(ctx context.Context) error {
	const probe = `test -w "$1" && echo unconfined; test "$` + project.RoleVariable + `" -a "$TMPDIR" || echo filtered`
	gitFolder := h.Project.Here.CommonDir
	found, err := ask(ctx, h.tempFolder(), slices.Concat(
		[]string{"sandbox"},
		override("sandbox_mode", quote(sandboxMode)),
		h.sandboxFlags(nil, map[string]string{project.RoleVariable: "probe"}),
		[]string{"--", "/bin/sh", "-c", probe, "sh", gitFolder},
	)...)
	switch {
	case err != nil:
		return fmt.Errorf("the sandbox of Codex cannot start: %w", err)
	case bytes.Contains(found, []byte("unconfined")):
		return fmt.Errorf("the sandbox of Codex would let an agent write to %s", gitFolder)
	case bytes.Contains(found, []byte("filtered")):
		return errors.New("`shell_environment_policy` in Codex's config keeps variables from an agent's commands; " +
			"add DOTCLAUDE_* and TMPDIR to those that it includes")
	}
	return nil
}

// ask runs a command of Codex that needs no model, and returns its output.
func ask(ctx context.Context, dir string, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, Name, args...)
	cmd.Dir = dir
	cmd.Stderr = &stderr
	cmd.WaitDelay = 5 * time.Second
	output, err := cmd.Output()
	if err != nil {
		return nil, errors.New(cmp.Or(complaint(stderr.String()), err.Error()))
	}
	return output, nil
}
