package command

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
)

// OutputFlag adds a flag that names a path to write to. It refuses a value that looks like a flag: that is what the
// parser hands over when the path was left out.
func OutputFlag(cmd *cobra.Command, target *string, name, usage string) {
	cmd.Flags().Var((*outputValue)(target), name, usage)
}

type outputValue string

func (v *outputValue) String() string { return string(*v) }

func (v *outputValue) Type() string { return "string" }

func (v *outputValue) Set(value string) error {
	if strings.HasPrefix(value, "-") && value != "-" {
		return fmt.Errorf("it needs a path; for one of that name, write ./%s", value)
	}
	*v = outputValue(value)
	return nil
}

// IsStdout reports whether a path is "-", or leads to where stdout goes, as /dev/stdout does.
func (e *Env) IsStdout(path string) bool {
	out, isFile := e.Out.(*os.File)
	if path == "-" || !isFile {
		return path == "-"
	}
	own, err := out.Stat()
	if err != nil {
		return false
	}
	named, err := os.Stat(e.Path(path))
	return err == nil && os.SameFile(own, named) && !isDiscarded(named)
}

func isDiscarded(info os.FileInfo) bool {
	null, err := os.Stat(os.DevNull)
	return err == nil && os.SameFile(null, info)
}
