//go:build !unix

package main

import "os/exec"

// runInGroup runs a command. Without process groups, only the command itself can be stopped.
func runInGroup(command *exec.Cmd) error { return command.Run() }
