package integration

import "os/exec"

// probes are the conditions of transcripts that not every machine meets. Each is a command to try in an empty folder.
var probes = map[string]func(dir string) *exec.Cmd{
	"reftable": func(dir string) *exec.Cmd { return exec.Command("git", "init", "--ref-format=reftable", dir) },
	"bindmount": func(dir string) *exec.Cmd {
		return exec.Command("unshare", "--map-root-user", "--mount", "mount", "--bind", dir, dir)
	},
}
