package integration

import (
	"os/exec"
	"testing"

	"dotclaude/integration/fixture"
)

// checkout is a project in which a test runs commands as processes.
type checkout struct {
	t   testing.TB
	dir string
	env []string
}

// newCheckout returns a project of five changes and no store. change-5 is open.
func newCheckout(t *testing.T, dir string) checkout {
	if err := fixture.Write(dir, 5); err != nil {
		t.Fatal(err)
	}
	return checkout{t: t, dir: dir, env: isolated(t, t.TempDir())}
}

func (c checkout) command(args ...string) *exec.Cmd {
	cmd := exec.Command("dotclaude", args...)
	cmd.Dir = c.dir
	cmd.Env = c.env
	return cmd
}

func (c checkout) run(args ...string) string {
	c.t.Helper()
	output, err := c.command(args...).CombinedOutput()
	if err != nil {
		c.t.Fatalf("%v: %v\n%s", args, err, output)
	}
	return string(output)
}

func (c checkout) sh(script string) string {
	c.t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = c.dir
	cmd.Env = c.env
	output, err := cmd.CombinedOutput()
	if err != nil {
		c.t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}
