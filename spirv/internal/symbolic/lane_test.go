package symbolic_test

import (
	"testing"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/symbolic"
)

func TestInLaneFollowsSubgroupsAndKnownChoices(t *testing.T) {
	a := symbolic.New(lanes, subgroup)
	ofSubgroup, own, n := a.Any(32, symbolic.InWorkgroup), a.Any(32, symbolic.Varying), a.Any(32, 0)
	if a.InLane(ofSubgroup, 0) != a.InLane(ofSubgroup, subgroup-1) || a.InLane(ofSubgroup, 0) == a.InLane(ofSubgroup, subgroup) {
		t.Error("want one value for each subgroup")
	}
	if a.InLane(own, 0) == a.InLane(own, 1) {
		t.Error("two lanes have one value of a varying symbol")
	}
	choice := a.Select(a.FromMask(symbolic.FirstLanes(1)), n, own)
	if a.InLane(choice, 0) != n || a.InLane(choice, 1) != a.InLane(own, 1) {
		t.Error("a known choice is not made")
	}
}

func TestExcessSeesThroughLongSums(t *testing.T) {
	a := symbolic.New(lanes, subgroup)
	count := symbolic.Interval{High: subgroup}
	sums := []symbolic.Value{a.Any(32, 0)}
	for i := range 60 {
		sums = append(sums, a.Add(sums[i], a.Fresh(32, count, 0, symbolic.Source{})))
	}
	for i := range 60 {
		if up, down := a.Excess(sums[i+1], sums[i]), a.Excess(sums[i], sums[i+1]); up != count || down != (symbolic.Interval{Low: -subgroup}) {
			t.Fatalf("term %d adds %v, and takes away %v", i, up, down)
		}
	}
}
