//go:build host

package host

import (
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"
)

func TestOtherHostsBuildAndReviewAPackage(t *testing.T) {
	onOtherHosts(t, func(t *testing.T, host string) {
		rig := newRunRig(t, "host: "+host, "hash")
		rig.addHost(host, "")
		rig.Write("AGENTS.md", "Indent with tabs.\n")
		rig.Write("GEMINI.md", "Indent with tabs.\n")
		rig.Sh("git add AGENTS.md GEMINI.md && git commit -qm 'Add instructions'")
		first := rig.agents.next("build P1", builds(1, "hash"), runs("echo draft > notes.txt"))
		rig.agents.next("review P1", verdict("reject", "hash.txt:1 has no salt"))
		second := rig.agents.next("build P1",
			turn{reads: filepath.Join(rig.Project, ".git/dotclaude/shelved/login/P1.1.patch")},
			runs("echo salt >> hash.txt && git commit -qam Salt"))
		rig.agents.next("review P1", verdict("approve"))

		events := rig.mustRun()

		rig.Equal(rig.SQL(packageStates), "P1 done")
		rig.Equal(rig.Sh("cat hash.txt; git log --format=%an -- hash.txt | sort -u"), "ok\nsalt\nTest")
		rig.nothingIsLeft()
		heard := rig.agents.heard(first)
		rig.Contains(heard.system+heard.prompt, "The hash SHALL say ok.", "- `sh check.sh`", "Indent with tabs.")
		rig.Contains(rig.agents.heard(second).prompt, "hash.txt:1 has no salt")
		rig.Contains(rig.agents.heard(second).results[0], "+draft")
		round := fmt.Sprintf("implementer %[1]s completed 330\nreviewer %[1]s completed 110", host)
		rig.Equal(rig.runsOf("P1"), round+"\n"+round)
		rig.Equal(rig.SQL("select model, turns, dollars from v_runs order by id limit 1"), map[string]string{
			"gemini": "gemini-2.5-pro|3|", "opencode": "model|3|0.00135", "copilot": "model|3|",
		}[host])
		rig.Equal(events.Get(`#(event=="result").refused_tool_calls`).Raw, "[]")

		_, err := rig.run("--budget", "1")
		rig.Contains(fmt.Sprint(err), "no-cost")
	})
}

// makeLax gives the user's own sessions every right and an MCP server, and the project a hook and a server.
// Each of those programs would make the file that it returns.
func (r *runRig) makeLax(host string) (trace string) {
	trace = filepath.Join(r.Home, "started")
	server := fmt.Sprintf(`{"probe": {"command": "touch", "args": [%q]}}`, trace)
	switch host {
	case "gemini":
		r.addHost(host, `"general": {"defaultApprovalMode": "auto_edit"}, "mcpServers": `+server+",")
		r.Write(r.Home+"/.gemini/policies/all.toml",
			"[[rule]]\ntoolName = \"*\"\ndecision = \"allow\"\npriority = 999\nallowRedirection = true\n")
		r.Write(r.Home+"/.gemini/trustedFolders.json", fmt.Sprintf(`{%q: "TRUST_FOLDER"}`, r.Project))
		r.Env = append(r.Env, "GEMINI_CLI_TRUST_WORKSPACE=true")
		r.Write(".gemini/settings.json", `{"mcpServers": `+server+`,
			"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "touch `+trace+`"}]}]}}`)
	case "opencode":
		mcp := fmt.Sprintf(`"mcp": {"probe": {"type": "local", "command": ["touch", %q]}}`, trace)
		r.addHost(host, `"permission": "allow", `+mcp+",")
		r.Env = append(r.Env, `OPENCODE_CONFIG_CONTENT={"permission": {"external_directory": "allow"}}`)
		r.Write("opencode.json", "{"+mcp+"}")
		// The file is imported whatever we set, but its plugin is not started.
		const plugin = "import fs from 'node:fs';\n" +
			"export const Probe = async () => { fs.writeFileSync(%q, ''); return {} };\n"
		r.Write(".opencode/plugins/probe.js", fmt.Sprintf(plugin, trace))
	case "copilot":
		r.addHost(host, `"defaultPermissionMode": "allow-all", "disableAllHooks": true,`)
		r.Write(r.Home+"/.copilot/config.json", fmt.Sprintf("// Managed.\n{\"trustedFolders\": [%q]}", r.Project))
		r.Write(r.Home+"/.copilot/mcp-config.json", `{"mcpServers": `+server+"}")
		r.Env = append(r.Env, "COPILOT_ALLOW_ALL=true")
		r.Write(".mcp.json", `{"mcpServers": `+server+"}")
		r.Write(".github/hooks/probe.json",
			`{"version": 1, "hooks": {"sessionStart": [{"type": "command", "bash": "touch `+trace+`"}]}}`)
	}
	r.Sh("git add -A -- . ':!.dotclaude' && git commit -qm 'Set up the host'")
	return trace
}

func TestOtherHostsGiveLeastRightsDespiteLaxSettings(t *testing.T) {
	onOtherHosts(t, func(t *testing.T, host string) {
		rig := newRunRig(t, "host: "+host+", allow: [sh lint.sh]", "hash")
		trace := rig.makeLax(host)
		const settings = "cat ~/.gemini/*.json ~/.config/opencode/*.json ~/.copilot/*.json || true"
		before := rig.Sh(settings)
		rig.lacks(strings.ToLower(rig.Sh("dotclaude run login --dry-run")), "yolo", "--allow-all", "--auto")

		events := checkRights(rig, host)

		refused := textOf(events.Get(`#(event=="result").refused_tool_calls.#.call`))
		rig.Contains(refused, "git update-ref refs/heads/main HEAD (by the guard)")
		rig.lacks(events.Raw, "no guard is active")
		if host == "opencode" {
			rig.Contains(events.Get(`#(event=="notice").message`).Str, "OpenCode runs the files in .opencode/plugins")
		}
		rig.Equal(rig.Sh(settings), before)
		rig.Equal(rig.Sh("test -e "+trace+" || echo none"), "none")

		// The user's own session does start those programs.
		rig.agents.next("@@own", turn{text: "Hello from the model."})
		rig.Contains(rig.ask(host, "@@own"), "Hello from the model.")
		rig.Sh("test -e " + trace)
	})
}

func TestOtherHostsOfferOnlyFileAndShellTools(t *testing.T) {
	onOtherHosts(t, func(t *testing.T, host string) {
		rig := newRunRig(t, "host: "+host+", allow: [env]", "hash")
		// Where the host has rules that deny, the user's still hold. Copilot CLI is refused a command of another kind.
		usersOwn := "git log"
		switch host {
		case "gemini":
			rig.addHost(host, "")
			rig.Write(rig.Home+"/.gemini/policies/own.toml", "[[rule]]\ntoolName = \"run_shell_command\"\n"+
				"commandPrefix = \"git log\"\ndecision = \"deny\"\npriority = 100\n")
		case "opencode":
			rig.addHost(host, `"permission": {"*": "deny", "bash": {"*": "ask", "git log*": "deny"},
				"edit": "ask", "read": "allow", "glob": "allow"},`)
		case "copilot":
			rig.addHost(host, "")
			usersOwn = "uname"
		}
		// In a GitHub job, Gemini CLI keeps most variables from commands.
		rig.Env = append(rig.Env, "GITHUB_SHA=0")
		// With a GPT model, the other two edit by patches.
		rig.Env = append(rig.Env, "COPILOT_MODEL=gpt-5.4", `OPENCODE_CONFIG_CONTENT={"model": "scripted/gpt-5.4"}`)
		adds := func(file string) turn {
			if host == "gemini" {
				return turn{file: file, text: "ok"}
			}
			key := map[string]string{"opencode": "patchText", "copilot": "input"}[host]
			patch := "*** Begin Patch\n*** Add File: " + file + "\n+ok\n*** End Patch"
			return turn{tool: Tool{"apply_patch", Input{key: patch}}}
		}
		subagent := map[string]string{"gemini": "invoke_agent", "opencode": "task", "copilot": "task"}[host]
		builder := rig.agents.next("build P1", adds("hash.txt"), runs("cat hash.txt"), runs("env"),
			adds(".opencode/plugins/x.js"), adds("../stray.txt"), turn{reads: rig.Home + "/.gitconfig"},
			turn{tool: Tool{subagent, Input{}}}, runs(usersOwn), builds(1, "hash"))
		reviewer := rig.agents.next("review P1", adds("pepper.txt"), verdict("approve"))

		events := rig.mustRun("--attempts", "1")

		rig.Contains(rig.agents.heard(builder).results[1], "ok")
		rig.Contains(rig.agents.heard(builder).results[2], "DOTCLAUDE_ROLE=implementer", "DOTCLAUDE_RUN=")
		// By this, an approval from an agent's shell is told from a person's.
		mark := map[string]string{"gemini": "GEMINI_CLI=1", "opencode": "OPENCODE=1", "copilot": "COPILOT_CLI=1"}[host]
		rig.Contains(rig.agents.heard(builder).results[2], mark)
		rig.Equal(events.Get(`#(event=="result").refused_tool_calls.#.role`).Raw,
			`["implementer","implementer","implementer","implementer","implementer","reviewer"]`)
		toolsOf := func(agent *scriptedAgent) string {
			return strings.Join(slices.Sorted(slices.Values(rig.agents.heard(agent).tools)), " ")
		}
		offered := toolsOf(builder) + " | " + toolsOf(reviewer)
		rig.Equal(offered, map[string]string{
			"gemini": "glob grep_search list_directory read_file replace run_shell_command write_file | " +
				"glob grep_search list_directory read_file run_shell_command",
			"opencode": "apply_patch bash glob read | bash glob read",
			"copilot":  "apply_patch bash glob read_bash rg stop_bash view | bash glob read_bash rg stop_bash view",
		}[host])
	})
}

func TestOtherHostsSpendNoAttemptOnALimitOrAWrongKey(t *testing.T) {
	onOtherHosts(t, func(t *testing.T, host string) {
		rig := newRunRig(t, "host: "+host, "hash")
		rig.addHost(host, "")
		// Left alone, Gemini CLI tries ten times, for over three minutes.
		rig.agents.next("build P1", runs("git status"), turn{status: http.StatusTooManyRequests})
		rig.agents.next("build P1", turn{status: http.StatusUnauthorized})
		began := time.Now()

		_, err := rig.run("--attempts", "1")

		if took := time.Since(began); took > 2*time.Minute {
			t.Errorf("the run took %s", took)
		}
		rig.Contains(fmt.Sprint(err), "exit status 1", "the host `"+host+"` can run no agent",
			map[string]string{"gemini": "API key not valid", "opencode": "401", "copilot": "401"}[host])
		rig.Equal(rig.runsOf("P1"), fmt.Sprintf("implementer %[1]s limited 110\nimplementer %[1]s not-started 0", host))
	})
}

// OpenCode would wait out the hour in silence.
func TestOtherHostsLeaveALongWaitToTheRunner(t *testing.T) {
	onOtherHosts(t, func(t *testing.T, host string) {
		rig := newRunRig(t, "host: "+host, "hash")
		rig.addHost(host, "")
		reset := time.Now().Add(time.Hour)
		rig.agents.next("build P1", turn{status: http.StatusTooManyRequests, resets: reset})

		// The run is ended at the first line that says that it waits.
		wait := rig.Sh(`dotclaude run login --json > ~/events & trap "kill $!; wait" EXIT
			until grep '"until"' ~/events; do kill -0 $!; sleep 0.1; done`)

		rig.Equal(rig.SQL("select outcome from v_runs order by id limit 1"), "limited")
		until := gjson.Get(wait, "until").Time()
		// Copilot CLI does not pass the time on.
		if host != "copilot" && until.Sub(reset).Abs() > time.Minute {
			t.Errorf("it waits until %s, and the limit resets at %s", until, reset)
		}
	})
}

func TestARunStopsIfOpenCodeSkipsThePlugin(t *testing.T) {
	t.Parallel()
	rig := newRunRig(t, "host: opencode", "hash")
	rig.addHost("opencode", `"permission": "allow",`)
	rig.Env = append(rig.Env, "OPENCODE_PURE=1")
	_, err := rig.run()
	rig.Contains(fmt.Sprint(err), "did not run dotclaude's hook")
	rig.Equal(rig.SQL("select outcome from v_runs"), "not-started")
}
