package command

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"dotclaude/internal/text/input"
)

// UsageError is a command line that makes no sense. It exits 2.
type UsageError = input.Error

// Usagef returns a *UsageError.
func Usagef(format string, args ...any) error {
	return input.Errorf(format, args...)
}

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
				return Usagef("name a command")
			}
			var similar []string
			for _, child := range cmd.Commands() {
				if below, rest, _ := child.Find(args[:1]); len(rest) == 0 {
					similar = append(similar, child.Name()+" "+below.Name())
				}
			}
			if similar = append(similar, cmd.SuggestionsFor(args[0])...); len(similar) > 0 {
				return Usagef("unknown command %q; did you mean %s?", args[0], strings.Join(similar, " or "))
			}
			return Usagef("unknown command %q", args[0])
		},
	}
	group.AddCommand(children...)
	return group
}

// PrintedError is a refusal that is already part of the JSON on stdout.
type PrintedError struct{ error }

// Printed marks a refusal as printed, so that stdout gets no second object.
func Printed(refusal error) error { return PrintedError{refusal} }

func (e PrintedError) Unwrap() error { return e.error }
