package setupcmd

import (
	"cmp"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/host/claude/setup"
	"dotclaude/internal/text/phrase"
)

const matchesSnippet = "Settings match the snippet."

// addTargetFlags defines the flags that `settings` and `drift` share.
func addTargetFlags(cmd *cobra.Command, target *setup.Target) {
	flags := cmd.Flags()
	flags.StringVar((*string)(&target.Scope), "scope", string(setup.User), "the settings file: user, project or local")
	flags.BoolVar(&target.KeepModels, "keep-models", false, "leave availableModels as it is")
	flags.BoolVar(&target.Advisor, "advisor", false, "also turn on Claude Code's advisor tool")
	flags.BoolVar(&target.AllowAgents, "allow-agents", false,
		"also let agents edit, use git and run the project's tests in their worktrees without a prompt")
	_ = cmd.RegisterFlagCompletionFunc("scope", command.Choices("user", "project", "local")) // the flag exists
}

func settings(env *command.Env) *cobra.Command {
	var request setup.Request
	var apply, dryRun bool
	cmd := &cobra.Command{
		Use:   "settings",
		Short: "Preview, apply or remove the settings that the workflow needs",
		Long: "Preview, apply or remove the settings that the workflow needs.\n" +
			"Without --apply or --remove it writes nothing. With either, it first makes a backup.\n" +
			"With --allow-agents, tests that an agent writes run with your rights, unasked.\n" +
			"--remove --allow-agents takes back that choice alone.",
		Example: `  dotclaude setup settings --scope local
  dotclaude setup settings --scope local --apply
  dotclaude setup settings --scope local --apply --allow-agents
  dotclaude setup settings --scope local --remove`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			request.Write = (apply || request.Remove) && !dryRun
			plan, err := setup.Settings(cmd.Context(), env.Getenv, env.Dir, request, env.Now())
			if err != nil {
				return err
			}
			return env.Print(plan, func(p *command.Printer) { printSettings(p, plan, request.Remove) })
		},
	}
	addTargetFlags(cmd, &request.Target)
	cmd.Flags().BoolVar(&apply, "apply", false, "write the changes")
	cmd.Flags().BoolVar(&request.Remove, "remove", false, "take out what setup added, and put back what it replaced")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "with --remove, only list the changes")
	cmd.MarkFlagsMutuallyExclusive("apply", "dry-run")
	return cmd
}

func drift(env *command.Env) *cobra.Command {
	var target setup.Target
	cmd := &cobra.Command{
		Use:     "drift",
		Short:   "List how a settings file differs from the snippet, and exit 1 if it does",
		Example: "  dotclaude setup drift --scope project",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			plan, err := setup.Drift(env.Getenv, env.Dir, target)
			if err != nil {
				return err
			}
			hint := "To merge the snippet, run `" + target.ApplyCommand() + "`."
			err = env.Print(plan, func(p *command.Printer) { printPlan(p, plan, matchesSnippet, hint) })
			if err != nil {
				return err
			}
			if len(plan.Changes) > 0 {
				return command.ErrReported
			}
			return nil
		},
	}
	addTargetFlags(cmd, &target)
	return cmd
}

func printSettings(p *command.Printer, plan *setup.Plan, removal bool) {
	const (
		dryRun          = "Dry run: nothing was written. "
		nothingToRemove = "Nothing to remove: " +
			"this computer has no record of a change by setup that is still in the file."
	)
	if removal {
		printPlan(p, plan, nothingToRemove, dryRun+"Run again without --dry-run to write.")
	} else {
		printPlan(p, plan, matchesSnippet, dryRun+"Run again with --apply to write.")
	}
}

// printPlan ends with one of the two sentences if the plan is empty or was not applied.
func printPlan(p *command.Printer, plan *setup.Plan, empty, unapplied string) {
	p.Line("Target: %s (%s scope)", plan.Target, plan.Scope)
	p.Line("Plugin folder: %s", plan.Plugin)
	for _, notice := range plan.Notices {
		p.Line("%s", notice)
	}
	if len(plan.Changes) == 0 {
		p.Line("%s", empty)
		return
	}
	p.Line("%s:", phrase.Count(len(plan.Changes), "change"))
	for _, change := range plan.Changes {
		printChange(p, change)
	}
	if !plan.Applied {
		p.Line("%s", unapplied)
		return
	}
	if plan.Backup != "" {
		p.Line("Backup: %s", plan.Backup)
	}
	p.Line("Wrote the changes. Restart Claude Code to use them.")
}

func printChange(p *command.Printer, change setup.Change) {
	path := p.Paint(command.Bold, change.Path)
	if change.Added == nil && change.Removed == nil {
		const unset = "(unset)"
		p.Line("  %s: %s -> %s", path, cmp.Or(string(change.Old), unset), cmp.Or(string(change.New), unset))
	} else {
		p.Line("  %s:", path)
	}
	for _, entry := range change.Added {
		p.Line("    %s", p.Paint(command.Green, "+ "+entry))
	}
	for _, entry := range change.Removed {
		p.Line("    %s", p.Paint(command.Red, "- "+entry))
	}
	p.Line("    %s", p.Paint(command.Dim, "why: "+change.Reason))
}
