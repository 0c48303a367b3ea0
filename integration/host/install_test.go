//go:build host

package host

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

func TestThePluginPassesStrictValidation(t *testing.T) {
	rig := New(t)
	rig.Contains(rig.Sh(`claude plugin validate --strict "$CLAUDE_CONFIG_DIR/dotclaude"`), "Validation passed")
	rig.Sh("dotclaude install --dir ../plugin")
	rig.Contains(rig.Sh("claude plugin validate --strict ../plugin"), "Validation passed")
}

func TestInstallingTwiceAndRemovingLeavesTheUsersThingsAlone(t *testing.T) {
	rig := NewBare(t)
	const usersSettings = `{"env":{"MINE":"a && b"},"permissions":{"allow":["Bash(make *)"]}}`
	rig.Write(filepath.Join(rig.Config, "settings.json"), usersSettings)
	rig.Write(".githooks/pre-commit", "#!/bin/sh\nexit 0\n")
	rig.Write(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n")
	rig.Sh("git config core.hooksPath .githooks")
	const snapshot = `cat ~/.gitconfig .git/config .git/info/exclude .git/hooks/* .githooks/*; git status --short`
	before := rig.Sh(snapshot)

	rig.Sh("dotclaude install && dotclaude install")
	rig.Equal(gjson.Get(rig.Sh("claude plugin list --json"), `#(id=="dotclaude@dotclaude")#.enabled`).Raw, "[true]")
	// Without our folder on the PATH, the shell tool still finds the plugin's copy.
	rig.Script("where", Bash(`PATH=${PATH#*:}; command -v dotclaude && dotclaude-spec --version`))
	rig.Prompt("@@where", AllowAll)
	rig.Contains(rig.Sent("where"), filepath.Join(rig.Config, "dotclaude/plugin/bin/dotclaude"), "dotclaude version")

	rig.Sh("dotclaude install --remove && dotclaude install --remove")
	rig.Equal(gjson.Get(rig.Sh("claude plugin list --json"), `#(id=="dotclaude@dotclaude")#`).Raw, "[]")
	rig.Equal(rig.Sh(snapshot), before)
	settings := rig.Sh(`test ! -e "$CLAUDE_CONFIG_DIR/dotclaude"; cat "$CLAUDE_CONFIG_DIR/settings.json"`)
	rig.Contains(settings, `"a && b"`, `"Bash(make *)"`)
	if strings.Contains(settings, "dotclaude") {
		t.Errorf("the settings still name the plugin:\n%s", settings)
	}
}
