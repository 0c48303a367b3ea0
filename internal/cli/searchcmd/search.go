// Package searchcmd is `dotclaude search`.
package searchcmd

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/text/input"
	"dotclaude/internal/text/phrase"
	"dotclaude/internal/view/search"
)

// New returns the command.
func New(env *command.Env) *cobra.Command {
	var query search.Query
	cmd := &cobra.Command{
		Use:   "search <words>...",
		Short: "Find words in specs, requirements, briefs, findings and notes",
		Long: "Lists the texts that have all the words, best first, or else those that have some.\n" +
			"Case, accents and English endings do not count. Texts that have the exact phrase come first.\n" +
			"Double quotes say which of the words are the phrase. Nothing else is query syntax.",
		Example: "  dotclaude search password reset\n" +
			"  dotclaude search --kind finding timeout\n" +
			"  dotclaude search '\"rate limit\" header' --page 2\n" +
			"  dotclaude search 登录失败 --json\n" +
			"  dotclaude search -- --dry-run",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) error {
			query.Text = strings.Join(args, " ")
			// Checked first, so that wrong usage needs no project.
			if err := query.Check(); err != nil {
				return err
			}
			if query.Page < 1 {
				return input.Errorf("--page %d: it must be 1 or more", query.Page)
			}
			return env.WithWorkspace(cmd.Context(), command.Read, func(w *workspace.Workspace) error {
				result, err := search.Find(cmd.Context(), w, query)
				if err != nil {
					return err
				}
				env.WarnEach(result.Warnings())
				if err := env.Print(result, func(p *command.Printer) { printResult(p, query, result) }); err != nil {
					return err
				}
				if !env.JSON && len(result.Hits) > 0 && result.Pages > 1 {
					env.Notice(func(p *command.Printer) { printPage(p, result) })
				}
				return nil
			})
		},
	}
	cmd.Flags().StringVar(&query.Kind, "kind", "", "only texts of one `KIND`: "+strings.Join(search.Kinds(), ", "))
	cmd.Flags().StringVar(&query.Change, "change", "", "only the texts of the change `ID`")
	cmd.Flags().IntVar(&query.Limit, "limit", search.DefaultLimit, "list at most `N` texts")
	cmd.Flags().IntVar(&query.Page, "page", 1, "list page `N`, where each page has --limit texts")
	// These fail only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc("kind", command.Choices(search.Kinds()...))
	_ = cmd.RegisterFlagCompletionFunc("change", completeChange(env))
	return cmd
}

// completeChange completes a change's id, however many words have been typed before the flag.
func completeChange(env *command.Env) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		complete := env.CompleteIDs(command.OpenChanges | command.FinishedChanges)
		return complete(cmd, nil, typed)
	}
}

func printResult(p *command.Printer, query search.Query, result search.Result) {
	if len(result.Hits) == 0 {
		printNoHits(p, query, result)
		return
	}
	if result.Partial {
		p.Line("No text has all the words. These have some:\n")
	}
	for i, hit := range result.Hits {
		if i > 0 {
			p.Line("")
		}
		printHit(p, hit)
	}
	if result.More {
		p.Line("\nThere are more. Add words, or raise --limit.")
	}
}

func printPage(p *command.Printer, result search.Result) {
	next := ""
	if result.More {
		next = fmt.Sprintf(" For the next, add --page %d.", result.Page+1)
	}
	p.Line("Page %d of %d. In all: %s.%s", result.Page, result.Pages, result.CountsInWords(), next)
}

func printNoHits(p *command.Printer, query search.Query, result search.Result) {
	counts := result.CountsInWords()
	switch {
	case result.Total > 0:
		p.Line("There is no page %d. The list has %s.", result.Page, phrase.Count(result.Pages, "page"))
	case counts == "":
		p.Line("Nothing matches `%s`.", query.Text)
	case result.Partial:
		p.Line("No %s matches `%s`. Without --kind, these have some of the words: %s.", query.Kind, query.Text, counts)
	default:
		p.Line("No %s matches `%s`. Without --kind: %s.", query.Kind, query.Text, counts)
	}
}

func printHit(p *command.Printer, hit search.Hit) {
	about := hit.Kind + ", " + hit.State
	if hit.Kind == search.Requirement && hit.Change != "" {
		about = fmt.Sprintf("%s of %s, %s", hit.Kind, hit.Change, hit.State)
	}
	p.Line("%s  (%s)", p.Paint(command.Bold, strings.TrimSpace(hit.ID+" "+hit.Title)), about)
	if hit.File != "" {
		p.Line("  %s", p.Paint(command.Dim, fmt.Sprintf("%s:%d", hit.File, max(hit.Line, 1))))
	}
	var snippet command.Painted
	for _, span := range hit.Spans {
		if span.Match {
			snippet += p.Paint(command.Yellow, span.Text)
		} else {
			snippet += command.Painted(command.Escape(span.Text))
		}
	}
	if snippet != "" {
		p.Line("  %s", snippet)
	}
}
