package hook

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"dotclaude/internal/agent/handoff"
	"dotclaude/internal/project"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/phrase"
	"dotclaude/internal/view"
	"dotclaude/internal/view/steps"
	"dotclaude/store"
)

// briefOnChange tells a new session where the open change stands.
func briefOnChange(ctx context.Context, call *Call) (Answer, error) {
	var status view.Status
	err := call.withStore(ctx, project.Access{Wait: briefly}, func(p *project.Project, s *store.Store) error {
		w := workspace.New(p, s)
		change, err := w.Change(ctx, "")
		if err != nil {
			return err
		}
		status, err = view.ReadStatus(ctx, w, change)
		return err
	})
	switch {
	case err == nil:
		return Answer{Context: changeBriefing(status)}, nil
	case errors.Is(err, workspace.ErrNoChange):
		return Answer{}, nil
	case !noStore(err):
		return Answer{Message: "dotclaude: " + err.Error()}, nil
	}
	p, err := project.Find(call.Dir, call.Getenv, call.Now)
	if err == nil && textfile.Exists(p.Path(project.SpecDir)) {
		return Answer{Context: "This project has dotclaude specs, but this clone has no store yet. " +
			"`dotclaude spec status` builds it and shows the open change."}, nil
	}
	return Answer{}, nil
}

func changeBriefing(status view.Status) string {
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
			lines = append(lines, describeSteps(status.ID, ofKind))
		}
	}
	if status.Status != store.StateDraft {
		lines = append(lines, "All of that in one: /dotclaude:run "+status.ID)
	}
	const closing = "The user types these commands. " + handoff.OnlyWhatWasAsked +
		" `dotclaude spec status` has the details."
	return strings.Join(append(lines, closing), "\n")
}

// describeSteps names the subjects of the steps of one kind and the skill that takes them on. The reason of the first
// has a line of its own.
func describeSteps(change string, ofKind []steps.Step) string {
	first := ofKind[0]
	subjects := lists.Map(ofKind, func(step steps.Step) string { return cmp.Or(step.Package, "the change") })
	line := fmt.Sprintf("To %s: %s", first.Kind, phrase.List(subjects))
	if skill := skillFor(change, first); skill != "" {
		line += ", with " + skill
	}
	if len(ofKind) > 1 {
		return line + "\n  For " + subjects[0] + ", " + first.Reason
	}
	return line + "\n  " + first.Reason
}

// skillFor returns the slash command that takes a step on, or "" if none does.
func skillFor(change string, step steps.Step) string {
	switch step.Kind {
	case steps.Merge:
		return "/dotclaude:merge " + change + "/" + step.Package
	case steps.Fix, steps.Decide, steps.Verify:
		if step.Package == "" {
			return ""
		}
		return "/dotclaude:implement " + change
	}
	return fmt.Sprintf("/dotclaude:%s %s", step.Kind, change)
}
