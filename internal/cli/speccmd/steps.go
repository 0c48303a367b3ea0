package speccmd

import (
	"cmp"
	"slices"

	"github.com/spf13/cobra"

	"dotclaude/internal/agent/dispatch"
	"dotclaude/internal/agent/runs"
	"dotclaude/internal/cli/command"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/text/cmdline"
	"dotclaude/internal/view/steps"
	"dotclaude/plugin"
	"dotclaude/store"
)

// agenda is the result of `spec steps`.
type agenda struct {
	Change string          `json:"change"`
	State  string          `json:"state"`
	Free   runs.Free       `json:"free"`
	Steps  []dispatch.Task `json:"steps"`
}

func listSteps(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "steps [<id>]",
		Short: "List each next step, and who takes it",
		Long: "Shows the steps of `status --json` with what each asks for: a command, a new agent, or a person.\n" +
			"A package's third agent is the debugger, and after that it waits for a person.",
		Example:           "  dotclaude spec steps login",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: env.CompleteIDs(command.OpenChanges),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx := cmd.Context()
			env.UseHooksCap()
			return readChange(ctx, env, arg(args, 0), func(w *workspace.Workspace, change store.Change) error {
				tasks, err := dispatch.Read(ctx, w, change, dispatch.Rules{Attempts: dispatch.DefaultAttempts})
				if err != nil {
					return err
				}
				free, err := runs.ReadFree(ctx, w.Project, w.Store)
				if err != nil {
					return err
				}
				result := agenda{Change: change.ID, State: change.State, Free: free, Steps: tasks}
				return env.Print(result, func(p *command.Printer) { printAgenda(p, result) })
			})
		},
	}
}

func printAgenda(p *command.Printer, a agenda) {
	p.Line("%s is %s. Agents that may start: %d", a.Change, a.State, a.Free.Runs)
	if a.Free.Until != "" {
		p.Line("None may start until %s: %s", a.Free.Until, a.Free.Reason)
	}
	for _, task := range a.Steps {
		if task.Inherited {
			continue
		}
		p.Line("%s %s: %s", p.Paint(command.Bold, cmp.Or(task.Package, "change")), task.Kind, task.Reason)
		printTaker(p, task)
		if topic := guideFor(task); topic != "" {
			p.Line("  guide: %s", cmdline.Spec("guide", topic))
		}
	}
}

func printTaker(p *command.Printer, task dispatch.Task) {
	switch task.By {
	case dispatch.Command:
		p.Line("  run: %s", task.Command)
	case dispatch.Implementer, dispatch.Debugger:
		if task.Failed {
			p.Line("  if the code is wrong, run: %s", steps.DecisionCommand(task.Subject, store.DecisionFixCode))
		}
		p.Line("  start: %s:%s (attempt %d of %d)", plugin.Name, task.By, task.Attempt, dispatch.DefaultAttempts)
	case dispatch.Reviewer:
		p.Line("  start: %s:%s, unless one has reported", plugin.Name, task.By)
		for _, verdict := range task.Choices {
			p.Line("  verdict: %s", verdict)
		}
	case dispatch.Person:
		p.Line("  needs a person")
		if task.Command != "" {
			p.Line("  their command: %s", task.Command)
		}
	case dispatch.MainSession, dispatch.Nobody:
		// The guide says what the main session does.
	}
}

// guideFor returns the topic of the guide that covers the task, or "".
func guideFor(task dispatch.Task) string {
	switch {
	case slices.Contains(plugin.Guides(), string(task.Obstacle)):
		return string(task.Obstacle)
	case task.By != dispatch.MainSession:
		return ""
	case task.Kind == steps.Plan:
		return "plan"
	case task.Kind == steps.Specify:
		return "revise-spec"
	}
	return "main-session"
}
