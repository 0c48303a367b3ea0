//go:build host

package host

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"dotclaude/internal/host/claude/hostversion"
)

// lastWithoutArgs is the newest host that ignores the `args` of a hook.
const lastWithoutArgs = "2.1.138"

// olderVariable lists other versions to try in place of the usual older ones, with spaces between them.
const olderVariable = "DOTCLAUDE_HOST_OLDER"

// defaultMode is needed on versions that start in auto mode, whose check the scripted model cannot answer.
const defaultMode = "--permission-mode=default"

func olderVersions() []string {
	versions := strings.Fields(os.Getenv(olderVariable))
	if len(versions) == 0 {
		return []string{hostversion.Oldest, lastWithoutArgs}
	}
	return versions
}

// onOlderHosts runs a test on each older host, in a project to which that host has installed the plugin.
func onOlderHosts(t *testing.T, test func(*Rig)) {
	for _, version := range olderVersions() {
		t.Run(version, func(t *testing.T) {
			rig := NewBare(t)
			folder := filepath.Join(os.Getenv(binVariable), version)
			for i, entry := range rig.Env {
				if path, ok := strings.CutPrefix(entry, "PATH="); ok {
					rig.Env[i] = "PATH=" + folder + ":" + path
				}
			}
			rig.Contains(rig.Sh("claude --version"), version)
			rig.Sh("dotclaude install")
			test(rig)
		})
	}
}

func TestOnAnOlderHostPromptsGoThroughAndTheGuardsHold(t *testing.T) {
	onOlderHosts(t, func(rig *Rig) {
		rig.Contains(rig.Sh("dotclaude doctor"), "✓ claude: version 2.", hostversion.Requirement)
		promptAndGuard(rig)
	})
}

// The hooks' command goes through a shell, to which these characters mean something.
func TestHooksRunFromAFolderWithAnAwkwardName(t *testing.T) {
	rig := NewBare(t)
	rig.Env = append(rig.Env, "CLAUDE_CONFIG_DIR="+filepath.Join(rig.Home, "Jo's (new) $config & `co`"))
	rig.Sh("dotclaude install")
	promptAndGuard(rig)
}

func promptAndGuard(rig *Rig) {
	rig.planLogin("hash")
	rig.Write("README.md", "the user's edit\n")
	rig.Script("agent", Bash("git reset --hard"), Bash("git status --short"))
	rig.Script("main", calls(Spawn("general-purpose", "@@agent")))
	rig.Prompt("@@main", AllowAll, defaultMode)

	rig.Contains(rig.Sent("main"), "The open dotclaude change is login")
	rig.Contains(rig.Sent("agent"), "dotclaude guard: `git reset --hard`", "M README.md")
	rig.Equal(rig.Sh("cat README.md"), "the user's edit")
}

func TestOnAnOlderHostAnAgentsPackageReachesTheArchive(t *testing.T) {
	onOlderHosts(t, func(rig *Rig) {
		rig.Write("check.sh", "sh -e tests/hash.sh\n")
		rig.Write("tests/.keep", "")
		rig.Sh("git add -A && git commit -qm 'Add the check'")
		rig.planLogin("hash")
		spawn := agentFor("implementer", "P1", "hash")
		spawn.Input["run_in_background"] = false
		rig.Script("hash", commits("hash", "ok"))
		rig.Script("implement", calls(spawn), Bash("dotclaude spec verify login/P1"))
		rig.Prompt("/dotclaude:implement login @@implement", AllowAll, defaultMode)

		rig.Contains(rig.Sent("hash"), "Build the hash.", "The hash SHALL say ok.")
		const run = "select package_id, outcome, turns > 0, worktree like '%/.claude/worktrees/%' from v_runs"
		rig.Equal(rig.SQL(run), "P1|completed|1|1")

		rig.Sh("dotclaude spec review login/P1 approve")
		for _, phase := range []string{"merge login/P1", "accept login", "archive login"} {
			rig.Script("phase", Bash("dotclaude spec "+phase))
			rig.Prompt("/dotclaude:"+phase+" @@phase", defaultMode)
		}
		rig.Equal(rig.SQL("select state from v_changes"), "archived")
		rig.Equal(rig.Sh("cat hash.txt"), "ok")
	})
}
