package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"dotclaude/internal/skills"
)

// skillWait is how long a hook about skills waits for a busy store.
const skillWait = 100 * time.Millisecond

// library returns the skills of the session's project. Claude Code found them where it started, wherever its shell has gone since.
func library(call *Call) *skills.Library {
	return skills.New(cmp.Or(call.Getenv("CLAUDE_PROJECT_DIR"), call.Dir), skills.Options{
		Getenv: call.Getenv, Now: call.Now, Wait: skillWait,
		Warn: func(message string) { call.Failed(errors.New(message)) },
	})
}

// briefOnSkills runs the weekly curation if it is due, and then tells the session the ranks.
func briefOnSkills(ctx context.Context, call *Call) (Answer, error) {
	library := library(call)
	curation, err := library.CurateWeekly(ctx)
	report := curationReport(curation)
	return Answer{Message: report, Context: paragraphs(report, library.Briefing(ctx))}, err
}

func curationReport(curation skills.Curation) string {
	const named = 10
	var lines, names []string
	for _, move := range curation.Archived[:min(named, len(curation.Archived))] {
		names = append(names, move.Name)
	}
	if rest := len(curation.Archived) - named; rest > 0 {
		names = append(names, fmt.Sprintf("and %d more", rest))
	}
	if names != nil {
		lines = append(lines, "dotclaude archived learned skills that had fallen out of use: "+strings.Join(names, ", ")+
			". They are in .dotclaude/skill-archive/; commit the move, or undo it with `dotclaude skill restore <name>`.")
	}
	if len(curation.Stuck) > 0 {
		lines = append(lines, fmt.Sprintf("dotclaude could not archive %d of the skills that are due. Run `dotclaude skill curate` to see why.", len(curation.Stuck)))
	}
	return strings.Join(lines, "\n")
}

// countTypedSkill hears a skill that the user typed, which fires no tool event.
func countTypedSkill(ctx context.Context, call *Call) (Answer, error) {
	return countSkill(ctx, call, call.Get("command_name").Str)
}

// countCalledSkill hears a skill that the model called, once Claude Code has accepted the call.
func countCalledSkill(ctx context.Context, call *Call) (Answer, error) {
	return countSkill(ctx, call, call.Input("skill"))
}

func countSkill(ctx context.Context, call *Call, command string) (Answer, error) {
	if strings.Contains(command, ":") { // a plugin's skill
		return Answer{}, nil
	}
	skill, counted, err := library(call).CountHostUse(ctx, strings.TrimPrefix(command, "/"))
	if !counted {
		return Answer{}, err
	}
	return Answer{Context: skill.OutcomeRequest()}, nil
}
