package skillcmd

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/skills"
)

func list(env *command.Env) *cobra.Command {
	var query skills.Query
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
			if query.Archived {
				none = "No archived skills."
			}
			return printEntries(env, library(env).List(cmd.Context(), query), !query.Archived, none)
		},
	}
	cmd.Flags().BoolVar(&query.Archived, "archived", false, "list the archive instead")
	return cmd
}

func search(env *command.Env) *cobra.Command {
	var query skills.Query
	cmd := &cobra.Command{
		Use:   "search <word>...",
		Short: "List the skills that hold every word",
		Long: "List the skills that hold every word, in any case.\n" +
			"Matches in the name come first, then in the description, then in the text.",
		Example:           "  dotclaude skill search migration\n  dotclaude skill search --archived api auth",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			query.Words = strings.Join(args, " ")
			found := library(env).List(cmd.Context(), query)
			return printEntries(env, found, !query.Archived, "No skill holds all of those words.")
		},
	}
	cmd.Flags().BoolVar(&query.Archived, "archived", false, "search the archive instead")
	return cmd
}

// printEntries prints one line for each entry, or the text none if there is no entry.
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
			score := ""
			if scored {
				score = fmt.Sprintf("%5.2f  ", entry.Score)
			}
			about := entry.Description
			marks := marks(entry)
			if marks != "" {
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
	if entry.Scope == skills.Personal {
		marks = append(marks, "personal")
	}
	if entry.Learned {
		marks = append(marks, "learned")
	}
	if entry.Pinned {
		marks = append(marks, "pinned")
	}
	if entry.UserOnly {
		marks = append(marks, "user-only")
	}
	return strings.Join(marks, ", ")
}
