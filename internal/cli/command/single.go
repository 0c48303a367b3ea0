package command

import (
	"fmt"

	"github.com/spf13/cobra"
)

// SingleFlag adds a string flag that refuses a second, different value, where a plain one would drop the first.
// What target holds is the default.
func SingleFlag(cmd *cobra.Command, target *string, name, usage string) {
	cmd.Flags().Var(&singleValue{target: target}, name, usage)
}

type singleValue struct {
	target *string
	given  bool
}

func (v *singleValue) String() string { return *v.target }

func (v *singleValue) Type() string { return "string" }

func (v *singleValue) Set(value string) error {
	if v.given && value != *v.target {
		return fmt.Errorf("it takes one value, and already has %q", *v.target)
	}
	*v.target, v.given = value, true
	return nil
}
