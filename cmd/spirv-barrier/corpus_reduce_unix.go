//go:build unix

package main

import (
	"os/exec"
	"syscall"
)

// runInGroup runs a command in a process group of its own, and leaves none of
// that group running, however the command ends.
func runInGroup(command *exec.Cmd) error {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := command.Start(); err != nil {
		return err
	}
	err := command.Wait()
	_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL) // The group is usually empty by now.
	return err
}
