// Package whycmd is `dotclaude why`.
package whycmd

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/cli/speccmd"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/git"
	"dotclaude/internal/sys/textfile"
	"dotclaude/internal/text/input"
	"dotclaude/internal/view/why"
)

// New returns the command.
func New(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "why <path>[:line[-line]]",
		Short: "Show the requirements, package, verify and review behind code",
		Long: `Blames the lines, and finds the package whose recorded commits hold each. After a squash it finds the change
through the commit that added its journal. Without a line it groups the whole file by origin.`,
		Example: "  dotclaude why internal/auth/session.go:42\n  dotclaude why internal/auth/session.go:40-60\n  dotclaude why README.md",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			question, err := parse(env, args[0])
			if err != nil {
				return err
			}
			return env.WithWorkspace(cmd.Context(), command.Read, func(w *workspace.Workspace) error {
				if question.File, err = inCheckout(w.Project.Here.Root, question.File); err != nil {
					return err
				}
				answer, err := why.Ask(cmd.Context(), w, question)
				if err != nil {
					return err
				}
				for _, warning := range answer.Warnings {
					env.Warn(warning)
				}
				return env.Print(answer, func(p *command.Printer) { printAnswer(p, answer) })
			})
		},
	}
}

// parse reads a place as compilers and grep print it: a column or a colon may follow the line.
func parse(env *command.Env, place string) (why.Question, error) {
	if textfile.Exists(env.Path(place)) || !strings.Contains(place, ":") {
		return why.Question{File: env.Path(place)}, nil
	}
	parts := strings.Split(place, ":")
	at := 1
	for at < len(parts)-1 && !textfile.Exists(env.Path(strings.Join(parts[:at], ":"))) {
		at++
	}
	from, to, isRange := strings.Cut(parts[at], "-")
	if !isRange {
		to = from
	}
	first, _ := strconv.Atoi(from) // what is no number is 0
	last, _ := strconv.Atoi(to)
	if first < 1 || last < first {
		return why.Question{}, input.Errorf("%q names no lines; write path:12 or path:12-30", place)
	}
	return why.Question{File: env.Path(strings.Join(parts[:at], ":")), First: first, Last: last}, nil
}

func inCheckout(root, path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return "", fmt.Errorf("%s: no such file", path)
	}
	if info, err := os.Stat(resolved); err != nil || !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is no file; name one, such as main.go:12", path)
	}
	if checkout, err := git.Locate(filepath.Dir(resolved)); err == nil && textfile.SamePlace(checkout.Root, root) {
		root = checkout.Root // as the path spells it
	}
	relative, err := filepath.Rel(root, resolved)
	if err != nil || !filepath.IsLocal(relative) {
		return "", fmt.Errorf("%s is outside the repository %s", path, root)
	}
	return relative, nil
}

func printAnswer(p *command.Printer, answer why.Answer) {
	if len(answer.Origins) == 0 {
		p.Line("%s is empty.", answer.File)
	}
	for i, origin := range answer.Origins {
		if i > 0 {
			p.Line("")
		}
		var ranges, changes []string
		for _, lines := range origin.Lines {
			ranges = append(ranges, strings.TrimSuffix(fmt.Sprintf("%d-%d", lines[0], lines[1]), "-"+strconv.Itoa(lines[0])))
		}
		for _, pkg := range origin.Packages {
			changes = append(changes, fmt.Sprintf("%s/%s (the change is %s)", pkg.Change, pkg.ID, pkg.ChangeState))
		}
		place := p.Paint(command.Bold, answer.File+":"+strings.Join(ranges, ","))
		switch {
		case len(origin.Commits) == 0:
			p.Line("%s is not committed yet.", place)
		case len(changes) == 0:
			p.Line("%s came from no change: no package's work holds its commit.", place)
		default:
			p.Line("%s came from %s", place, strings.Join(changes, " or "))
		}
		remark := map[string]string{why.Squash: " (a squash)", why.Rebase: " (rebased; matched by author and date)"}[origin.Via]
		for _, commit := range origin.Commits {
			p.Line("  commit    %s %s, %.10s by %s%s", git.Short(commit.ID), commit.Summary, commit.At, commit.Author, remark)
		}
		for _, pkg := range origin.Packages {
			printPackage(p, pkg)
		}
	}
}

func printPackage(p *command.Printer, pkg why.Package) {
	speccmd.PrintWork(p, pkg.Change, pkg.Work)
	for _, r := range pkg.Requirements {
		p.Line("\n  %s", p.Paint(command.Cyan, r.ID+": "+r.Name))
		p.Block("    ", r.Text)
		if len(r.Since) > 0 {
			p.Line("    %s", p.Paint(command.Yellow, fmt.Sprintf("Changed since by %s; see: dotclaude spec history %s", strings.Join(r.Since, ", "), r.ID)))
		}
	}
}
