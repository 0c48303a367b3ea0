package skillcmd

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/skills"
	"dotclaude/internal/text/phrase"
)

func list(env *command.Env) *cobra.Command {
	var inArchive bool
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the skills of the project and your own, best first",
		Long: "List the skills in .claude/skills, .opencode/skills, .agents/skills and .dirge/skills,\n" +
			"in the project and at home, best first. It needs no store and creates none.",
		Example:           "  dotclaude skill list\n  dotclaude skill list --json\n  dotclaude skill list --archived",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			none := "No skills. Learn one with /dotclaude:learn, or see `dotclaude skill starters`."
			if inArchive {
				none = "No archived skills."
			}
			return printEntries(env, entries(cmd.Context(), env, inArchive), !inArchive, none)
		},
	}
	cmd.Flags().BoolVar(&inArchive, "archived", false, "list the archive instead")
	return cmd
}

func search(env *command.Env) *cobra.Command {
	var inArchive bool
	cmd := &cobra.Command{
		Use:               "search <word>...",
		Short:             "List the skills that hold every word",
		Long:              "List the skills that hold every word, in any case.\nMatches in the name come first, then in the description, then in the text.",
		Example:           "  dotclaude skill search migration\n  dotclaude skill search --archived api auth",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			found := skills.Search(entries(cmd.Context(), env, inArchive), strings.Join(args, " "))
			return printEntries(env, found, !inArchive, "No skill holds all of those words.")
		},
	}
	cmd.Flags().BoolVar(&inArchive, "archived", false, "search the archive instead")
	return cmd
}

func entries(ctx context.Context, env *command.Env, inArchive bool) []skills.Entry {
	if inArchive {
		return library(env).Archived()
	}
	return library(env).List(ctx)
}

func printEntries(env *command.Env, entries []skills.Entry, scored bool, none string) error {
	return env.Print(entries, func(p *command.Printer) {
		if len(entries) == 0 {
			p.Line("%s", none)
		}
		width := 0
		for _, entry := range entries {
			width = min(max(width, utf8.RuneCountInString(entry.Name)), 32)
		}
		for _, entry := range entries {
			score, about := "", entry.Description
			if scored {
				score = fmt.Sprintf("%5.2f  ", entry.Score)
			}
			if marks := marks(entry); marks != "" {
				about = "(" + marks + ") " + about
			}
			// A reader on a pipe, such as a model, chooses by the whole description.
			if command.IsTerminal(env.Out) {
				about = skills.Shorten(about, 110-width)
			}
			p.Line("%s%s  %s", score, p.Paint(command.Bold, fmt.Sprintf("%-*s", width, entry.Name)), about)
		}
	})
}

func marks(entry skills.Entry) string {
	var marks []string
	for _, mark := range []struct {
		name string
		set  bool
	}{{"personal", entry.Scope == skills.Personal}, {"learned", entry.Learned}, {"pinned", entry.Pinned}, {"user-only", entry.UserOnly}} {
		if mark.set {
			marks = append(marks, mark.name)
		}
	}
	return strings.Join(marks, ", ")
}

func show(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:               "show <name>",
		Short:             "Take a skill's score apart, without counting a use",
		Example:           "  dotclaude skill show release\n  dotclaude skill show '~/.claude/skills/release'",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: completeSkill(env, live),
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
