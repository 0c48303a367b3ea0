package stress

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"
)

// The site lies on a small tmpfs with 0, 1, 2, ... pages free, so each write that needs a new page fails once.
func TestAFullDiskAtEachWriteLosesNothing(t *testing.T) {
	const inside = "DOTCLAUDE_STRESS_NAMESPACE"
	if os.Getenv(inside) == "" {
		again := exec.Command(os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$", fmt.Sprint("-full=", *full), fmt.Sprint("-seed=", *seed))
		again.Env = append(os.Environ(), inside+"=1")
		again.SysProcAttr = &syscall.SysProcAttr{
			Cloneflags: syscall.CLONE_NEWUSER, Unshareflags: syscall.CLONE_NEWNS,
			UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}}, GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
		}
		output, err := again.CombinedOutput()
		if again.ProcessState == nil && !*full {
			t.Skipf("this machine allows no mount namespace: %v", err)
		}
		if t.Logf("%s", output); err != nil {
			t.Fatal(err)
		}
		return
	}

	disk := t.TempDir()
	if err := syscall.Mount("tmpfs", disk, "tmpfs", 0, "size=64m"); err != nil && !*full {
		t.Skipf("this machine allows no tmpfs: %v", err)
	} else if err != nil {
		t.Fatal(err)
	}
	defer syscall.Unmount(disk, syscall.MNT_DETACH) //nolint:errcheck // the namespace ends with this process
	s := newSite(t, filepath.Join(disk, "site"))
	leave := func(pages int) {
		var stat syscall.Statfs_t
		s.check(syscall.Statfs(disk, &stat))
		s.check(syscall.Mount("", disk, "", syscall.MS_REMOUNT, fmt.Sprintf("nr_blocks=%d", int(stat.Blocks-stat.Bfree)+pages)))
	}
	named, choice, failures := regexp.MustCompile(`(?i)disk (of \S+ )?is full|no space left`), random(2), 0
	for _, st := range recordSteps(t, s) {
		for pages := size(choice.IntN(12), 0); ; pages += size(1+pages+choice.IntN(40), 1) {
			s.restore(st)
			leave(pages)
			output, exit := s.try(st.command, "")
			leave(10000)
			if exit != 0 && (exit != 1 || !named.MatchString(output)) {
				t.Errorf("`%s` with %d pages free: exit %d: %s", st.command, pages, exit, output)
			}
			if s.checkRecovery(st, exit == 0, fmt.Sprintf("with %d pages free (%s)", pages, output)); exit == 0 {
				break
			}
			failures++
		}
	}
	if t.Logf("%d runs met a full disk", failures); failures == 0 {
		t.Fail()
	}
}
