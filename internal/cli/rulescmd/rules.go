// Package rulescmd is `dotclaude rules`.
package rulescmd

import (
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/host/claude/hostdir"
	"dotclaude/internal/host/claude/rules"
	"dotclaude/internal/sys/git"
)

// New returns the subtree.
func New(env *command.Env) *cobra.Command {
	return command.Group("rules", "Check Claude Code's rule files, and see which of them load",
		"  dotclaude rules check\n  dotclaude rules for src/api/users.ts", check(env), forFile(env))
}

func check(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:   "check [<rules-dir> [<project-dir>]]",
		Short: "Check that each glob of each rule matches a file, as Claude Code matches it",
		Long: "Check that each glob of each rule matches a file, as Claude Code matches it.\n" +
			"Exits 1 on a problem. A warning, such as a rule that always loads by accident, goes to stderr.",
		Example:           "  dotclaude rules check\n  dotclaude rules check ~/.claude/rules .",
		Args:              cobra.MaximumNArgs(2),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir, project, err := folders(env, args)
			if err != nil {
				return err
			}
			report, err := rules.Check(cmd.Context(), dir, project)
			if err != nil {
				return err
			}
			warn(env, report.Warnings)
			err = env.Print(report, func(p *command.Printer) {
				for _, problem := range report.Problems {
					p.Line("%s", problem)
				}
				p.Line("%d rules checked, %d problems", report.Checked, len(report.Problems))
			})
			if err == nil && len(report.Problems) > 0 {
				return command.ErrReported
			}
			return err
		},
	}
}

// folders fills in what the arguments of `check` leave out.
func folders(env *command.Env, args []string) (dir, project string, err error) {
	project = hostdir.Project(env.Getenv, env.Dir)
	dir = rules.Dir(project)
	if len(args) > 0 {
		dir = filepath.Clean(env.Path(args[0]))
		// The patterns of a project's rules start beside its .claude. The user's own start at each project.
		config, _ := hostdir.Config(env.Getenv) // with no such folder, these rules are not the user's
		owner := filepath.Dir(filepath.Dir(dir))
		if _, err := git.Locate(owner); err == nil && rules.Dir(owner) == dir && filepath.Dir(dir) != config {
			project = hostdir.Resolve(owner)
		}
	}
	if len(args) > 1 {
		project = hostdir.Resolve(env.Path(args[1]))
	}
	for _, folder := range []string{dir, project} {
		if info, err := os.Stat(folder); err != nil || !info.IsDir() {
			return "", "", command.Usagef("%s: no such folder", folder)
		}
	}
	if _, err := git.Locate(project); err != nil {
		return "", "", command.Usagef("%v", err)
	}
	return dir, project, nil
}

func forFile(env *command.Env) *cobra.Command {
	return &cobra.Command{
		Use:     "for <file>",
		Short:   "List the rules that Claude Code has loaded once it reads a file",
		Example: "  dotclaude rules for src/api/users.ts",
		Args:    cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			config, err := hostdir.Config(env.Getenv)
			if err != nil {
				return err
			}
			file := filepath.Clean(env.Path(args[0]))
			if info, err := os.Stat(file); err == nil && info.IsDir() {
				return command.Usagef("%s is a folder; rules load for files", file)
			}
			loaded, warnings := rules.For(config, hostdir.Project(env.Getenv, env.Dir), file)
			warn(env, warnings)
			if len(loaded) == 0 && !env.JSON {
				env.Notice(func(p *command.Printer) { p.Line("No rule loads for %s.", args[0]) })
			}
			return env.Print(loaded, func(p *command.Printer) {
				for _, rule := range loaded {
					why := rule.Glob
					if rule.Always {
						why = "(always)"
					}
					p.Line("%s  %s", rule.Rule, p.Paint(command.Dim, why))
				}
			})
		},
	}
}

func warn(env *command.Env, warnings []rules.Finding) {
	for _, warning := range warnings {
		env.Warn(warning.String())
	}
}
