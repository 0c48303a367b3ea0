package shell

import "golang.org/x/sys/unix"

// processIDs lists the machine's processes, or none if a sandbox hides them.
func processIDs() []int {
	processes, err := unix.SysctlKinfoProcSlice("kern.proc.all")
	if err != nil {
		return nil
	}
	pids := make([]int, 0, len(processes))
	for i := range processes {
		pids = append(pids, int(processes[i].Proc.P_pid))
	}
	return pids
}
