package hook

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"dotclaude/internal/flow"
	"dotclaude/internal/project"
	"dotclaude/internal/sys/textfile"
	"dotclaude/store"
)

// briefOnChange tells a new session where the open change stands.
func briefOnChange(ctx context.Context, call *Call) (Answer, error) {
	var status flow.Status
	err := call.withStore(ctx, project.Access{Wait: briefly}, func(p *project.Project, s *store.Store) error {
		f := flow.New(p, s)
		change, err := f.Change(ctx, "")
		if err == nil {
			status, err = f.Status(ctx, change)
		}
		return err
	})
	switch {
	case err == nil:
		return Answer{Context: changeBriefing(status)}, nil
	case errors.Is(err, flow.ErrNoChange):
		return Answer{}, nil
	case !noStore(err):
		return Answer{Message: "dotclaude: " + err.Error()}, nil
	}
	if p, err := project.Find(call.Dir, call.Getenv, call.Now); err == nil && textfile.Exists(p.Path(project.SpecDir)) {
		return Answer{Context: "This project has dotclaude specs, but this clone has no store yet. `dotclaude spec status` builds it and shows the open change."}, nil
	}
	return Answer{}, nil
}

func changeBriefing(status flow.Status) string {
	lines := []string{fmt.Sprintf("The open dotclaude change is %s (%s, %s).", status.ID, status.Size, status.Status)}
	if status.Total > 0 {
		lines[0] += fmt.Sprintf(" Packages done: %d of %d.", status.Done, status.Total)
	}
	if status.Unsynced || status.Problem != "" {
		return lines[0] + "\nIts journal and the store differ. Next: `dotclaude sync`."
	}
	next := func(when bool, what, skill string) {
		if when {
			lines = append(lines, fmt.Sprintf("%s: /dotclaude:%s", what, skill))
		}
	}
	open := status.Total - status.Done
	next(status.Status == store.Draft, "Its requirements have not passed the gate", "specify "+status.ID)
	next(status.Status == store.Specified, "It has no plan yet", "plan "+status.ID)
	if len(status.Merge) > 0 {
		next(true, fmt.Sprint(len(status.Merge), " approved"), "merge "+status.ID+"/"+status.Merge[0])
	}
	next(len(status.Review) > 0, fmt.Sprint(len(status.Review), " verified"), "review "+status.ID)
	next(len(status.Ready)+status.States.Doing > 0, fmt.Sprintf("%d ready, %d in work", len(status.Ready), status.States.Doing), "implement "+status.ID)
	next(status.Status == store.Implementing && open == 0 && status.Done > 0, "No package is open", "accept "+status.ID)
	next(status.Status == store.Accepted, "It is accepted", "archive "+status.ID)
	if status.States.Blocked > 0 {
		lines = append(lines, fmt.Sprint(status.States.Blocked, " blocked."))
	}
	return strings.Join(append(lines, "The user types these commands; start no phase unasked. `dotclaude spec status` has the details."), "\n")
}
