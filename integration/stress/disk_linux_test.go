package stress

import (
	"flag"
	"fmt"
	"math"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

// namespaceVariable is set in the process that runs inside the mount namespace.
const namespaceVariable = "DOTCLAUDE_STRESS_NAMESPACE"

var fullDiskMessage = regexp.MustCompile(`(?i)disk (of \S+ )?is full|no space left|out of diskspace`)

// partlyDone is the warning of a check that could not keep its answer, or of a block that could not free its claim.
var partlyDone = regexp.MustCompile(`will not show this check|the team does not know of this`)

// The site lies on a small tmpfs with 0, 1, 2, ... pages free, so each write that needs a new page fails once.
func TestAFullDiskAtEachWriteLosesNothing(t *testing.T) {
	t.Parallel()
	for _, w := range workflows {
		t.Run(w.name, func(t *testing.T) {
			t.Parallel()
			if os.Getenv(namespaceVariable) == "" {
				rerunInMountNamespace(t)
				return
			}
			fillDisk(t, w)
		})
	}
}

func fillDisk(t *testing.T, w workflow) {
	disk := t.TempDir()
	if err := syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=64m"); err != nil {
		if *full {
			t.Fatal(err)
		}
		t.Skipf("this machine allows no tmpfs: %v", err)
	}
	defer syscall.Unmount(disk, syscall.MNT_DETACH) //nolint:errcheck // the namespace ends with this process
	choice := random(2)
	commands, failures := 0, 0
	w.forEachStep(t, disk, func(s *site, st step) {
		commands++
		// A short run skips ahead by random strides.
		for pages := size(choice.IntN(12), 0); pages < size(40, math.MaxInt); pages += size(16+choice.IntN(40), 1) {
			s.restore(st)
			s.check(leavePagesFree(disk, pages))
			output, exit := s.try(st.command, "")
			s.check(leavePagesFree(disk, 10000))
			finished := st.finished(output, exit)
			if !finished && (exit != 1 || !fullDiskMessage.MatchString(output)) {
				s.t.Fatalf("`%s` with %d pages free: exit %d: %s", st.command, pages, exit, output)
			}
			finished = finished && !partlyDone.MatchString(output)
			s.checkRecovery(st, finished, fmt.Sprintf("with %d pages free (%s)", pages, output))
			if finished {
				break
			}
			failures++
		}
	})
	t.Logf("%d runs of %d commands met a full disk", failures, commands)
	if failures == 0 {
		t.Error("the disk was never full")
	}
}

// rerunInMountNamespace runs this test in a process that may mount a file system.
func rerunInMountNamespace(t *testing.T) {
	pattern := "^" + t.Name() + "$"
	if levels := strings.SplitN(flag.Lookup("test.run").Value.String(), "/", 3); len(levels) == 3 {
		pattern += "/" + levels[2] // the steps that were asked for
	}
	cmd := exec.Command(os.Args[0], "-test.v", "-test.run="+pattern,
		fmt.Sprint("-full=", *full), fmt.Sprint("-seed=", *seed))
	cmd.Env = append(os.Environ(), namespaceVariable+"=1")
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:   syscall.CLONE_NEWUSER,
		Unshareflags: syscall.CLONE_NEWNS,
		UidMappings:  []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings:  []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil && !*full {
		t.Skipf("this machine allows no mount namespace: %v", err)
	}
	t.Logf("%s", output)
	if err != nil {
		t.Fatal(err)
	}
}

// leavePagesFree resizes a tmpfs to what it uses, plus so many pages.
func leavePagesFree(disk string, pages int) error {
	var stat syscall.Statfs_t
	if err := syscall.Statfs(disk, &stat); err != nil {
		return err
	}
	used := int(stat.Blocks - stat.Bfree)
	return syscall.Mount("", disk, "", syscall.MS_REMOUNT, fmt.Sprintf("nr_blocks=%d", used+pages))
}
