package command

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"dotclaude/internal/text/input"
)

// ErrReported exits 1 and prints nothing more: the command has shown its findings itself.
var ErrReported = errors.New("failed")

// Group returns a command that only holds others. Called bare or with an unknown word, it is wrong usage.
func Group(use, short, example string, children ...*cobra.Command) *cobra.Command {
	group := &cobra.Command{
		Use: use, Short: short, Example: example,
		Args:                       cobra.ArbitraryArgs,
		SuggestionsMinimumDistance: 2,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				cmd.PrintErr(cmd.UsageString())
				return input.Errorf("name a command")
			}
			var similar []string
			for _, child := range cmd.Commands() {
				if below, rest, _ := child.Find(args[:1]); len(rest) == 0 {
					similar = append(similar, child.Name()+" "+below.Name())
				}
			}
			similar = append(similar, cmd.SuggestionsFor(args[0])...)
			if len(similar) > 0 {
				return input.Errorf("unknown command %q; did you mean %s?", args[0], strings.Join(similar, " or "))
			}
			return input.Errorf("unknown command %q", args[0])
		},
	}
	group.AddCommand(children...)
	return group
}

// PrintedError is a refusal that is already part of the JSON on stdout.
type PrintedError struct{ error }

func (e PrintedError) Unwrap() error { return e.error }
