package proc

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

func attributes() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
}

// AdoptOrphans makes this process the parent of any descendant that loses its own, as Pulumi's plugins do when the
// engine is killed. The function that it returns kills every child, and is for the end of the process.
func AdoptOrphans() (killAll func()) {
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
	return func() {
		for pids := Children(os.Getpid()); len(pids) > 0; pids = Children(os.Getpid()) {
			for _, pid := range pids {
				if syscall.Kill(pid, syscall.SIGKILL) == syscall.EPERM {
					return
				}
				_, _ = syscall.Wait4(pid, nil, 0, nil)
			}
		}
	}
}

// Children lists the processes whose parent is the given one.
func Children(parent int) []int {
	var pids []int
	files, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, file := range files {
		stat, _ := os.ReadFile(file)
		// The state and the parent follow the name, which is in brackets and may hold anything.
		fields := bytes.Fields(stat[bytes.LastIndexByte(stat, ')')+1:])
		if len(fields) > 1 && string(fields[1]) == strconv.Itoa(parent) {
			pid, _ := strconv.Atoi(filepath.Base(filepath.Dir(file)))
			pids = append(pids, pid)
		}
	}
	return pids
}
