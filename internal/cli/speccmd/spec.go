// Package speccmd is `dotclaude spec`: the moves and the reads of the workflow.
package speccmd

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"dotclaude/internal/cli/command"
	"dotclaude/internal/flow"
	"dotclaude/internal/spec/workspace"
	"dotclaude/store"
)

// New returns the subtree, in the order of its help.
func New(env *command.Env) *cobra.Command {
	spec := group()
	add := func(title string, builders ...func(*command.Env) *cobra.Command) {
		var commands []*cobra.Command
		for _, build := range builders {
			commands = append(commands, build(env))
		}
		command.AddSection(spec, title, commands...)
	}
	add("Take a change through, in this order:", specify, plan, implement, verify, review, merge, accept, archive)
	add("See where things stand:", status, checkRequirements, show, list, log, deps, validateFiles)
	add("Change course:", reopen, grant, block, drop)
	add("Living specs and teams:", amend, diff, history, renumber, rename)
	add("Find work for an agent:", next, ready, freeRuns)
	add("For the skills to call:", listSteps, prepare, guide)
	return spec
}

// Only returns the subtree with one command, if the verb is that of a quick one, and else nil. A quick command runs no
// user's command and survives a kill.
func Only(env *command.Env, verb string) *cobra.Command {
	quick := map[string]func(*command.Env) *cobra.Command{
		"status": status, "ready": ready, "next": next, "runs": freeRuns, "show": show,
		"specify": specify, "implement": implement,
	}
	build, found := quick[verb]
	if !found {
		return nil
	}
	return group(build(env))
}

func group(commands ...*cobra.Command) *cobra.Command {
	return command.Group("spec", "Take a change from requirements to archive",
		"  dotclaude spec specify login --verify 'make test'\n  dotclaude spec status", commands...)
}

const anyChange = command.OpenChanges | command.FinishedChanges

// arg returns an optional argument.
func arg(args []string, index int) string {
	if index < len(args) {
		return args[index]
	}
	return ""
}

// choiceFlag adds a flag whose words the shell completes.
func choiceFlag(cmd *cobra.Command, value *string, name, usage string, words ...string) {
	cmd.Flags().StringVar(value, name, "", usage+": "+strings.Join(words, ", "))
	_ = cmd.RegisterFlagCompletionFunc(name, command.Choices(words...)) // the flag was just added
}

// readChange runs a read of the named change, or of the default one.
func readChange(
	ctx context.Context, env *command.Env, id string, read func(*workspace.Workspace, store.Change) error,
) error {
	return env.WithWorkspace(ctx, command.Read, func(w *workspace.Workspace) error {
		change, err := w.Change(ctx, id)
		if err != nil {
			return err
		}
		return read(w, change)
	})
}

// runMove makes a move and renders what it returns. The request is checked first, so that wrong usage needs no
// project and builds no store.
func runMove[Request flow.Request, Result any](
	cmd *cobra.Command, env *command.Env, access command.Access, request Request,
	move func(context.Context, *workspace.Workspace, Request) (Result, error),
	render func(*command.Env, Result, error) error,
) error {
	if err := request.Check(); err != nil {
		return err
	}
	return env.WithWorkspace(cmd.Context(), access, func(w *workspace.Workspace) error {
		result, err := move(cmd.Context(), w, request)
		return render(env, result, err)
	})
}
