package codex

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/jsonline"
)

// sandboxMode lets commands write to their working folder, and to the roots that are named.
const sandboxMode = "workspace-write"

// sandboxFlags set each key that could widen the sandbox, so that none is left to the user's config.
func (h *host) sandboxFlags(gitPaths []string, variables map[string]string) []string {
	roots := append(slices.Clone(gitPaths), h.tempFolder())
	environment := map[string]string{"TMPDIR": quote(h.tempFolder())}
	for name, value := range variables {
		environment[name] = quote(value)
	}
	return slices.Concat(
		override("approval_policy", quote("never")),
		override("sandbox_workspace_write", table(map[string]string{
			"writable_roots": "[" + strings.Join(lists.Map(roots, quote), ",") + "]",
			"network_access": "false",
			// The user's repository may lie in either.
			"exclude_slash_tmp":      "true",
			"exclude_tmpdir_env_var": "true",
		})),
		// The user's config may have commands inherit nothing.
		override("shell_environment_policy.set", table(environment)),
		// A login shell would replace the PATH on which the runner finds the project's tools.
		override("allow_login_shell", "false"),
	)
}

// server is an MCP server in the user's config.
type server struct {
	Name      string `json:"name"`
	Transport struct {
		URL string `json:"url"`
	} `json:"transport"`
}

// toolFlags turn off the tools that act outside the sandbox, and subagents, whose tokens Codex does not report.
func toolFlags(servers []server) []string {
	flags := slices.Concat(
		override("web_search", quote("disabled")),
		override("features.apps", "false"),
		// A plugin can bring servers of its own.
		override("features.plugins", "false"),
		override("agents.enabled", "false"),
	)
	if len(servers) == 0 {
		return flags
	}
	// Codex merges tables, so each server is turned off by name. It also wants a transport for each, and the
	// worktree's config may lack the entry. The real one is not repeated, since it can contain a secret.
	disabled := map[string]string{}
	for _, s := range servers {
		disabled[s.Name] = `{enabled=false,command="false"}`
		if s.Transport.URL != "" {
			disabled[s.Name] = `{enabled=false,url="http://disabled.invalid"}`
		}
	}
	return append(flags, override("mcp_servers", table(disabled))...)
}

// tempFolder is the TMPDIR of all agents. They cannot have one each: Codex puts mount points into every writable
// root, git's objects among them, and notes in TMPDIR which are in use. Commands with different notes remove each
// other's mount points, and then fail to start.
func (h *host) tempFolder() string {
	return filepath.Join(cmp.Or(h.Project.Getenv("TMPDIR"), "/tmp"), fmt.Sprint("dotclaude-codex-", os.Getuid()))
}

// makeOwnFolder refuses what another user may have put at a name that anyone can guess.
func makeOwnFolder(path string) error {
	if err := os.MkdirAll(path, 0o700); err != nil {
		return err
	}
	info, err := os.Lstat(path)
	if err != nil {
		return err
	}
	stat, known := info.Sys().(*syscall.Stat_t)
	if !info.IsDir() || !known || int(stat.Uid) != os.Getuid() {
		return fmt.Errorf("%s is not a folder of your own; remove it, or set TMPDIR", path)
	}
	return nil
}

// override returns the flag that sets a key of Codex's config to a TOML value.
func override(key, value string) []string { return []string{"-c", key + "=" + value} }

// quote returns a TOML string, which has JSON's escapes.
func quote(text string) string { return strings.TrimSpace(jsonline.String(text)) }

// table returns an inline TOML table of values that are TOML already.
func table(values map[string]string) string {
	var entries []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		entries = append(entries, quote(key)+"="+values[key])
	}
	return "{" + strings.Join(entries, ",") + "}"
}
