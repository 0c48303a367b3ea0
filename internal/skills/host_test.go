package skills

import (
	"fmt"
	"strings"
	"testing"

	"dotclaude/store"
)

func TestTheBriefingKeepsToItsBudgetAndToTheRanks(t *testing.T) {
	r := newFixture(t)
	for i := range 200 {
		put(t, r.Root, fmt.Sprintf(".agents/skills/s%03d", i), "---\ndescription: "+strings.Repeat("é", 2000)+"\n---\n")
	}
	r.repeat(1, store.SkillLoad, "s150")
	briefing := r.Briefing(t.Context())
	lines := strings.Split(strings.TrimSpace(briefing), "\n")
	shown := len(lines) - 2
	if len(briefing) > BriefingBudget {
		t.Errorf("it has %d bytes", len(briefing))
	}
	inRankOrder := strings.HasPrefix(lines[1], "- s150: é") && strings.HasPrefix(lines[2], "- s000: é")
	countsTheRest := strings.HasPrefix(lines[len(lines)-1], fmt.Sprintf("And %d more", 200-shown))
	if !inRankOrder || !countsTheRest {
		t.Error(briefing)
	}
}
