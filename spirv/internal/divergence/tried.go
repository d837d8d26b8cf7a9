package divergence

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/interp"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/trial"
)

// Tried sums up some runs, by what decided anything in them.
type Tried struct {
	runs, cutOff  int
	lowest        int64
	highest       int64
	hadInputs     bool
	fills         []interp.Fill
	subgroupSizes []uint32
}

func wasCutOff(run *interp.Run) bool {
	return run.Cut || slices.ContainsFunc(run.Obstacles, func(o interp.Obstacle) bool { return o.Limit })
}

func (t *Tried) add(run *interp.Run, of *trial.Trial) {
	t.runs++
	if wasCutOff(run) {
		t.cutOff++
	}
	for _, in := range run.Inputs {
		if in.Taint&of.Used == 0 {
			continue
		}
		if !t.hadInputs {
			t.hadInputs, t.lowest, t.highest = true, in.Value, in.Value
		}
		t.lowest, t.highest = min(t.lowest, in.Value), max(t.highest, in.Value)
	}
	if fill := of.Config.Fill; of.Used&interp.FromBuffer != 0 && !slices.Contains(t.fills, fill) {
		t.fills = append(t.fills, fill)
	}
	if size := of.Config.SubgroupSize; of.Used&interp.FromSubgroup != 0 && !slices.Contains(t.subgroupSizes, size) {
		t.subgroupSizes = append(t.subgroupSizes, size)
	}
}

// CutOff reports whether a limit has ended any of the runs.
func (t *Tried) CutOff() bool { return t.cutOff > 0 }

func (t *Tried) String() string {
	var with []string
	switch {
	case t.hadInputs && t.lowest == t.highest:
		with = append(with, fmt.Sprintf("all inputs %d", t.lowest))
	case t.hadInputs:
		with = append(with, fmt.Sprintf("inputs from %d to %d", t.lowest, t.highest))
	}
	if len(t.fills) > 0 {
		with = append(with, count(len(t.fills), "filling")+" of the buffers")
	}
	var sizes []string
	for _, size := range slices.Sorted(slices.Values(t.subgroupSizes)) {
		sizes = append(sizes, strconv.Itoa(int(size)))
	}
	if sizes != nil {
		with = append(with, "subgroups of "+strings.Join(sizes, " or "))
	}
	if t.cutOff > 0 {
		with = append(with, fmt.Sprintf("%d cut off", t.cutOff))
	}
	if with == nil {
		return count(t.runs, "run")
	}
	return count(t.runs, "run") + " (" + strings.Join(with, ", ") + ")"
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}
