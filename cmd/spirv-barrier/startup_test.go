package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

// BenchmarkStartup runs an empty Go program and the command, built as the README
// builds it, in turn, so that both see the same load. It reports the medians.
func BenchmarkStartup(b *testing.B) {
	empty, command := build(b, "./testdata/empty"), build(b, ".")
	var base, ours []time.Duration
	for b.Loop() {
		base = append(base, timeRun(b, empty))
		ours = append(ours, timeRun(b, command, "--version"))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(medianMilliseconds(base), "empty-ms")
	b.ReportMetric(medianMilliseconds(ours)-medianMilliseconds(base), "extra-ms")
}

func build(b *testing.B, pkg string) string {
	path := filepath.Join(b.TempDir(), "program.exe")
	cmd := exec.Command("go", "build", "-tags", "urfave_cli_no_docs", "-o", path, pkg)
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	return path
}

func timeRun(b *testing.B, program string, args ...string) time.Duration {
	start := time.Now()
	if err := exec.Command(program, args...).Run(); err != nil {
		b.Fatal(err)
	}
	return time.Since(start)
}

func medianMilliseconds(times []time.Duration) float64 {
	slices.Sort(times)
	return times[len(times)/2].Seconds() * 1000
}
