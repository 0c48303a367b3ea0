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
	// fullContext is over 60% of the 400,000 tokens at which the host compacts, and far below 60% of the
	// model's window.
	fullContext = 300_000
	resumeText  = "Go on with the work of an earlier conversation"
	// clearDelay is longer than the mod waits before it clears. A prompt within that time would call the clear off.
	clearDelay = 2 * time.Second
)

// handoffRig returns a rig in a mode, whose model writes the text whenever it is given a path for a handoff.
func handoffRig(t *testing.T, mode, text string) *Rig {
	rig := New(t)
	if mode != "" {
		rig.Sh("claude plugin uninstall dotclaude@dotclaude")
		rig.Sh("claude plugin install dotclaude@dotclaude --config mainHandover=" + mode)
	}
	rig.Otherwise(func(r *Request) Reply {
		reply := Say("done")
		path := handoffPath(r)
		if path != "" {
			reply = Call("Write", Input{"file_path": path, "content": text})
		}
		if !strings.Contains(r.Text(), resumeText) {
			reply.Tokens = fullContext
		}
		return reply
	})
	return rig
}

// startWarm starts a session with one small exchange. The host sizes its window by the first reply, and starts
// the transcript after it.
func startWarm(rig *Rig, flags ...string) *Terminal {
	rig.Script("hello", Say("hello there"))
	terminal := rig.Interactive(flags...)
	terminal.Type("@@hello with the OLD-PROMPT")
	terminal.Await("hello there")
	terminal.awaitIdle()
	return terminal
}

// askForHandoff opens the sentence in which the plugin asks for a handoff.
const askForHandoff = "The path for this handoff is"

// handoffPath returns the path at which a request asks for a handoff, or "".
func handoffPath(r *Request) string {
	match := regexp.MustCompile(askForHandoff + ` (/\S+\.md)`).FindStringSubmatch(r.Latest())
	if match == nil {
		return ""
	}
	return match[1]
}

func writeHandoff() Reply {
	return Reply{From: func(r *Request) Reply {
		return Call("Write", Input{"file_path": handoffPath(r), "content": fullHandoff})
	}}
}

// awaitResume waits for the first request of the conversation that the resume prompt starts, and checks that
// it is a new one.
func awaitResume(rig *Rig) {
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
	terminal := startWarm(rig)
	terminal.Type("@@work")
	awaitResume(rig)
	notes := strings.Count(rig.Sent(), "Wrap up")
	if notes != 1 {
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
	awaitResume(rig)
	session.Close()
	rig.Contains(rig.Sent(), "the package login/P1 is merged", "The change login is implementing. Packages done: 1")
	asks := strings.Count(rig.Sent(), askForHandoff)
	if asks != 1 {
		t.Errorf("asked %d times for one merge", asks)
	}
}

func TestAnIncompleteHandoffClearsNothing(t *testing.T) {
	rig := handoffRig(t, "auto", partialHandoff)
	terminal := startWarm(rig)
	terminal.Type("first")
	terminal.Await("the context was not cleared")
	terminal.Type("second")
	rig.Await("the second try", func() bool {
		return strings.Count(rig.Sent(), "the handoff is not complete yet") == 2
	})
	terminal.awaitIdle()
	terminal.Type("third")
	terminal.Await("Claude was asked twice")
	rig.Script("last", Say("still here"))
	terminal.Type("@@last")
	terminal.Await("still here")
	assertOneSession(rig)
	rig.Contains(rig.Sent(), "the section Constraints is empty", "has no section Next step")
	asks := strings.Count(rig.Sent(), askForHandoff)
	if asks != 2 {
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
	terminal := startWarm(rig)
	terminal.Type("go on")
	terminal.Await("the context is 75% full. Type /dotclaude:handoff")
	assertOneSession(rig)
	terminal.Type("/dotclaude:handoff @@typed")
	awaitResume(rig)
	rig.Contains(rig.Sent("typed"), "This turn writes only the handoff", ".md is complete.")
	rig.Equal(rig.Sh("git status --porcelain"), "")
}

func TestAutoModeWaitsForARunningAgent(t *testing.T) {
	rig := handoffRig(t, "auto", fullHandoff)
	release := make(chan struct{})
	finish := sync.OnceFunc(func() { close(release) })
	defer finish()
	rig.Script("work", calls(Spawn("dotclaude:investigator", "@@slow")),
		Reply{Text: "waiting for it", Tokens: fullContext})
	rig.Script("slow", Reply{From: func(*Request) Reply {
		<-release
		return Say("found it")
	}})
	rig.Script("ping", Reply{Text: "pong", Tokens: fullContext})
	terminal := startWarm(rig, "--allowedTools=Agent")
	terminal.Type("@@work")
	terminal.Await("waiting for it")
	terminal.Type("@@ping")
	terminal.Await("pong")
	if strings.Contains(rig.Sent(), askForHandoff) {
		t.Fatal("asked for a handoff while the agent ran")
	}
	finish()
	awaitResume(rig)
}

func TestAnInterruptedHandoffClearsNothing(t *testing.T) {
	rig := handoffRig(t, "", fullHandoff)
	rig.Script("typed", writeHandoff(), Reply{Text: "too late", Delay: time.Hour})
	rig.Script("after", Say("still here"))
	rig.Script("again", Say("and here"))
	terminal := startWarm(rig)
	terminal.Type("/dotclaude:handoff @@typed")
	rig.AwaitRequests("typed", 2) // the file is written
	terminal.tmux("send-keys", "Escape")
	terminal.Await("What should Claude do instead")
	time.Sleep(clearDelay)
	terminal.Type("@@after")
	terminal.Await("still here")
	time.Sleep(clearDelay)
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
	// Without the mod, the hook knows only the model's window, and the tokens in the transcript.
	rig.Script("work", fillsContext(650_000), Reply{Text: "full", Tokens: 650_000})
	rig.Script("new", Say("here"))
	rig.Env = append(rig.Env, "DISABLE_AUTO_COMPACT=1")
	terminal := startWarm(rig, "--allowedTools=Bash")
	terminal.Type("@@work")
	terminal.Await("type /clear")
	assertOneSession(rig)
	terminal.Type("/clear")
	terminal.Await("Claude was pointed to the handoff")
	terminal.Type("@@new")
	rig.AwaitRequests("new", 1)
	newest := filepath.Join(rig.Project, rig.Sh("dotclaude handoff newest"))
	rig.Contains(rig.Sent("new"), "left a handoff in "+newest)
}

func TestAPromptTypedAfterTheFileWasWrittenIsNotClearedAway(t *testing.T) {
	for name, open := range map[string]func(*Rig) func(string){
		"terminal": func(rig *Rig) func(string) { return startWarm(rig).Type },
		"stream":   func(rig *Rig) func(string) { return rig.Open().Type },
	} {
		t.Run(name, func(t *testing.T) {
			rig := handoffRig(t, "", fullHandoff)
			sent := make(chan struct{})
			finish := sync.OnceFunc(func() { close(sent) })
			defer finish()
			rig.Script("typed", writeHandoff(), Reply{From: func(*Request) Reply {
				<-sent
				return Reply{Text: "written", Delay: time.Second} // for the host to read the prompt
			}})
			rig.Script("late", Say("noted"))
			rig.Script("last", Say("still here"))
			send := open(rig)
			send("/handoff @@typed")
			rig.AwaitRequests("typed", 2) // the file is written
			send("@@late one more constraint")
			finish()
			rig.AwaitRequests("late", 1)
			time.Sleep(clearDelay) // a clear that was queued would run as soon as the session is idle
			send("@@last")
			rig.AwaitRequests("last", 1)
			assertOneSession(rig)
		})
	}
}
