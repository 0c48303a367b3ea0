// Package importcmd is `dotclaude import`.
package importcmd

import (
	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/project"
	"dotclaude/internal/spec/openspec"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/phrase"
)

// New returns the subtree.
func New(env *command.Env) *cobra.Command {
	return command.Group("import", "Bring in the specs and changes of another tool",
		"  dotclaude import openspec --dry-run", fromOpenSpec(env))
}

func fromOpenSpec(env *command.Env) *cobra.Command {
	var options openspec.Options
	cmd := &cobra.Command{
		Use:   "openspec [DIR]",
		Short: "Import an OpenSpec folder (default openspec/)",
		Long: "Specs become living specs, open changes become drafts with additions and amendments, " +
			"and the archive becomes\n" +
			"history. A ticked task stays a claim. The source is only read, and a second run changes nothing.",
		Example: `  dotclaude import openspec --dry-run
  dotclaude import openspec --verify 'npm test'
  dotclaude import openspec packages/api/openspec`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := env.Project()
			if err != nil {
				return err
			}
			// This comes before the store is opened, so that a wrong folder creates none.
			options.Dir, err = openspec.Locate(env.OptionalPath(args), env.Dir, p.Here.Root)
			if err != nil {
				return err
			}
			access := command.Create
			if options.DryRun {
				access = command.Read
			}
			return env.WithWorkspace(cmd.Context(), access, func(w *workspace.Workspace) error {
				report, err := openspec.Import(cmd.Context(), w, options)
				if err != nil {
					return err
				}
				return env.Print(report, func(p *command.Printer) { printReport(p, report) })
			})
		},
	}
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "print the report, and write nothing")
	cmd.Flags().StringVar(&options.Verify, "verify", "", "the project's standing check: a `CMD` that each draft gets")
	return cmd
}

func printReport(p *command.Printer, r openspec.Report) {
	printFaults(p, "Not carried over:", r.Skipped)
	printFaults(p, "Worth a look:", r.Notes)
	if r.Specs+r.Open+r.Archived == 0 {
		p.Line("Nothing new to import; %d specs and changes were imported before.", r.Unchanged)
		return
	}
	if r.DryRun {
		p.Line("Would import:")
	} else {
		p.Line("Imported:")
	}
	p.Line("  %s, with %s and %s", phrase.Count(r.Specs, "spec"),
		phrase.Count(r.Requirements, "requirement"), phrase.Count(r.Scenarios, "scenario"))
	p.Line("  %s as drafts, with %s, %s and %s", phrase.Count(r.Open, "open change"),
		phrase.Count(r.Additions, "addition"), phrase.Count(r.Amendments, "amendment"),
		phrase.Count(r.Removals, "removal"))
	p.Line("  %d of their %s ticked, kept as claims", r.Ticked, phrase.Count(r.Tasks, "task"))
	p.Line("  %s as unproven history", phrase.Count(r.Archived, "archived change"))
	if r.Questions > 0 {
		p.Line("  %s, where a living spec could get a doubled, older or thinner text",
			phrase.Count(r.Questions, "open question"))
	}

	const specify = "dotclaude spec specify <id>"
	switch {
	case r.DryRun:
		p.Line("Nothing was written.")
	case r.NeedsVerify:
		p.Line("Next: commit %s/. To take up a draft, set `verify:` in its change.md and run: %s", project.Dir, specify)
	default:
		p.Line("Next: commit %s/. To take up a draft, run: %s", project.Dir, specify)
	}
}

// printFaults prints a list under its title, unless it is empty.
func printFaults(p *command.Printer, title string, faults []textfile.Fault) {
	if len(faults) == 0 {
		return
	}
	p.Line("%s", p.Paint(command.Yellow, title))
	for _, fault := range faults {
		if fault.Line == 0 {
			p.Line("  %s: %s", fault.File, fault.Cause)
		} else {
			p.Line("  %s:%d: %s", fault.File, fault.Line, fault.Cause)
		}
	}
	p.Line("")
}
