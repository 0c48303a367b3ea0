package hook

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"dotclaude/internal/skills"
)

// skillWait is how long a hook about skills waits for a busy store.
const skillWait = 100 * time.Millisecond

// library returns the skills of the session's project. Claude Code found them in the folder where it started.
func library(call *Call) *skills.Library {
	return skills.New(call.sessionDir(), skills.Options{
		Getenv: call.Getenv,
		Now:    call.Now,
		Wait:   skillWait,
		Warn:   func(message string) { call.Failed(errors.New(message)) },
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
	var lines []string
	if len(curation.Archived) > 0 {
		lines = append(lines, "dotclaude archived learned skills that had fallen out of use: "+
			archivedNames(curation.Archived)+". They are in .dotclaude/skill-archive/; "+
			"commit the move, or undo it with `dotclaude skill restore <name>`.")
	}
	if len(curation.Stuck) > 0 {
		lines = append(lines, fmt.Sprintf("dotclaude could not archive %d of the skills that are due. "+
			"Run `dotclaude skill curate` to see why.", len(curation.Stuck)))
	}
	return strings.Join(lines, "\n")
}

// archivedNames lists the first ten names, and counts the rest.
func archivedNames(archived []skills.Relocation) string {
	const named = 10
	var names []string
	for _, skill := range archived[:min(named, len(archived))] {
		names = append(names, skill.Name)
	}
	if len(archived) > named {
		names = append(names, fmt.Sprintf("and %d more", len(archived)-named))
	}
	return strings.Join(names, ", ")
}

// countTypedSkill handles a skill that the user typed, which fires no tool event.
func countTypedSkill(ctx context.Context, call *Call) (Answer, error) {
	return countSkill(ctx, call, call.Get("command_name").Str)
}

// countCalledSkill handles a skill that the model called, once Claude Code has accepted the call.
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
