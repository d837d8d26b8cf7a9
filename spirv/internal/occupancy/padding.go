package occupancy

import "github.com/spirv-barrier/spirv-barrier/spirv/internal/types"

// places returns what needs room of its own: each variable of a known size, with the blocks as one.
func places(variables []Variable) (all []types.Footprint) {
	var blocks types.Footprint
	for _, v := range variables {
		switch {
		case !v.Known():
		case v.Block:
			blocks.Bytes = max(blocks.Bytes, v.Bytes)
			blocks.Align = max(blocks.Align, v.Align)
		default:
			all = append(all, v.Footprint)
		}
	}
	if blocks.Known() {
		all = append(all, blocks)
	}
	return all
}

func unpadded(places []types.Footprint) (bytes int64) {
	for _, place := range places {
		bytes += place.Bytes
	}
	return bytes
}

// paddedBound returns a size that no order of some places exceeds.
func paddedBound(places []types.Footprint) int64 {
	var sizes int64
	for _, place := range places {
		sizes |= place.Bytes
	}
	// Every offset is a multiple of the largest power of two that divides all sizes.
	grain := sizes & -sizes
	bytes := unpadded(places)
	for _, place := range places {
		bytes += max(place.Align-grain, 0)
	}
	return bytes
}

// maxOrdered is how many places are tried in every order.
const maxOrdered = 12

// orderingWork returns about how many steps [worstOrder] takes.
func orderingWork(places []types.Footprint) int {
	if len(places) > maxOrdered {
		return len(places)
	}
	return len(places) << len(places)
}

// worstOrder returns the most that some places take in any order, or a bound on that if they are many.
func worstOrder(places []types.Footprint) int64 {
	bound := paddedBound(places)
	if len(places) > maxOrdered || bound == unpadded(places) {
		return bound
	}
	// What starts later never ends earlier, so only the latest end of each subset matters.
	ends := make([]int64, 1<<len(places))
	for subset := range ends {
		for i, last := range places {
			if subset>>i&1 != 0 {
				ends[subset] = max(ends[subset], last.After(ends[subset&^(1<<i)]))
			}
		}
	}
	return ends[len(ends)-1]
}
