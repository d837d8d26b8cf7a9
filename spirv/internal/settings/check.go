package settings

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spirv-barrier/spirv-barrier/spirv/internal/assume"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/solve"
)

// Check returns what is wrong with the settings whatever module they are for.
func (o *Options) Check() error {
	patterns := []string{"", IndexPattern, RandomPattern, HalfPattern, FewPattern}
	switch {
	case o.SubgroupSize != 0 && !IsSubgroupSize(int64(o.SubgroupSize)):
		return fmt.Errorf("the subgroup size %d is no power of two up to 128", o.SubgroupSize)
	case o.LocalSize != [3]uint32{} && slices.Contains(o.LocalSize[:], 0):
		return fmt.Errorf("the local size %v has an extent of 0", o.LocalSize)
	case o.Dispatch != [3]uint32{} && slices.Contains(o.Dispatch[:], 0):
		return fmt.Errorf("the dispatch %v has an extent of 0", o.Dispatch)
	case o.Workgroup != nil && !o.Dispatches(*o.Workgroup):
		return fmt.Errorf("the workgroup %v lies outside the dispatch %v; ids start at 0", *o.Workgroup, o.Dispatch)
	case !slices.Contains(patterns, o.BufferPattern):
		return fmt.Errorf("there is no pattern for buffers called %q", o.BufferPattern)
	case o.MaxShared < 0:
		return errors.New("the limit on shared memory is negative")
	case o.Steps < 0:
		return errors.New("the number of steps is negative")
	}
	facts, err := o.Facts()
	if err != nil || len(facts) == 0 {
		return err
	}
	given := map[string]assume.Fact{}
	for flag, values := range map[string]map[string]int64{"--spec": o.Spec, "--input": o.Inputs} {
		for name, value := range values {
			given[name] = assume.Equals(name, value, fmt.Sprintf("%s %s=%d", flag, name, value))
		}
	}
	_, err = assume.Combine(o.WithGiven(facts, given), func(string) solve.Variable { return assume.Unlimited })
	return err
}

// Dispatches reports whether the dispatch may have a workgroup of some id.
func (o *Options) Dispatches(id [3]uint32) bool {
	for axis, count := range o.Dispatch {
		if count != 0 && id[axis] >= count {
			return false
		}
	}
	return true
}

// Facts returns those of Assume.
func (o *Options) Facts() (facts []assume.Fact, err error) {
	for _, text := range o.Assume {
		condition, err := assume.Parse(text)
		if err != nil {
			return nil, fmt.Errorf("--assume %q: %w", text, err)
		}
		facts = append(facts, assume.Fact{Expr: condition, Text: "--assume " + text})
	}
	return facts, nil
}

// WithGiven adds to some facts what other settings say of the names in them, and of the subgroup size.
func (o *Options) WithGiven(facts []assume.Fact, given map[string]assume.Fact) []assume.Fact {
	given = With(given, assume.SubgroupSize, subgroupFact(o.SubgroupSize))
	for _, fact := range facts {
		for _, name := range fact.Names() {
			if other, ok := given[name]; ok {
				facts = append(facts, other)
				delete(given, name)
			}
		}
	}
	return facts
}

func subgroupFact(size uint32) assume.Fact {
	if size != 0 {
		return assume.Equals(assume.SubgroupSize, int64(size), fmt.Sprintf("--subgroup-size %d", size))
	}
	const n = assume.SubgroupSize
	allowed, _ := assume.Parse(n + ">0 && " + n + "<=128 && (" + n + "&(" + n + "-1))==0")
	return assume.Fact{Expr: allowed, Text: "Vulkan's subgroup sizes"}
}
