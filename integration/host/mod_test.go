//go:build host

package host

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// The declarations are those that the pinned host writes beside a mod that it loads interactively.
func TestTheModTypeChecks(t *testing.T) {
	rig := NewBare(t)
	dir := filepath.Join(rig.Home, "plugin")
	rig.Sh("dotclaude install --dir ~/plugin")
	rig.Interactive("--plugin-dir", dir)
	rig.Await("the type declarations", func() bool {
		_, err := rig.Try("sh", "-ec", `cd ~/plugin
			ls tsconfig.json
			cd .claude-plugin/types
			ls tsconfig.json claude-code/* claude-code-tools/* claude-code-mcp/*`)
		return err == nil
	})
	compiler := filepath.Join(os.Getenv("DOTCLAUDE_HOST_MODULES"), "typescript", "bin", "tsc")
	out, err := exec.Command("node", compiler, "--project", dir, "--listFiles").CombinedOutput()
	if err != nil {
		t.Fatalf("tsc: %v\n%s", err, out)
	}
	rig.Contains(string(out), "hooks/mod.ts")
}

func TestTheModHidesTwoAgents(t *testing.T) {
	rig := NewBare(t)
	// Only an interactive session offers both.
	listing := func(mark string) string {
		terminal := rig.Interactive()
		terminal.Type("@@" + mark)
		rig.AwaitRequests(mark, 1)
		terminal.Close()
		return rig.Requests(mark)[0].Text()
	}
	hidden := []string{"- claude-code-guide:", "- statusline-setup:"}
	rig.Contains(listing("without"), hidden...)
	rig.Sh("dotclaude install")
	with := listing("with")
	rig.Contains(with, "- general-purpose:")
	for _, agent := range hidden {
		if strings.Contains(with, agent) {
			t.Errorf("%s is still offered", agent)
		}
	}
}
