package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"dotclaude/integration/release"
)

// site is the scratch folder in which dotclaude runs. It has a home, the project `shop`, its worktrees and a
// second clone. Stores and worktrees record absolute paths, so every run uses this one folder in turn.
type site struct {
	dir string
	// env is the whole environment. Its PATH has a few tools, and so neither Claude Code nor another dotclaude.
	env []string
}

// newSite makes a site inside the scratch folder.
func newSite(scratch string) (site, error) {
	tools := filepath.Join(scratch, "tools")
	if err := os.Mkdir(tools, 0o777); err != nil {
		return site{}, err
	}
	for _, name := range strings.Fields("git sh cat cp rm mkdir dirname basename uname sed grep") {
		path, err := exec.LookPath(name)
		if err != nil {
			return site{}, err
		}
		if err := os.Symlink(path, filepath.Join(tools, name)); err != nil {
			return site{}, err
		}
	}
	dir := filepath.Join(scratch, "site")
	s := site{dir: dir, env: []string{
		"PATH=" + tools,
		"HOME=" + filepath.Join(dir, "home"),
		"CLAUDE_CONFIG_DIR=" + filepath.Join(dir, "home", ".claude"),
		"TMPDIR=" + filepath.Join(dir, "tmp"),
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com",
	}}
	return s, s.clear()
}

func (s site) project() string { return filepath.Join(s.dir, "shop") }

// clear leaves the site with empty folders.
func (s site) clear() error {
	if err := os.RemoveAll(s.dir); err != nil {
		return err
	}
	for _, name := range []string{"home", "tmp", "shop"} {
		if err := os.MkdirAll(filepath.Join(s.dir, name), 0o777); err != nil {
			return err
		}
	}
	return nil
}

// restore replaces the site with a copy of a snapshot.
func (s site) restore(snapshot string) error {
	if err := os.RemoveAll(s.dir); err != nil {
		return err
	}
	if output, err := exec.Command("cp", "-Rp", snapshot, s.dir).CombinedOutput(); err != nil {
		return fmt.Errorf("restore %s: %w: %s", snapshot, err, output)
	}
	return nil
}

// removeStore deletes the project's store, so that the next command builds one from the journals.
func (s site) removeStore() error {
	for _, name := range []string{"store.db", "store.db-wal", "store.db-shm"} {
		if err := os.RemoveAll(filepath.Join(s.project(), ".dotclaude", name)); err != nil {
			return err
		}
	}
	return nil
}

// run runs one of a build's programs in the project. An exit code other than 0 is no error.
func (s site) run(build release.Build, program string, args ...string) (call, error) {
	var stdout, stderr strings.Builder
	cmd := exec.Command(filepath.Join(build.Bin(), program), args...)
	cmd.Dir = s.project()
	cmd.Env = s.env
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	err := cmd.Run()
	_, exited := errors.AsType[*exec.ExitError](err)
	if err != nil && !exited {
		return call{}, err
	}
	return call{exit: cmd.ProcessState.ExitCode(), stdout: stdout.String(), stderr: stderr.String()}, nil
}

// output returns what a dotclaude command prints. It must succeed.
func (s site) output(build release.Build, args ...string) (string, error) {
	result, err := s.run(build, "dotclaude", args...)
	if err != nil {
		return "", err
	}
	if result.exit != 0 {
		return "", fmt.Errorf("%s: dotclaude %s: %s", build.Name, strings.Join(args, " "), result.stderr)
	}
	return result.stdout, nil
}
