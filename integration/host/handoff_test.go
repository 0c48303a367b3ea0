//go:build host

package host

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"
)

const (
	constraint  = "> Never touch the billing tables, «not even» for a test && no new dependencies."
	fullHandoff = "## Goal\nAdd login.\n## Constraints\n" + constraint + "\n## State\nThe form is done.\n" +
		"## Next step\nWrite the session test.\n## Ruled out\nJWT: cannot be revoked.\n"
	partialHandoff = "## Goal\nAdd login.\n## Constraints\n## State\nThe fo"
	// fullContext is over 60% of the 400,000 tokens at which the host compacts, and far below 60% of the model's window.
	fullContext = 300_000
	resumeText  = "Go on with the work of an earlier conversation"
)

// handoffRig returns a rig in a mode, whose model writes the text whenever it is given a path for a handoff.
func handoffRig(t *testing.T, mode, text string) *Rig {
	rig := New(t)
	if mode != "" {
		rig.Sh("claude plugin uninstall dotclaude@dotclaude && claude plugin install dotclaude@dotclaude --config mainHandover=" + mode)
	}
	rig.Otherwise(func(r *Request) Reply {
		reply := Say("done")
		if path := handoffPath(r); path != "" {
			reply = Call("Write", Input{"file_path": path, "content": text})
		}
		if !strings.Contains(r.Text(), resumeText) {
			reply.Tokens = fullContext
		}
		return reply
	})
	return rig
}

// warm starts a session with one small exchange. The host sizes its window by the first reply, and starts the transcript after it.
func warm(rig *Rig, flags ...string) *Terminal {
	rig.Script("hello", Say("hello there"))
	terminal := rig.Interactive(flags...)
	terminal.Type("@@hello with the OLD-PROMPT")
	terminal.Await("hello there")
	terminal.awaitIdle()
	return terminal
}

func handoffPath(r *Request) string {
	if match := regexp.MustCompile(`The path for this handoff is (/\S+\.md)`).FindStringSubmatch(r.Latest()); match != nil {
		return match[1]
	}
	return ""
}

func writeHandoff() Reply {
	return Reply{From: func(r *Request) Reply {
		return Call("Write", Input{"file_path": handoffPath(r), "content": fullHandoff})
	}}
}

// resumed waits for the first request of the conversation that the resume prompt starts, and checks that it is a new one.
func resumed(rig *Rig) {
	rig.t.Helper()
	var found *Request
	rig.Await("the resume prompt", func() bool {
		for _, request := range rig.Requests() {
			if strings.Contains(request.Latest(), resumeText) {
				found = request
				return true
			}
		}
		return false
	})
	if found.Session == rig.Requests()[0].Session || strings.Contains(found.Text(), "OLD-PROMPT") {
		rig.t.Error("the context was not cleared")
	}
	rig.Contains(found.Latest(), constraint, "JWT: cannot be revoked.")
}

func assertOneSession(rig *Rig) {
	rig.t.Helper()
	for _, request := range rig.Requests() {
		if request.Session != rig.Requests()[0].Session || strings.Contains(request.Text(), resumeText) {
			rig.t.Fatal("the context was cleared")
		}
	}
}

func TestAutoModeWritesClearsAndResumesWithNoInput(t *testing.T) {
	rig := handoffRig(t, "auto", fullHandoff)
	step := Bash("echo working")
	step.Tokens = fullContext
	rig.Script("work", step, step, Reply{Text: "wrapped up", Tokens: fullContext})
	terminal := warm(rig)
	terminal.Type("@@work")
	resumed(rig)
	if notes := strings.Count(rig.Sent(), "Wrap up"); notes != 1 {
		t.Errorf("asked to wrap up %d times, want once", notes)
	}
	rig.Contains(rig.Sent(), "the context is 75% full")
	rig.Equal(rig.Sh("git status --porcelain"), "")
}

func TestAutoModeHandsOverAfterAMergeWithTheLiveState(t *testing.T) {
	rig := handoffRig(t, "auto", fullHandoff)
	rig.Sh(`dotclaude spec specify login --size trivial --verify true
		sed -i 's/^\[NEEDS.*/Users can log in./' .dotclaude/spec/changes/login/change.md
		dotclaude spec specify login && dotclaude spec implement P1
		touch login.txt && git add login.txt && git commit -qm login
		dotclaude spec verify P1 && dotclaude spec review P1 approve
		echo 'dotclaude spec merge P1' > ../finish.sh`)
	rig.Script("work", Bash("sh ../finish.sh"), Say("merged"))
	session := rig.Open(AllowAll)
	session.Type("@@work on the OLD-PROMPT")
	resumed(rig)
	session.Close()
	rig.Contains(rig.Sent(), "the package login/P1 is merged", "The change login is implementing. Packages done: 1")
	if asks := strings.Count(rig.Sent(), "The path for this handoff is"); asks != 1 {
		t.Errorf("asked %d times for one merge", asks)
	}
}

func TestAnIncompleteHandoffClearsNothing(t *testing.T) {
	rig := handoffRig(t, "auto", partialHandoff)
	terminal := warm(rig)
	terminal.Type("first")
	terminal.Await("the context was not cleared")
	terminal.Type("second")
	rig.Await("the second try", func() bool { return strings.Count(rig.Sent(), "the handoff is not complete yet") == 2 })
	terminal.awaitIdle()
	terminal.Type("third")
	terminal.Await("Claude was asked twice")
	rig.Script("last", Say("still here"))
	terminal.Type("@@last")
	terminal.Await("still here")
	assertOneSession(rig)
	rig.Contains(rig.Sent(), "the section Constraints is empty", "has no section Next step")
	if asks := strings.Count(rig.Sent(), "The path for this handoff is"); asks != 2 {
		t.Errorf("asked %d times, want twice", asks)
	}
}

func TestManualModeHintsAndATypedHandoffWritesOneFileAndResumes(t *testing.T) {
	rig := handoffRig(t, "", fullHandoff)
	rig.Script("typed", Reply{From: func(r *Request) Reply {
		return Reply{Tools: []Tool{
			{"Write", Input{"file_path": filepath.Join(rig.Project, "other.txt"), "content": "x"}},
			{"Write", Input{"file_path": handoffPath(r), "content": fullHandoff}},
		}}
	}}, Bash("dotclaude handoff check"), Say("written"))
	terminal := warm(rig)
	terminal.Type("go on")
	terminal.Await("the context is 75% full. Type /dotclaude:handoff")
	assertOneSession(rig)
	terminal.Type("/dotclaude:handoff @@typed")
	resumed(rig)
	rig.Contains(rig.Sent("typed"), "This turn writes only the handoff", ".md is complete.")
	rig.Equal(rig.Sh("git status --porcelain"), "")
}

func TestAutoModeWaitsForARunningAgent(t *testing.T) {
	rig := handoffRig(t, "auto", fullHandoff)
	release := make(chan struct{})
	finish := sync.OnceFunc(func() { close(release) })
	defer finish()
	rig.Script("work", Reply{Tools: []Tool{Spawn("dotclaude:investigator", "@@slow")}}, Reply{Text: "waiting for it", Tokens: fullContext})
	rig.Script("slow", Reply{From: func(*Request) Reply { <-release; return Say("found it") }})
	rig.Script("ping", Reply{Text: "pong", Tokens: fullContext})
	terminal := warm(rig, "--allowedTools=Agent")
	terminal.Type("@@work")
	terminal.Await("waiting for it")
	terminal.Type("@@ping")
	terminal.Await("pong")
	if strings.Contains(rig.Sent(), "The path for this handoff is") {
		t.Fatal("asked for a handoff while the agent ran")
	}
	finish()
	resumed(rig)
}

func TestAnInterruptedHandoffClearsNothing(t *testing.T) {
	rig := handoffRig(t, "", fullHandoff)
	rig.Script("typed", writeHandoff(), Reply{Text: "too late", Delay: time.Hour})
	rig.Script("after", Say("still here"))
	rig.Script("again", Say("and here"))
	terminal := warm(rig)
	terminal.Type("/dotclaude:handoff @@typed")
	rig.Await("the written file", func() bool { return len(rig.Requests("typed")) == 2 })
	terminal.tmux("send-keys", "Escape")
	terminal.Await("What should Claude do instead")
	terminal.Type("@@after")
	terminal.Await("still here")
	terminal.Type("@@again")
	terminal.Await("and here")
	assertOneSession(rig)
}

func TestWithoutTheModATypedClearIsPointedToTheHandoff(t *testing.T) {
	rig := handoffRig(t, "auto", fullHandoff)
	hooks := filepath.Join(rig.Config, "dotclaude", "plugin", "hooks", "hooks.json")
	text, err := os.ReadFile(hooks)
	rig.check(err)
	rig.Write(hooks, regexp.MustCompile(`"modules": \[.*\],`).ReplaceAllString(string(text), ""))
	// Without the mod, the hook knows only the model's window, and a transcript that can be one reply behind.
	step := Bash("sleep 1")
	step.Tokens = 650_000
	rig.Script("work", step, Reply{Text: "full", Tokens: 650_000})
	rig.Script("new", Say("here"))
	rig.Env = append(rig.Env, "DISABLE_AUTO_COMPACT=1")
	terminal := warm(rig)
	terminal.Type("@@work")
	terminal.Await("type /clear")
	assertOneSession(rig)
	terminal.Type("/clear")
	terminal.Await("Claude was pointed to the handoff")
	terminal.Type("@@new")
	rig.Await("the new conversation", func() bool { return len(rig.Requests("new")) > 0 })
	rig.Contains(rig.Sent("new"), "left a handoff in "+filepath.Join(rig.Project, rig.Sh("dotclaude handoff newest")))
}

// awaitIdle waits until no turn runs, so that the next line starts one and does not join one.
func (t *Terminal) awaitIdle() { t.Await("? for shortcuts") }

func TestAPromptTypedAfterTheFileWasWrittenIsNotClearedAway(t *testing.T) {
	for name, open := range map[string]func(*Rig) func(string){
		"terminal": func(rig *Rig) func(string) { return warm(rig).Type },
		"stream":   func(rig *Rig) func(string) { return rig.Open().Type },
	} {
		t.Run(name, func(t *testing.T) {
			rig := handoffRig(t, "", fullHandoff)
			rig.Script("typed", writeHandoff(), Reply{Text: "written", Delay: 3 * time.Second})
			rig.Script("late", Say("noted"))
			rig.Script("last", Say("still here"))
			send := open(rig)
			send("/handoff @@typed")
			rig.Await("the written file", func() bool { return len(rig.Requests("typed")) == 2 })
			send("@@late one more constraint")
			rig.Await("the late prompt", func() bool { return len(rig.Requests("late")) > 0 })
			time.Sleep(2 * time.Second) // a clear that was queued would run as soon as the session is idle
			send("@@last")
			rig.Await("the last prompt", func() bool { return len(rig.Requests("last")) > 0 })
			assertOneSession(rig)
		})
	}
}
