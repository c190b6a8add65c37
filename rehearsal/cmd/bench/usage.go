package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"time"
)

// memory is a number of bytes.
type memory int64

func (m memory) String() string { return fmt.Sprintf("%d MB", m/1e6) }

// usage is what one process took, apart from the engine that started it.
type usage struct {
	CPU  time.Duration
	Peak memory
}

// The files beside a metered program.
const (
	realSuffix  = ".real"
	usageSuffix = ".usage"
)

// meter puts this command in the program's place, where it runs the real one and records its usage.
func meter(program string) error {
	self, err := os.Executable()
	return errors.Join(err, os.Rename(program, program+realSuffix), os.Symlink(self, program))
}

// isMetering reports whether this command was started in a program's place.
func isMetering() bool {
	_, err := os.Stat(os.Args[0] + realSuffix)
	return err == nil
}

func runMetered() error {
	cmd := exec.Command(os.Args[0] + realSuffix)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	if err := cmd.Run(); err != nil {
		return err
	}
	peak := memory(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	text, err := json.Marshal(usage{cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), peak})
	return errors.Join(err, os.WriteFile(os.Args[0]+usageSuffix, text, 0o600))
}

func lastUsage(program string) (u usage, err error) {
	text, err := os.ReadFile(program + usageSuffix)
	if err == nil {
		err = json.Unmarshal(text, &u)
	}
	return u, err
}
