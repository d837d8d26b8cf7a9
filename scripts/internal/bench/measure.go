//go:build unix

package main

import (
	"cmp"
	"errors"
	"log"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

const mebibyte = 1 << 20

type command []string

// cost is what one run took, in milliseconds and bytes.
type cost struct{ wall, cpu, peak float64 }

func (c command) run() cost {
	took, err := c.try()
	if err != nil {
		log.Fatalf("%s: %v", c[:min(len(c), 6)], err)
	}
	return took
}

// try discards the output. Exit code 1 is a verdict, and any other a failure.
func (c command) try() (cost, error) {
	cmd := exec.Command(c[0], c[1:]...)
	start := time.Now()
	err := cmd.Run()
	wall := time.Since(start)
	if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
		return cost{}, err
	}
	state := cmd.ProcessState
	peak := float64(state.SysUsage().(*syscall.Rusage).Maxrss)
	if runtime.GOOS != "darwin" { // which alone counts in bytes
		peak *= 1024
	}
	return cost{wall.Seconds() * 1000, (state.UserTime() + state.SystemTime()).Seconds() * 1000, peak}, nil
}

// complaint runs a command that failed again, for the first line of its standard error.
func (c command) complaint() string {
	var stderr strings.Builder
	cmd := exec.Command(c[0], c[1:]...)
	cmd.Stderr = &stderr
	_ = cmd.Run()
	line, _, _ := strings.Cut(stderr.String(), "\n")
	return line
}

func (c command) mustSucceed() {
	cmd := exec.Command(c[0], c[1:]...)
	if out, err := cmd.CombinedOutput(); err != nil {
		_, _ = os.Stderr.Write(out[:min(len(out), 2000)])
		log.Fatalf("%s: %v", c, err)
	}
}

// inTurn returns each command's median times and its highest peak.
func inTurn(rounds int, commands ...command) []cost {
	runs := make([][]cost, len(commands))
	for range rounds {
		for i, c := range commands {
			runs[i] = append(runs[i], c.run())
		}
	}
	costs := make([]cost, len(commands))
	for i, all := range runs {
		sorted := func(by func(cost) float64, rank int) float64 {
			slices.SortFunc(all, func(a, b cost) int { return cmp.Compare(by(a), by(b)) })
			return by(all[rank])
		}
		costs[i] = cost{
			wall: sorted(func(c cost) float64 { return c.wall }, rounds/2),
			cpu:  sorted(func(c cost) float64 { return c.cpu }, rounds/2),
			peak: sorted(func(c cost) float64 { return c.peak }, rounds-1),
		}
	}
	return costs
}
