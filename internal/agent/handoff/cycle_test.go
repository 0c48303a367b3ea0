package handoff

import (
	"os"
	"strings"
	"testing"
	"time"

	"dotclaude/internal/sys/textfile"
)

// chat plays one conversation. Each event reopens the session, as each hook does.
type chat struct {
	*testing.T
	config string
	Turn
}

func newChat(t *testing.T, mode Mode) *chat {
	turn := Turn{Mode: mode, Context: Context{Used: 60, Window: 100}, Folder: Locate(t.TempDir()), Now: time.Now()}
	return &chat{T: t, config: t.TempDir(), Turn: turn}
}

func (c *chat) on(event func(*Session)) {
	session := Open(c.config, "id")
	event(session)
	c.must(session.Save())
}

func (c *chat) must(err error) {
	if err != nil {
		c.Fatal(err)
	}
}

// expect checks that the event says the text, to either party, or nothing if the text is empty.
func (c *chat) expect(text string, event func(*Session) (Cue, error)) {
	c.Helper()
	c.on(func(s *Session) {
		c.Helper()
		cue, err := event(s)
		c.must(err)
		said := cue.Claude + cue.User
		if !strings.Contains(said, text) || (text == "" && said != "") {
			c.Fatalf("said %q, want %q", said, text)
		}
	})
}

func (c *chat) stop(text string) {
	c.Helper()
	c.expect(text, func(s *Session) (Cue, error) { return s.Stop(c.Turn) })
}

func (c *chat) step(text string) {
	c.Helper()
	c.expect(text, func(s *Session) (Cue, error) { return s.Step(c.Mode, func() Context { return c.Context }) })
}

func (c *chat) write(text string) {
	c.on(func(s *Session) { c.must(textfile.Replace(s.Request.Path, []byte(text))) })
}

func (c *chat) complete(reason string, clears bool) {
	c.Helper()
	c.on(func(s *Session) {
		c.Helper()
		path := s.Complete(reason)
		if (path != "") != clears {
			c.Fatalf("clears on %q, want %t", path, clears)
		}
	})
}

const asks = "write one now"

func TestManualModeHintsOncePerTrigger(t *testing.T) {
	c := newChat(t, ParseMode("sometimes"))
	c.Context.Used = 59
	c.stop("")
	c.Context.Used = 61
	c.step("")
	c.stop("61% full. Type /dotclaude:handoff")
	c.stop("")
	c.Finished = "P1 is merged"
	c.stop("P1 is merged")
	c.stop("")
	c.Context.Used = 5 // compacted
	c.stop("")
	c.Context.Used = 70
	c.stop("70% full")
}

func TestAMergeIsDealtWithOnlyOnceNoAgentIsAtWork(t *testing.T) {
	for mode, cue := range map[Mode]string{Manual: "P1 is merged. Type /dotclaude:handoff", Auto: asks} {
		c := newChat(t, mode)
		c.Context.Used = 10
		c.Finished = "P1 is merged"
		c.AgentsRunning = true
		c.stop("")
		c.AgentsRunning = false
		c.stop(cue)
	}
}

func TestOffSaysNothingAndNeverClears(t *testing.T) {
	c := newChat(t, Off)
	c.step("")
	c.stop("")
	c.on(func(s *Session) { s.Typed(c.Folder, c.Now) })
	c.write(whole)
	c.stop("type /clear")
	c.complete("answer", false)
}

func TestAutoModeWaitsTwoTurnsAsksOnceMoreThenHints(t *testing.T) {
	c := newChat(t, Auto)
	c.step("Wrap up")
	c.step("")
	for range 2 {
		c.stop(asks)
		c.stop("not cleared")
		c.complete("answer", false)
	}
	c.stop("asked twice")
	c.stop("")
}

func TestAFileAtTheFirstPathCountsAfterARetry(t *testing.T) {
	c := newChat(t, Auto)
	c.stop(asks)
	c.write("## Goal\nAdd login.")
	c.step("has no section State")
	c.stop("not cleared")
	c.Now = c.Now.Add(time.Minute)
	c.stop(asks)
	c.write(whole)
	c.stop("type /clear")
	c.complete("answer", true)
	c.complete("answer", false)
	c.stop("") // without the mod the conversation goes on, and is not asked again
}

func TestAutoModeWaitsForAgentsAndThenWantsANewFile(t *testing.T) {
	c := newChat(t, Auto)
	c.AgentsRunning = true
	c.stop("")
	c.AgentsRunning = false
	c.stop(asks)
	c.write(whole)
	c.AgentsRunning = true
	c.stop("")
	c.complete("answer", false)
	c.AgentsRunning = false
	c.stop(asks)
	c.stop("does not exist")
}

func TestAutoModeWaitsAfterAnInterruptionUntilTheUserSpeaks(t *testing.T) {
	c := newChat(t, Auto)
	c.stop(asks)
	c.write(whole)
	c.complete("aborted", false)
	c.step("")
	c.stop("") // a turn that an agent's report started
	c.complete("answer", false)
	c.on((*Session).Prompted)
	c.stop(asks)
}

func TestAResumedConversationThatStartsFullDoesNotLoop(t *testing.T) {
	c := newChat(t, Auto)
	c.must(textfile.Replace(c.Folder.NewPath(c.Now), []byte(whole)))
	inherit := func(s *Session) (Cue, error) { return s.Inherit(c.Folder, c.Now) }
	c.expect("left a handoff", inherit)
	c.expect("", inherit)
	c.step("")
	c.stop("Type /dotclaude:handoff")
	c.Context.Used = 10
	c.step("")
	c.Context.Used = 60
	c.stop(asks)

	c.on((*Session).End)
	left, err := os.ReadDir(c.config + "/dotclaude-handoff")
	c.must(err)
	if len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestNoConversationIsPointedToAnOldOrPartialHandoff(t *testing.T) {
	ages := map[string]time.Duration{whole: 8 * 24 * time.Hour, "## Goal\nAdd login.": 0}
	for text, age := range ages {
		c := newChat(t, Manual)
		c.must(textfile.Replace(c.Folder.NewPath(c.Now.Add(-age)), []byte(text)))
		c.expect("", func(s *Session) (Cue, error) { return s.Inherit(c.Folder, c.Now) })
	}
}
