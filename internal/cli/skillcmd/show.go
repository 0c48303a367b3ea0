package skillcmd

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/skills"
	"dotclaude/internal/text/phrase"
)

func show(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:               "show <name>",
		Short:             "Take a skill's score apart, without counting a use",
		Example:           "  dotclaude skill show release\n  dotclaude skill show '~/.claude/skills/release'",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeSkill(env, visibleSkills),
		RunE: func(cmd *cobra.Command, args []string) error {
			detail, err := library(env).Show(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			return env.Print(detail, func(p *command.Printer) { printDetail(p, detail) })
		},
	}
}

func printDetail(p *command.Printer, d skills.Detail) {
	p.Line("%s", p.Paint(command.Bold, strings.TrimSuffix(d.Name+": "+d.Description, ": ")))
	p.Line("%s", strings.TrimSuffix(d.Path+" ("+marks(d.Entry)+")", " ()"))
	p.Line("")
	track := fmt.Sprintf("%d succeeded, %d failed", d.Successes, d.Failures)
	if d.Kept < 1 && d.Successes+d.Failures > 0 {
		track += fmt.Sprintf("; faded to %.0f%%", 100*d.Kept)
	}
	p.Line("  salience       %9.6f  %s", d.Salience, phrase.Count(int(d.Loads), "load"))
	p.Line("+ recency        %9.6f  last load: %s", d.Recency, cmp.Or(d.LoadedAt, "none"))
	p.Line("+ effectiveness  %9.6f  %s", d.Effectiveness, track)
	p.Line("= score          %9.6f", d.Score)
	p.Line("  confidence     %9.6f  only breaks ties", d.Confidence)
	if d.ArchiveOn != "" {
		p.Line("\nUnless it is used or pinned, the curator archives it from %s.", d.ArchiveOn)
	}
	if d.Verification != "" {
		p.Line("\nVerification:")
		p.Block("  ", d.Verification)
	}
}
