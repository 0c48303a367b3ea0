package handoff

import (
	"strings"
	"testing"
)

func TestResumePromptHasNoEscapesOrOverrides(t *testing.T) {
	prompt := resumePrompt("h.md", "\x1b[31mFAIL\x1b[0m\n\tnext", "a/P1 (\u202eשלום\u202c 👩\u200d💻) is doing")
	for _, want := range []string{"<handoff>\nFAIL\n\tnext\n</handoff>", "a/P1 (שלום 👩\u200d💻) is doing"} {
		if !strings.Contains(prompt, want) {
			t.Errorf("%q lacks %q", prompt, want)
		}
	}
}
