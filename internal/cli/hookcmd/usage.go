package hookcmd

import (
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/agent/usage"
	"dotclaude/internal/cli/command"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/text/phrase"
)

// Usage returns `dotclaude usage`.
func Usage(env *command.Env) *cobra.Command {
	var query runs.UsageQuery
	cmd := &cobra.Command{
		Use:   "usage",
		Short: "Show how many agents may run, why, and the samples of the usage limits",
		Long: "The allowance is the cap (CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS in Claude Code's settings or the\n" +
			"environment, else 20), scaled by what is left of the fuller usage limit.\n" +
			"The plugin and the status line take the samples. The view v_usage has them all.",
		Example: "  dotclaude usage\n  dotclaude usage --samples 50 --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			// Checked first, so that wrong usage needs no project.
			if err := query.Check(); err != nil {
				return err
			}
			env.UseHooksCap()
			return env.WithWorkspace(cmd.Context(), command.Read, func(w *workspace.Workspace) error {
				report, err := runs.ReadUsage(cmd.Context(), w.Project, w.Store, query)
				if err != nil {
					return err
				}
				return env.Print(report, func(p *command.Printer) { printUsage(p, report) })
			})
		},
	}
	cmd.Flags().IntVar(&query.Samples, "samples", 10, "show the newest `N` samples")
	return cmd
}

func printUsage(p *command.Printer, r runs.UsageReport) {
	p.Line("%s %d of %d agents, because %s.", p.Paint(command.Bold, "Allowance:"), r.Allowance, r.Cap, r.Reason)
	if r.Free > 0 {
		p.Line("%d at work; %d more can start.", len(r.Live), r.Free)
	} else {
		p.Line("%d at work; %s.", len(r.Live), r.NextStart)
	}
	for _, run := range r.Live {
		turns := phrase.Count(int(run.Turns), "turn")
		p.Line("  %-24s  %-16s  %s since %s", run.Agent, run.Package, turns, run.StartedAt)
	}
	if len(r.Samples) == 0 {
		return
	}
	header := fmt.Sprintf("%-20s  %-33s  %s", "Sampled", "Five-hour limit", "Seven-day limit")
	p.Line("\n%s", p.Paint(command.Bold, header))
	for _, sample := range r.Samples {
		at := sample.At.UTC().Format(time.RFC3339)
		p.Line("%s  %-33s  %s", at, describeWindow(sample.FiveHour), describeWindow(sample.SevenDay))
	}
}

func describeWindow(window *usage.Window) string {
	switch {
	case window == nil:
		return "none"
	case window.ResetsAt.IsZero():
		return fmt.Sprintf("%g%%", window.Used)
	}
	return fmt.Sprintf("%g%% until %s", window.Used, window.ResetsAt.UTC().Format(time.RFC3339))
}
