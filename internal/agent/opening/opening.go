// Package opening tells a new session, on any host, where the open change stands.
package opening

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"dotclaude/internal/agent/handoff"
	"dotclaude/internal/project"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/phrase"
	"dotclaude/internal/view"
	"dotclaude/internal/view/steps"
	"dotclaude/store"
)

// patience is how long the start of a session waits for a busy store.
const patience = 60 * time.Millisecond

// Skill returns what a user types on the host for a skill, such as "run".
type Skill func(name string) string

// Host is what a briefing needs to know of the session's host.
type Host struct {
	Skill Skill
	// Handoffs says that a session there may resume a handoff.
	Handoffs bool
}

// Briefing returns the text for a session that starts in dir, or "" if there is nothing to say.
// It never creates, builds or upgrades a store.
func Briefing(
	ctx context.Context, dir string, getenv func(string) string, now func() time.Time, host Host,
) (string, error) {
	p, err := project.Find(dir, getenv, now)
	if errors.Is(err, git.ErrNoRepository) || errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	p.ForAgent = true
	status, err := readStatus(ctx, p)
	switch {
	case err == nil:
		return changeBriefing(status, host), nil
	case errors.Is(err, workspace.ErrNoChange):
		return "", nil
	case !errors.Is(err, fs.ErrNotExist):
		return "", err
	case textfile.Exists(p.Path(project.SpecDir)):
		return "This project has dotclaude specs, but this clone has no store yet. " +
			"`dotclaude spec status` builds it and shows the open change.", nil
	}
	return "", nil
}

func readStatus(ctx context.Context, p *project.Project) (view.Status, error) {
	s, err := p.Open(ctx, project.Access{Wait: patience})
	if err != nil {
		return view.Status{}, err
	}
	defer s.Close()
	w := workspace.New(p, s)
	change, err := w.Change(ctx, "")
	if err != nil {
		return view.Status{}, err
	}
	return view.ReadStatus(ctx, w, change)
}

func changeBriefing(status view.Status, host Host) string {
	head := fmt.Sprintf("The open dotclaude change is %s (%s, %s).", status.ID, status.Size, status.Status)
	if status.Type != store.TypeFeature {
		head += fmt.Sprintf(" Its type is %s.", status.Type)
	}
	if status.Total > 0 {
		head += fmt.Sprintf(" Packages done: %d of %d.", status.Done, status.Total)
	}
	if status.Unsynced || status.Problem != "" {
		head += "\nIts journal and the store differ."
		if status.NextStep.Kind == steps.Fix {
			head += " First: " + status.NextStep.Reason + "."
		}
		return head + " Next: `dotclaude sync`."
	}
	lines := []string{head}
	for _, kind := range steps.Kinds() {
		ofKind := lists.Filter(status.Steps, func(step steps.Step) bool { return step.Kind == kind })
		if len(ofKind) > 0 && kind != steps.Wait {
			lines = append(lines, describeSteps(status.ID, ofKind, host.Skill))
		}
	}
	if status.Status != store.StateDraft {
		lines = append(lines, "All of that in one: "+host.Skill("run")+" "+status.ID)
	}
	limit := handoff.NoUnaskedPhase
	if host.Handoffs {
		limit = handoff.OnlyWhatWasAsked
	}
	closing := "The user types these commands. " + limit + " `dotclaude spec status` has the details."
	return strings.Join(append(lines, closing), "\n")
}

// describeSteps names the subjects of the steps of one kind and the skill that takes them on. The reason of the first
// has a line of its own.
func describeSteps(change string, ofKind []steps.Step, skill Skill) string {
	first := ofKind[0]
	subjects := lists.Map(ofKind, func(step steps.Step) string { return cmp.Or(step.Package, "the change") })
	line := fmt.Sprintf("To %s: %s", first.Kind, phrase.List(subjects))
	if typed := skillFor(change, first, skill); typed != "" {
		line += ", with " + typed
	}
	if len(ofKind) > 1 {
		return line + "\n  For " + subjects[0] + ", " + first.Reason
	}
	return line + "\n  " + first.Reason
}

// skillFor returns what the user types to take a step on, or "" if no skill does.
func skillFor(change string, step steps.Step, skill Skill) string {
	switch step.Kind {
	case steps.Merge:
		return skill("merge") + " " + change + "/" + step.Package
	case steps.Fix, steps.Decide, steps.Verify:
		if step.Package == "" {
			return ""
		}
		return skill("implement") + " " + change
	}
	return skill(string(step.Kind)) + " " + change
}
