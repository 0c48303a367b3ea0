// Command bench times whole dotclaude processes with hyperfine, and prints the figures of docs/performance.md.
//
// Usage: bench BIN WORKDIR [peers]
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// bench is the folder that the projects are made in, and the environment that commands run in.
type bench struct {
	dir string
	env []string
}

func main() {
	log.SetFlags(0)
	if len(os.Args) < 3 {
		log.Fatal("usage: bench BIN WORKDIR [peers]")
	}
	bin, dir := must(filepath.Abs(os.Args[1])), must(os.MkdirTemp(must(filepath.Abs(os.Args[2])), "bench"))
	defer os.RemoveAll(dir)
	b := bench{dir: dir, env: []string{
		"PATH=" + bin + ":" + dir + "/node_modules/.bin:" + os.Getenv("PATH"), "HOME=" + dir, "USER=bench", "GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=bench", "GIT_AUTHOR_EMAIL=bench@example.com", "GIT_COMMITTER_NAME=bench", "GIT_COMMITTER_EMAIL=bench@example.com",
		"DO_NOT_TRACK=1", "OPENSPEC_TELEMETRY=0", "CI=true",
	}}
	if len(os.Args) > 3 {
		b.peers()
	} else {
		b.speed()
	}
}

func check(err error) {
	if err != nil {
		panic(err) // unlike log.Fatal, this lets the folder be removed
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func (b bench) path(name string) string { return filepath.Join(b.dir, name) }

func (b bench) write(name, text string) {
	check(os.MkdirAll(filepath.Dir(b.path(name)), 0o777))
	check(os.WriteFile(b.path(name), []byte(text), 0o666))
}

// sh runs a script in one of the projects, and returns its output.
func (b bench) sh(project, script string, args ...string) string {
	cmd := exec.Command("sh", append([]string{"-ec", script, "sh"}, args...)...)
	cmd.Dir, cmd.Env = b.path(project), b.env
	output, err := cmd.CombinedOutput()
	if err != nil {
		panic(fmt.Errorf("%s %v: %w\n%s", script, args, err, output))
	}
	return strings.TrimSpace(string(output))
}

func verdict(met bool) string {
	if met {
		return "met"
	}
	return "**missed**"
}
