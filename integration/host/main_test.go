//go:build host

// Package host tests the plugin inside the real Claude Code, and `dotclaude run` on that and on the other hosts.
// Only the model's replies are scripted.
//
// Each host is a pinned copy from npm. It runs with an empty environment and a scratch home, in a
// network namespace that has nothing but the scripted API, so the tests need Linux.
package host

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"

	"github.com/gofrs/flock"
	"golang.org/x/sys/unix"
)

const hostVersion = "2.1.358"

// binVariable names the folder with claude and our commands. It is set only inside the namespace.
const binVariable = "DOTCLAUDE_HOST_BIN"

// TestMain fetches and builds while it still has a network, then runs itself again without one.
func TestMain(m *testing.M) {
	run := rerunWithoutNetwork
	if os.Getenv(binVariable) != "" {
		run = func() (int, error) { return runInNamespace(m) }
	}
	code, err := run()
	if err != nil {
		fmt.Fprintln(os.Stderr, "host tests:", err)
		code = 1
	}
	os.Exit(code)
}

func runInNamespace(m *testing.M) (int, error) {
	if err := raiseLoopback(); err != nil {
		return 0, err
	}
	return m.Run(), nil
}

// rerunWithoutNetwork runs the tests in a process with a private network namespace, and returns its exit code.
func rerunWithoutNetwork() (int, error) {
	bin, err := os.MkdirTemp("", "dotclaude-host-bin")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(bin)
	modules, err := fetchPackages(hostVersion, "typescript@5.9.3")
	if err != nil {
		return 0, err
	}
	if err := linkHost(modules, bin); err != nil {
		return 0, err
	}
	for _, version := range olderVersions() {
		older, err := fetchPackages(version)
		if err != nil {
			return 0, err
		}
		if err := linkHost(older, filepath.Join(bin, version)); err != nil {
			return 0, err
		}
	}
	if err := linkCodex(bin); err != nil {
		return 0, err
	}
	if err := linkOtherHosts(bin); err != nil {
		return 0, err
	}
	build := withOutput("go", "build", "-o", bin+"/", "dotclaude/cmd/dotclaude", "dotclaude/cmd/dotclaude-mcp")
	if err := build.Run(); err != nil {
		return 0, fmt.Errorf("build dotclaude: %w", err)
	}

	self := withOutput(os.Args[0], os.Args[1:]...)
	self.Env = []string{
		binVariable + "=" + bin,
		"DOTCLAUDE_HOST_MODULES=" + modules,
		olderVariable + "=" + os.Getenv(olderVariable),
		"PATH=" + os.Getenv("PATH"),
		"DOTCLAUDE_SHARED=" + os.Getenv("DOTCLAUDE_SHARED"),
	}
	self.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWNET}
	if os.Getuid() != 0 {
		self.SysProcAttr.Cloneflags |= syscall.CLONE_NEWUSER
		self.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}}
		self.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}}
	}
	err = self.Run()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode(), nil
	}
	if err != nil {
		return 0, fmt.Errorf("enter a private network namespace: %w", err)
	}
	return 0, nil
}

// linkHost makes the host in a node_modules the command claude of a folder.
func linkHost(modules, dir string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	claude := filepath.Join(modules, "@anthropic-ai", "claude-code-linux-"+npmArch(), "claude")
	return os.Symlink(claude, filepath.Join(dir, "claude"))
}

// npmArch returns npm's name for this processor.
func npmArch() string {
	if runtime.GOARCH == "amd64" {
		return "x64"
	}
	return runtime.GOARCH
}

// fetchPackages installs a version of the host and other packages into the user's cache, once, and returns their
// node_modules.
func fetchPackages(version string, others ...string) (string, error) {
	return npmInstall("host-"+version, append(others, "@anthropic-ai/claude-code@"+version)...)
}

// npmInstall is fetchPackages for any packages. name is that of their folder in the cache.
func npmInstall(name string, packages ...string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "dotclaude", name)
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	lock := flock.New(filepath.Join(dir, "lock"))
	if err := lock.Lock(); err != nil {
		return "", err
	}
	defer lock.Close()
	modules := filepath.Join(dir, "node_modules")
	// npm writes this file last.
	if _, err := os.Stat(filepath.Join(modules, ".package-lock.json")); err == nil {
		return modules, nil
	}
	install := withOutput("npm", "install", "--prefix", dir, "--ignore-scripts", "--no-audit", "--no-fund")
	install.Args = append(install.Args, packages...)
	if err := install.Run(); err != nil {
		return "", fmt.Errorf("install %s: %w", packages, err)
	}
	return modules, nil
}

func raiseLoopback() error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	request, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	request.SetUint16(unix.IFF_UP)
	return unix.IoctlIfreq(socket, unix.SIOCSIFFLAGS, request)
}

// withOutput returns a command that prints to our own streams.
func withOutput(name string, args ...string) *exec.Cmd {
	cmd := exec.Command(name, args...)
	cmd.Stdout = os.Stdout
	cmd.Stderr = os.Stderr
	return cmd
}
