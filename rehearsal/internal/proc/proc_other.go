//go:build !linux

package proc

import "syscall"

func attributes() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setpgid: true} }

// AdoptOrphans needs Linux. Elsewhere the process groups are killed, and plugins exit once their engine has gone.
func AdoptOrphans() (killAll func()) { return func() {} }
