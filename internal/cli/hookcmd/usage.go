package hookcmd

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"dotclaude/internal/agent/runs"
	"dotclaude/internal/agent/usage"
	"dotclaude/internal/cli/command"
	"dotclaude/internal/flow"
	"dotclaude/internal/text/phrase"
	"dotclaude/store/db"
)

type usageReport struct {
	Allowance int            `json:"allowance"`
	Cap       int            `json:"cap"`
	Reason    string         `json:"reason"`
	Free      int            `json:"free"`
	Until     time.Time      `json:"until,omitzero"`
	Live      []runs.Live    `json:"live"`
	Samples   []usage.Sample `json:"samples"`

	wait string
}

// Usage returns `dotclaude usage`.
func Usage(env *command.Env) *cobra.Command {
	var samples int
	cmd := &cobra.Command{
		Use:   "usage",
		Short: "Show how many agents may run, why, and the samples of the usage limits",
		Long: `The allowance is the cap (CLAUDE_CODE_MAX_CONCURRENT_SUBAGENTS, else 20), scaled by what is left of the fuller
usage limit. The plugin and the status line take the samples. The view v_usage has them all.`,
		Example: "  dotclaude usage\n  dotclaude usage --samples 50 --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if samples < 0 {
				return command.Usagef("--samples must be 0 or more")
			}
			return env.WithFlow(cmd.Context(), command.Read, func(f *flow.Flow) error {
				report, err := readUsage(cmd.Context(), f, samples)
				if err != nil {
					return err
				}
				return env.Print(report, report.print)
			})
		},
	}
	cmd.Flags().IntVar(&samples, "samples", 10, "show the newest `N` samples")
	return cmd
}

func readUsage(ctx context.Context, f *flow.Flow, samples int) (report usageReport, err error) {
	err = f.Store.View(ctx, func(q *db.Queries) error {
		ledger := runs.In(q, f.Project.Now())
		room, err := ledger.Room(ctx, f.Project)
		if err != nil {
			return err
		}
		report = usageReport{Allowance: room.Agents, Cap: room.Cap, Reason: room.Reason, Free: room.Free, Until: room.Until.UTC(), wait: room.Wait()}
		if report.Live, err = ledger.Live(ctx); err == nil {
			report.Samples, err = usage.Recent(ctx, q, samples)
		}
		return err
	})
	return report, err
}

func (r usageReport) print(p *command.Printer) {
	p.Line("%s %d of %d agents, because %s.", p.Paint(command.Bold, "Allowance:"), r.Allowance, r.Cap, r.Reason)
	if r.Free > 0 {
		p.Line("%d at work; %d more can start.", len(r.Live), r.Free)
	} else {
		p.Line("%d at work; %s.", len(r.Live), r.wait)
	}
	for _, run := range r.Live {
		p.Line("  %-24s  %-16s  %s since %s", run.Agent, run.Package, phrase.Count(int(run.Turns), "turn"), run.StartedAt)
	}
	if len(r.Samples) == 0 {
		return
	}
	p.Line("\n%s", p.Paint(command.Bold, fmt.Sprintf("%-20s  %-33s  %s", "Sampled", "Five-hour limit", "Seven-day limit")))
	for _, sample := range r.Samples {
		p.Line("%s  %-33s  %s", sample.At.UTC().Format(time.RFC3339), describe(sample.FiveHour), describe(sample.SevenDay))
	}
}

func describe(window *usage.Window) string {
	switch {
	case window == nil:
		return "none"
	case window.ResetsAt.IsZero():
		return fmt.Sprintf("%g%%", window.Used)
	}
	return fmt.Sprintf("%g%% until %s", window.Used, window.ResetsAt.UTC().Format(time.RFC3339))
}
