package setupcmd

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/host/claude/setup"
	"dotclaude/internal/text/phrase"
)

// target is the flags that `settings` and `drift` share.
type target struct {
	scope setup.Scope
	setup.Options
}

func (t *target) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar((*string)(&t.scope), "scope", string(setup.User), "the settings file: user, project or local")
	flags.BoolVar(&t.KeepModels, "keep-models", false, "leave availableModels as it is")
	flags.BoolVar(&t.Advisor, "advisor", false, "also turn on Claude Code's advisor tool")
	scopes := cobra.FixedCompletions([]string{"user", "project", "local"}, cobra.ShellCompDirectiveNoFileComp)
	_ = cmd.RegisterFlagCompletionFunc("scope", scopes) // the flag was just defined
}

func (t *target) places(env *command.Env) (setup.Places, error) {
	if !slices.Contains(setup.Scopes(), t.scope) {
		return setup.Places{}, command.Usagef("unknown scope %q; use user, project or local", t.scope)
	}
	return setup.Locate(env.Getenv, env.Dir)
}

func settings(env *command.Env) *cobra.Command {
	var (
		to                    target
		apply, remove, dryRun bool
	)
	cmd := &cobra.Command{
		Use:   "settings",
		Short: "Preview, apply or remove the settings that the workflow needs",
		Long: "Preview, apply or remove the settings that the workflow needs.\n" +
			"Without --apply or --remove it writes nothing. With either, it first makes a backup.",
		Example: "  dotclaude setup settings --scope local\n  dotclaude setup settings --scope local --apply\n" +
			"  dotclaude setup settings --scope local --remove",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			places, err := to.places(env)
			if err != nil {
				return err
			}
			var plan *setup.Plan
			unchanged, hint := "Settings match the snippet.", "Run again with --apply to write."
			if remove {
				unchanged, hint = "Nothing to remove: this computer has no record of a change by setup that is still in the file.", "Run again without --dry-run to write."
				plan, err = places.Removal(to.scope)
			} else {
				plan, err = places.Merge(cmd.Context(), to.scope, to.Options)
			}
			if err != nil {
				return fmt.Errorf("nothing was written: %w", err)
			}
			if (apply || remove) && !dryRun {
				if err := plan.Apply(env.Now()); err != nil {
					return err
				}
			}
			return env.Print(plan, func(p *command.Printer) { printPlan(p, plan, unchanged, "Dry run: nothing was written. "+hint) })
		},
	}
	to.register(cmd)
	cmd.Flags().BoolVar(&apply, "apply", false, "write the changes")
	cmd.Flags().BoolVar(&remove, "remove", false, "take out what setup added, and put back what it replaced")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "with --remove, only list the changes")
	cmd.MarkFlagsMutuallyExclusive("apply", "dry-run")
	return cmd
}

func drift(env *command.Env) *cobra.Command {
	var to target
	cmd := &cobra.Command{
		Use:     "drift",
		Short:   "List how a settings file differs from the snippet, and exit 1 if it does",
		Example: "  dotclaude setup drift --scope project",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			places, err := to.places(env)
			if err != nil {
				return err
			}
			plan, err := places.Drift(to.scope, to.Options)
			if err != nil {
				return err
			}
			err = env.Print(plan, func(p *command.Printer) {
				printPlan(p, plan, "Settings match the snippet.", "To merge the snippet, run `"+to.command()+"`.")
			})
			if err == nil && len(plan.Changes) > 0 {
				return command.ErrReported
			}
			return err
		},
	}
	to.register(cmd)
	return cmd
}

// command returns the command line that applies what the flags describe.
func (t *target) command() string {
	line := setup.ApplyCommand(t.scope)
	if t.KeepModels {
		line += " --keep-models"
	}
	if t.Advisor {
		line += " --advisor"
	}
	return line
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
	if path := p.Paint(command.Bold, change.Path); change.Added == nil && change.Removed == nil {
		p.Line("  %s: %s -> %s", path, cmp.Or(string(change.Old), "(unset)"), cmp.Or(string(change.New), "(unset)"))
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
