package headless

import (
	"fmt"
	"os/exec"
)

// FindProgram returns an error for the user if a host's program is missing. product is what they would install.
func FindProgram(program, product string) error {
	if _, err := exec.LookPath(program); err != nil {
		return fmt.Errorf("`%s` is not on the PATH; install %s, or name another host with --host", program, product)
	}
	return nil
}
