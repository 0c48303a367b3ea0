//go:build host

package host

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// tapRunner reports each tests/<name>.sh as the test <name>.
const tapRunner = `n=0; status=0
for test in tests/*.sh; do
	n=$((n + 1))
	sh -e "$test" >/dev/null 2>&1 || { printf 'not '; status=1; }
	echo "ok $n - $(basename "$test" .sh)"
done
echo "1..$n"; exit $status
`

// newProvingShop returns a shop with proof and a `prepare`, on which setup has run with the user's consent.
func newProvingShop(t *testing.T) *Rig {
	rig := newShop(t)
	rig.Write("tap.sh", tapRunner)
	rig.Write(".gitignore", "installed\n")
	rig.Sh("git add -A && git commit -qm 'Report in TAP'")
	rig.Write(".dotclaude/config.yaml", "prepare: touch installed\nproof:\n  tests: sh tap.sh\n")
	rig.Trust()
	rig.Sh("dotclaude setup settings --apply --allow-agents")
	return rig
}

var (
	stepOffer = regexp.MustCompile(`(?m)^(\S+) (\w+): .*((?:\n  .*)*)`)
	offerLine = regexp.MustCompile(
		`(?m)^  (?:if the code is wrong, )?(run|start|guide): (.*?)(?: \(attempt.*|, unless.*)?$`)
	report = regexp.MustCompile(`(?s)<summary>Agent "review-(P\d)-\d".*?<result>(.*?)</result>`)
)

// follower is a main session that knows nothing of the change, and does just what `spec steps` prints.
type follower struct {
	queue []Reply
	// planning is what it does when it is pointed to the guide for a plan.
	planning []Reply
	// started counts the agents of each kind and package. The nth plays the script <kind>-<package>-<n>.
	started   map[string]int
	reviewing map[string]bool
}

func (f *follower) reply(request *Request) Reply {
	latest := request.Latest()
	for _, match := range report.FindAllStringSubmatch(latest, -1) {
		delete(f.reviewing, match[1])
		f.queue = append(f.queue, Bash("dotclaude spec review login/"+match[1]+" "+match[2]))
	}
	if strings.Contains(latest, "Agents that may start") && !strings.Contains(latest, "<task-notification>") {
		for _, step := range stepOffer.FindAllStringSubmatch(latest, -1) {
			f.take(step[1], step[3])
		}
		if len(f.queue) == 0 {
			return Say("Nothing is due.")
		}
	}
	if len(f.queue) == 0 {
		return Bash("dotclaude spec steps login")
	}
	reply := f.queue[0]
	f.queue = f.queue[1:]
	return reply
}

func (f *follower) take(pkg, offers string) {
	for _, offer := range offerLine.FindAllStringSubmatch(offers, -1) {
		switch how, what := offer[1], offer[2]; {
		case how == "run":
			f.queue = append(f.queue, Bash(what))
		case how == "guide":
			f.queue = slices.Concat(f.queue, []Reply{Bash(what)}, f.planning)
		case what != "dotclaude:reviewer":
			f.start(what, "work", pkg)
		case !f.reviewing[pkg]:
			f.reviewing[pkg] = true
			f.start(what, "review", pkg)
		}
	}
}

func (f *follower) start(agent, kind, pkg string) {
	f.started[kind+pkg]++
	script := fmt.Sprintf("%s-%s-%d", kind, pkg, f.started[kind+pkg])
	f.queue = append(f.queue, calls(agentFor(strings.TrimPrefix(agent, "dotclaude:"), pkg, script)))
}

// builds scripts an agent that writes a part and its test, and names the test for the package's requirement.
func (r *Rig) builds(script, part, content string, more ...Reply) {
	requirement := "REQ-" + script[len("work-P"):][:1]
	r.Script(script, slices.Concat([]Reply{
		obeyPrepare(), Bash("test -f installed"),
		r.inWorktree("tests/"+part+".sh", "grep ok "+part+".txt\n"),
		Bash(fmt.Sprintf("echo '%s' > %s.txt", content, part)),
	}, more, []Reply{
		Bash(fmt.Sprintf("git add -A && git commit -m 'Write the %s' -m 'Proves: %s %[1]s'", part, requirement)),
	})...)
}

// No flag permits anything: a call that would have prompted fails, and so fails the test.
func TestRunTakesAChangeThroughAFailedVerifyAndARejectionWithNoPrompt(t *testing.T) {
	rig := newProvingShop(t)
	rig.Sh("mkdir sub")
	rig.Script("specify", slices.Concat(
		[]Reply{Bash("cd sub"), Bash("dotclaude spec specify login --size large --verify 'sh check.sh'")},
		rig.writes("login", true, loginSpec("hash", "session", "form")...),
		[]Reply{Bash("dotclaude spec specify login")})...)
	rig.Prompt("/dotclaude:specify login large @@specify")

	rig.builds("work-P1-1", "hash", "ok")
	rig.Script("review-P1-1", Say("reject --decision fix-code --finding 'hash.txt:1 has no salt'"))
	rig.Script("work-P1-2", obeyPrepare(), Bash("echo 'and salted' >> hash.txt && git commit -am 'Salt it'"))
	rig.builds("work-P2-1", "session", "bad", rig.inWorktree("stray.txt", "x\n"), Bash("rm stray.txt"))
	rig.Script("work-P2-2", obeyPrepare(), Bash("echo ok > session.txt && git commit -am 'Mend it'"),
		Bash("dotclaude spec verify login/P2 --dry-run --in ."))
	rig.builds("work-P3-1", "form", "ok", Bash("cat hash.txt session.txt"))
	for _, script := range []string{"review-P1-2", "review-P2-1", "review-P3-1"} {
		rig.Script(script, Say("approve"))
	}
	briefs := []specFile{briefFile(1, "hash", ""), briefFile(2, "session", ""), briefFile(3, "form", "P1, P2")}
	session := &follower{
		planning: append(rig.writes("login", false, briefs...), Bash("dotclaude spec plan login")),
		started:  map[string]int{}, reviewing: map[string]bool{},
	}
	rig.Script("run", slices.Repeat([]Reply{{From: session.reply}}, 120)...)
	rig.Prompt("/dotclaude:run login @@run")

	rig.Equal(rig.SQL("select state, proven from v_changes"), "archived|1")
	rig.Equal(rig.SQL(historyOfP1), "planned doing verified doing doing verified approved done")
	const verifyExitCodes = "select package_id, group_concat(exit_code) from v_events where move = 'verify' group by 1"
	rig.Equal(rig.SQL(verifyExitCodes), "P1|0,0\nP2|1,0\nP3|0")
	rig.Equal(rig.SQL("select distinct ground from v_events where verdict = 'approve'"), "reviewer-agent")
	rig.Contains(rig.Sh("dotclaude spec check"), "3 hold")
	rig.Equal(rig.Sh("git worktree list | wc -l"), "1")

	rig.Contains(rig.Sent("run"), "Carry this change as far as it goes: login", "Cut by behaviour")
	if strings.Contains(rig.Sent("run"), "It is needless") {
		t.Error("the text of a case that never came up was loaded")
	}
	rig.Contains(rig.Sent("work-P1-2"), "hash.txt:1 has no salt", "Users can log in.", "`sh check.sh`")
	rig.Contains(rig.Sent("work-P2-1"), "stray.txt is not login/P2's to change")
	rig.Contains(rig.Sent("work-P3-1"), "ok\nand salted\nok")
	rig.Contains(rig.Sent("review-P2-1"), `REQ-2: "session" failed before, passes after`)
	rig.noToolFailed("specify", "work-P1-1", "work-P1-2", "work-P2-1", "work-P2-2", "work-P3-1")
	rig.Equal(strings.ReplaceAll(rig.stopped("run"), ".", ""), "")
}

func TestAdoptBindsRequirementsToTheTestsThatExist(t *testing.T) {
	rig := newProvingShop(t)
	head := rig.Sh("git rev-parse HEAD")
	change := changeFile("login", "medium", "What the shop does.")
	change.text = strings.Replace(change.text, "size:", "type: adopt\nsize:", 1)
	requirements := specFile{"requirements/login.md", "---\nschema: dotclaude-spec/2\nkind: requirements\n" +
		"capability: login\n---\n\n### REQ-1: A readme\n\nThe readme is not empty.\n"}
	rig.Script("reviewer", Bash("cat tests/readme.sh"), Say("approve"))
	rig.coordinate("adopt", slices.Concat(
		[]Reply{
			Bash("git status --short"),
			Bash("dotclaude spec specify login --type adopt --size medium --verify 'sh check.sh'"),
		},
		rig.writes("login", true, change, requirements),
		rig.writes("login", false, specFile{"proofs.yaml", "REQ-1: [\"readme\"]\n"}),
		[]Reply{
			Bash("dotclaude spec specify login"), Bash("dotclaude spec implement login/P1"),
			Bash("dotclaude spec verify login/P1"), calls(agentFor("reviewer", "P1", "reviewer")),
		}),
		map[string][]Reply{"reviewer": {
			Bash("dotclaude spec review login/P1 approve"), Bash("dotclaude spec merge login/P1"),
			Bash("dotclaude spec accept login"), Bash("dotclaude spec archive login"), Bash("dotclaude commit"),
			Bash("dotclaude spec check login"),
		}})
	rig.Prompt("/dotclaude:adopt the readme @@adopt")

	rig.noToolFailed("adopt", "reviewer")
	rig.Contains(rig.Sent("adopt"), "as requirements that its tests show: the readme", "1 hold")
	rig.Contains(rig.Sent("reviewer"), "The readme is not empty.", `"readme"`, "records what the code does already")
	rig.Equal(rig.Sh("git diff --name-only "+head+" HEAD -- . ':!.dotclaude'"), "")

	rig.Sh(": > README.md && git commit -qam 'Empty the readme'")
	out, err := rig.Try("dotclaude", "spec", "check")
	if err == nil || !strings.Contains(out, "REQ-1") {
		t.Errorf("the adopted requirement guards nothing: %s", out)
	}
}
