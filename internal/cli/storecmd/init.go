package storecmd

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/project"
	"dotclaude/internal/proof/detect"
	"dotclaude/internal/spec/workspace"
	"dotclaude/internal/sys/lists"
	"dotclaude/internal/text/phrase"
)

type initResult struct {
	Dir    string         `json:"dir"`
	Store  string         `json:"store"`
	Detect *detect.Result `json:"detect,omitempty"`
}

// Init returns `dotclaude init`.
func Init(env *command.Env) *cobra.Command {
	var detects bool
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Create .dotclaude/ and its store",
		Long: "Creates .dotclaude/ with its .gitignore, .gitattributes and store. " +
			"The first `spec specify` does the same.\n\n" +
			"--detect also finds out how the project installs and tests itself, runs that at HEAD in the scratch " +
			"checkout, and adds the keys that config.yaml lacks. If it cannot tell, or the run fails, it adds " +
			"nothing, prints what to write and exits with 1.",
		Example: "  dotclaude init\n  dotclaude init --detect",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return runInit(cmd.Context(), env, detects) },
	}
	cmd.Flags().BoolVar(&detects, "detect", false, "try prepare, cache, shared and proof, and add them to config.yaml")
	return cmd
}

func runInit(ctx context.Context, env *command.Env, detects bool) error {
	var result initResult
	err := env.WithWorkspace(ctx, command.Create, func(w *workspace.Workspace) error {
		result = initResult{Dir: w.Project.Path(project.Dir), Store: w.Project.Path(project.StoreFile)}
		if err := project.WriteGitFiles(w.Project.Main); err != nil {
			return err
		}
		w.TurnFormattersOff(w.Project.Main)
		return nil
	})
	if err != nil {
		return err
	}
	var failure error
	if detects {
		w, err := env.WithoutStore()
		if err != nil {
			return err
		}
		detected, err := detect.Run(ctx, w)
		if err != nil {
			return err
		}
		result.Detect = &detected
		if !detected.OK() {
			failure = command.ErrReported
		}
	}
	return env.PrintPartial(result, failure, func(p *command.Printer) {
		p.Line("%s is ready.", result.Dir)
		if detects {
			printDetected(p, *result.Detect)
		}
		if failure == nil {
			p.Line("Next: dotclaude spec specify <id>")
		}
	})
}

func printDetected(p *command.Printer, result detect.Result) {
	if len(result.Suites) > 0 {
		p.Line("Detected %s.", strings.Join(lists.Map(result.Suites, detect.Suite.String), ", "))
	}
	if len(result.Kept) > 0 {
		p.Line("Kept what %s has: %s.", project.ConfigFile, phrase.List(result.Kept))
	}
	if len(result.Added) > 0 {
		p.Line("Added to %s:", project.ConfigFile)
		p.Block("  ", result.Settings)
	}
	if tests := result.Tests; tests != nil && result.OK() {
		p.Line("Found %s at HEAD: %d passed, %d failed, %d skipped.",
			phrase.Count(tests.Total, "test"), tests.Total-tests.Failed-tests.Skipped, tests.Failed, tests.Skipped)
		if len(tests.Unbuilt) > 0 {
			p.Line("Did not build or load: %s", phrase.List(tests.Unbuilt))
		}
	}
	for _, note := range result.Notes {
		p.Line("%s %s", p.Paint(command.Yellow, "note:"), note)
	}
	switch {
	case result.Status == detect.Works:
		return
	case result.OK():
		p.Line("%s %s", p.Paint(command.Yellow, "Not tried:"), result.Problem)
	case result.Settings == "":
		p.Line("%s %s", p.Paint(command.Red, "Failed:"), result.Problem)
	default:
		p.Line("%s %s", p.Paint(command.Red, "Added nothing:"), result.Problem)
	}
	p.Block("  | ", result.Output)
	p.Line("  fix: %s", result.Fix)
	if !result.OK() && result.Settings != "" {
		p.Line("")
		p.Block("", result.Settings)
	}
}
