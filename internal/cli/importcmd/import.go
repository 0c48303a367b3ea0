// Package importcmd is `dotclaude import`.
package importcmd

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/flow"
	"dotclaude/internal/project"
	"dotclaude/internal/spec/openspec"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/phrase"
)

// New returns the subtree.
func New(env *command.Env) *cobra.Command {
	return command.Group("import", "Bring in the specs and changes of another tool", "  dotclaude import openspec --dry-run", fromOpenSpec(env))
}

func fromOpenSpec(env *command.Env) *cobra.Command {
	var options openspec.Options
	cmd := &cobra.Command{
		Use:   "openspec [DIR]",
		Short: "Import an OpenSpec folder (default openspec/)",
		Long: `Specs become living specs, open changes become drafts with additions and amendments, and the archive becomes
history. A ticked task stays a claim. The source is only read, and a second run changes nothing.`,
		Example:           "  dotclaude import openspec --dry-run\n  dotclaude import openspec --verify 'npm test'\n  dotclaude import openspec packages/api/openspec",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			p, err := env.Project()
			if err != nil {
				return err
			}
			dir := env.Path("openspec")
			if len(args) > 0 {
				dir = env.Path(args[0])
			} else if !textfile.Exists(dir) {
				dir = filepath.Join(p.Here.Root, "openspec")
			}
			if options.Dir, err = openspec.Locate(dir); err != nil {
				return err
			}
			access := command.Create
			if options.Verify = strings.TrimSpace(options.Verify); options.DryRun {
				access = command.Read
			}
			return env.WithFlow(cmd.Context(), access, func(f *flow.Flow) error {
				report, err := openspec.Import(cmd.Context(), f, options)
				if err != nil {
					return err
				}
				return env.Print(report, func(p *command.Printer) { printReport(p, report, options) })
			})
		},
	}
	cmd.Flags().BoolVar(&options.DryRun, "dry-run", false, "print the report, and write nothing")
	cmd.Flags().StringVar(&options.Verify, "verify", "", "the project's standing check: a `CMD` that each draft gets")
	return cmd
}

func printReport(p *command.Printer, r openspec.Report, options openspec.Options) {
	for _, list := range []struct {
		title  string
		faults []textfile.Fault
	}{{"Not carried over:", r.Skipped}, {"Worth a look:", r.Notes}} {
		if len(list.faults) == 0 {
			continue
		}
		p.Line("%s", p.Paint(command.Yellow, list.title))
		for _, fault := range list.faults {
			p.Line("  %s: %s", strings.TrimSuffix(fmt.Sprintf("%s:%d", fault.File, fault.Line), ":0"), fault.Cause)
		}
		p.Line("")
	}
	if r.Specs+r.Open+r.Archived == 0 {
		p.Line("Nothing new to import; %d specs and changes were imported before.", r.Unchanged)
		return
	}
	count := phrase.Count
	p.Line("%s", map[bool]string{true: "Would import:", false: "Imported:"}[r.DryRun])
	p.Line("  %s, with %s and %s", count(r.Specs, "spec"), count(r.Requirements, "requirement"), count(r.Scenarios, "scenario"))
	p.Line("  %s as drafts, with %s, %s and %s", count(r.Open, "open change"), count(r.Additions, "addition"), count(r.Amendments, "amendment"), count(r.Removals, "removal"))
	p.Line("  %d of their %s ticked, kept as claims", r.Ticked, count(r.Tasks, "task"))
	p.Line("  %s as unproven history", count(r.Archived, "archived change"))
	switch {
	case r.DryRun:
		p.Line("Nothing was written.")
	case r.Open > 0 && options.Verify == "":
		p.Line("Next: commit %s/. To take up a draft, set `verify:` in its change.md and run: dotclaude spec specify <id>", project.Dir)
	default:
		p.Line("Next: commit %s/. To take up a draft, run: dotclaude spec specify <id>", project.Dir)
	}
}
