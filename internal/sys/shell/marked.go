package shell

import (
	"bytes"
	"os"
	"strconv"
	"syscall"
)

// EndMarked kills each process that was started with an entry such as NAME=value in its environment. That finds the
// descendants of a command that left its session. It needs /proc, and without that finds none.
func EndMarked(entry string) {
	mark := []byte("\x00" + entry + "\x00")
	killed := map[int]bool{os.Getpid(): true}
	// A process may start another just before it is killed.
	for found := true; found; {
		found = false
		for _, pid := range processIDs() {
			if killed[pid] {
				continue
			}
			environment, err := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/environ")
			if err == nil && bytes.Contains(append([]byte{0}, environment...), mark) {
				_ = syscall.Kill(pid, syscall.SIGKILL) // it fails only if the process is gone
				killed[pid] = true
				found = true
			}
		}
	}
}
