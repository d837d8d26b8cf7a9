//go:build unix

package validate_test

import (
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/shapes"
)

// BenchmarkShapeGrowth decodes and checks each shape at 2 MB, or as near as
// its Max allows, and at a tenth of that. The ratio should be at most 15.
func BenchmarkShapeGrowth(b *testing.B) {
	const factor = 10
	for _, shape := range shapes.All {
		b.Run(shape.Name, func(b *testing.B) {
			large := shapes.OfSize(shape.Name, 2_000_000)
			small := shapes.OfSize(shape.Name, len(large)/factor)
			var smallTime, largeTime time.Duration
			for b.Loop() {
				smallTime += cpuToCheck(b, small, factor)
				largeTime += cpuToCheck(b, large, 1)
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(len(large))/1000, "large-KB")
			b.ReportMetric(smallTime.Seconds()*1000/float64(b.N), "small-cpu-ms")
			b.ReportMetric(largeTime.Seconds()*1000/float64(b.N), "large-cpu-ms")
			b.ReportMetric(float64(largeTime)/float64(smallTime), "ratio")
		})
	}
}

// cpuToCheck returns the mean CPU time of some runs, the collector's included.
func cpuToCheck(b *testing.B, data []byte, runs int) time.Duration {
	b.Helper()
	used := func() time.Duration {
		var usage syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
			b.Fatal(err)
		}
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	runtime.GC()
	start := used()
	for range runs {
		got := findings(b, data, "", native)
		if len(got) > 0 {
			b.Fatal(got[0].Message)
		}
	}
	return (used() - start) / time.Duration(runs)
}
