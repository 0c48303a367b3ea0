package shell

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// signalOtherGroups signals each process group of a session but the leader's. timeout(1) and a shell with job control
// make such groups. No system call signals a session, so this asks for the session of every process.
func signalOtherGroups(session int, signal syscall.Signal) {
	signaled := map[int]bool{session: true}
	for _, pid := range processIDs() {
		its, err := unix.Getsid(pid)
		if err != nil || its != session {
			continue
		}
		group, err := unix.Getpgid(pid)
		if err != nil || signaled[group] {
			continue
		}
		signaled[group] = true
		_ = syscall.Kill(-group, signal) // it fails only if the group is gone
	}
}
