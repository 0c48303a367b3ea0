// Package speccmd is `dotclaude spec`: the moves and the reads of the workflow.
package speccmd

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/flow"
	"dotclaude/store"
)

// New returns the subtree.
func New(env *command.Env) *cobra.Command {
	spec := command.Group("spec", "Take a change from requirements to archive",
		"  dotclaude spec specify login --verify 'make test'\n  dotclaude spec status")
	for _, group := range []struct {
		title    string
		commands []*cobra.Command
	}{
		{"Moves:", []*cobra.Command{
			specify(env), plan(env), implement(env), verify(env), review(env), merge(env), accept(env), archive(env), block(env), drop(env),
		}},
		{"Living specs and teams:", []*cobra.Command{amend(env), diff(env), history(env), renumber(env), rename(env)}},
		{"Reads:", []*cobra.Command{status(env), next(env), ready(env), show(env), list(env), deps(env), log(env), freeRuns(env), validate(env)}},
	} {
		spec.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, cmd := range group.commands {
			cmd.GroupID = group.title
			spec.AddCommand(cmd)
		}
	}
	return spec
}

// arg returns an optional argument.
func arg(args []string, index int) string {
	if index < len(args) {
		return args[index]
	}
	return ""
}

// oneOf checks a flag that takes one of some words, or is left out.
func oneOf(name, value string, words ...string) error {
	if value == "" || slices.Contains(words, value) {
		return nil
	}
	return command.Usagef("%s is %q, and must be one of %s", name, value, strings.Join(words, ", "))
}

// choiceFlag adds a flag whose words the shell completes.
func choiceFlag(cmd *cobra.Command, value *string, name, usage string, words ...string) {
	cmd.Flags().StringVar(value, name, "", usage+": "+strings.Join(words, ", "))
	_ = cmd.RegisterFlagCompletionFunc(name, command.Choices(words...)) // the flag was just added
}

// readChange runs a read of the named change, or of the default one.
func readChange(ctx context.Context, env *command.Env, id string, read func(*flow.Flow, store.Change) error) error {
	return env.WithFlow(ctx, command.Read, func(f *flow.Flow) error {
		change, err := f.Change(ctx, id)
		if err != nil {
			return err
		}
		return read(f, change)
	})
}

// moveChange runs a move of the named change, and prints what it did.
func moveChange(cmd *cobra.Command, env *command.Env, id string, move func(*flow.Flow, context.Context, store.Change) (flow.Outcome, error)) error {
	if id == "" {
		return command.Usagef("the change's id is empty")
	}
	return env.WithFlow(cmd.Context(), command.Move, func(f *flow.Flow) error {
		change, err := f.Change(cmd.Context(), id)
		if err != nil {
			return err
		}
		outcome, err := move(f, cmd.Context(), change)
		return printChangeMove(env, cmd.Name(), outcome, err)
	})
}

// movePackage runs a move of the named package, and prints what it did.
func movePackage(cmd *cobra.Command, env *command.Env, ref string, move func(*flow.Flow, store.Package) (flow.Outcome, error)) error {
	return env.WithFlow(cmd.Context(), command.Move, func(f *flow.Flow) error {
		pkg, err := f.Package(cmd.Context(), ref)
		if err != nil {
			return err
		}
		outcome, err := move(f, pkg)
		return printPackageMove(env, cmd.Name(), outcome, err)
	})
}
