//go:build npm

package mcp

import (
	"os/exec"
	"path/filepath"
	"testing"

	"dotclaude/internal/agent/mcptool"
)

const inspector = "@modelcontextprotocol/inspector@2.19.0"

// The MCP project's own client checks the schemas for what hosts cannot take, and each result against its schema.
func TestNpmInspectorListsAndCallsTheTools(t *testing.T) {
	p := newClaim(t, "grep -x Hello greeting.txt")
	installed := t.TempDir()
	p.output(exec.Command("npm", "install", "--ignore-scripts", "--no-audit", "--no-update-notifier",
		"--cache", t.TempDir(), "--prefix", installed, inspector))
	inspect := func(args ...string) *exec.Cmd {
		program := filepath.Join(installed, "node_modules", ".bin", "mcp-inspector")
		return p.command(program, append([]string{"--cli", "dotclaude", "mcp", "--method"}, args...)...)
	}
	call := func(tool string, arguments ...string) object {
		t.Helper()
		args := []string{"tools/call", "--tool-name", tool}
		for _, argument := range arguments {
			args = append(args, "--tool-arg", argument)
		}
		output, _ := inspect(args...).Output() // a tool error has an exit code too
		value, _ := p.decode(output)["structuredContent"].(object)
		return value
	}

	listed := p.decode([]byte(p.output(inspect("tools/list", "--strict"))))
	p.same(len(listed["tools"].([]any)), len(mcptool.All()))
	p.same(call("status", "change=greet"), p.cli("spec", "status", "greet"))
	p.same(call("merge", "package=P1"), p.cli("spec", "merge", "P1"))
	p.same(call("verify", "package=P1")["to"], "verified")
	p.same(call("review", "package=P1", "verdict=approve")["to"], "approved")
	p.same(call("merge", "package=P1")["to"], "done")
	p.same(call("accept", "change=greet")["to"], "accepted")
	p.same(call("archive", "change=greet")["to"], "archived")
	p.same(call("commit", "records=true")["commit"], p.sh("git rev-parse HEAD"))
	p.contains(call("check")["error"], "has no `proof.tests`")
	p.contains(p.output(inspect("resources/read", "--uri", "dotclaude://specs/greet")), "says Hello")
}
