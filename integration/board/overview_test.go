package board

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/agent/usage"
	"dotclaude/internal/cli/command"
	"dotclaude/internal/spec/workspace"
)

const nothingWaits = "Needs a person Nothing"

func TestAChangeOnWhichNothingRunsNeedsAPerson(t *testing.T) {
	p := planned(t)
	has(t, p.words("/"), "1 open change 1 idle", "Needs a person 1 idle login Lock accounts",
		"dotclaude spec implement login/P1 because its deps are done and its paths are free", "Open changes")

	// Someone who builds it by hand is at work, and the change's row has their next step.
	p.at(1).spec("implement", "login/P1")
	has(t, p.words("/"), nothingWaits, "Open changes", "it has no commit yet", "Then dotclaude spec verify login/P1")
}

func TestAnAgentThatDiedNeedsAPerson(t *testing.T) {
	p := planned(t)
	p.at(1).spec("implement", "login/P1")
	p.record(run{"login/P1", implementer, "sonnet", "", 1, 5, 3, 1000, ""})
	has(t, p.at(19).words("/"), nothingWaits, "Agents at work 1")
	has(t, p.at(21).words("/"), "1 package waiting", "agent ended login/P1",
		`implement login/P1 --note "its agent left no commit" because its agent fell silent without a commit 16m ago`)

	// Whoever takes it over is at work on it.
	p.spec("implement", "login/P1", "--note", "its agent left no commit")
	has(t, p.words("/"), nothingWaits)

	for minute := 22; minute < 25; minute++ {
		p.record(run{"login/P1", implementer, "sonnet", "", minute, minute + 1, 3, 1000, runs.Failed})
	}
	has(t, p.at(30).words("/"), "agent ended login/P1", "it is out of attempts after 4 agents",
		`--note "<what to try>"`)
}

func TestAPackageThatIsBlockedNeedsAPersonWhileItsAgentRuns(t *testing.T) {
	p := planned(t)
	p.at(1).spec("implement", "login/P1")
	p.record(run{"login/P1", implementer, "sonnet", "", 1, 5, 3, 1000, ""})
	p.at(4).spec("block", "login/P1", "--note", "No test account.")
	page := p.at(5).words("/")
	has(t, page, "blocked login/P1", "No test account.", "dotclaude spec implement login/P1 --note", "Agents at work 1")
	lacks(t, page, "is on it")
}

func (p *project) sample(five, seven *usage.Window) {
	p.must(p.env().WithWorkspace(p.Context(), command.Move, func(w *workspace.Workspace) error {
		return usage.Record(p.Context(), w.Store, usage.Sample{At: p.now, FiveHour: five, SevenDay: seven})
	}))
}

func TestALimitReadsAsInTheStatusLine(t *testing.T) {
	p := planned(t)
	p.sample(&usage.Window{Used: 100, ResetsAt: p.minute(5)}, &usage.Window{Used: 99.6, ResetsAt: p.minute(900)})
	has(t, p.words("/"), "Five-hour limit 100% resets", "Seven-day limit 99% resets", "0 of 20 agents")
	has(t, p.at(5).words("/"), "Five-hour limit 0% was reset", "Seven-day limit 99%", "1 of 20 agents")
}

func capSetting(value string) string { return `{"env": {"` + usage.CapVariable + `": ` + value + `}}` }

func TestAPlainTerminalShowsTheCapOfTheHooks(t *testing.T) {
	p := planned(t)
	p.sample(&usage.Window{Used: 0, ResetsAt: p.now.Add(time.Hour)}, nil)
	config := t.TempDir()
	p.variables = map[string]string{"CLAUDE_CONFIG_DIR": config}
	expect := func(limit string) {
		t.Helper()
		has(t, p.exits(0, "usage"), limit+" of "+limit+" agents")
		has(t, p.exits(0, "board", "--export", "-"), ">"+limit+" of "+limit+" agents may run")
		has(t, p.exits(0, "spec", "steps", "--json"), `"runs":`+limit+",")
		if got := p.exits(0, "spec", "runs"); got != limit+"\n" {
			t.Errorf("spec runs prints %q, want %s", got, limit)
		}
	}
	expect("20")
	p.variables[usage.CapVariable] = "9"
	expect("9")
	p.must(os.WriteFile(filepath.Join(config, "settings.json"), []byte(capSetting(`"5"`)), 0o666))
	expect("5")
	p.write(".claude/settings.json", capSetting("4"))
	expect("4")
	p.write(".claude/settings.local.json", capSetting(`"3"`))
	expect("3")
	p.write(".claude/settings.local.json", "{ no JSON")
	expect("4")
	p.variables["CLAUDECODE"] = "1"
	expect("9")
}
