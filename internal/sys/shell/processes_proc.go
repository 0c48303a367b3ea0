//go:build !darwin

package shell

import (
	"os"
	"strconv"
)

// processIDs lists the machine's processes, or none if there is no /proc.
func processIDs() []int {
	entries, err := os.ReadDir("/proc")
	if err != nil {
		return nil
	}
	var pids []int
	for _, entry := range entries {
		if pid, err := strconv.Atoi(entry.Name()); err == nil {
			pids = append(pids, pid)
		}
	}
	return pids
}
