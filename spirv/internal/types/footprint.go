package types

// Footprint is the room that a type takes by the rules of std430, which are WGSL's too.
type Footprint struct {
	// Bytes stops growing at [Huge]. Both are 0 for a type whose size is not known.
	Bytes, Align int64
}

// Known reports whether the type has a size.
func (f Footprint) Known() bool { return f.Align != 0 }

// After returns where it ends, at the first place from an offset on that suits it.
func (f Footprint) After(offset int64) int64 { return RoundUp(offset, f.Align) + f.Bytes }

// RoundUp returns the first multiple of a unit from n on.
func RoundUp(n, unit int64) int64 { return (n + unit - 1) / unit * unit }

// Footprints keeps those that have been asked for.
type Footprints map[*Shape]Footprint

// maxNesting is deeper than SPIR-V lets structures nest.
const maxNesting = 512

// Of returns that of a shape, whatever offsets and strides it is decorated with.
func (known Footprints) Of(s *Shape) Footprint { return known.nested(s, 0) }

func (known Footprints) nested(s *Shape, depth int) Footprint {
	switch {
	case s.Kind == Opaque || depth > maxNesting:
		return Footprint{}
	case s.Kind != Composite:
		return Footprint{s.Bytes, s.Bytes}
	}
	f, found := known[s]
	if found {
		return f
	}
	if s.Element != nil {
		f = repeatedFootprint(s, known.nested(s.Element, depth+1))
	} else {
		f = known.structure(s, depth)
	}
	known[s] = f
	return f
}

func repeatedFootprint(s *Shape, element Footprint) Footprint {
	isVector := !s.Array && s.Element.Kind != Composite
	switch {
	case !element.Known() || s.Length == 0 || isVector && s.Length > 4:
		return Footprint{}
	case isVector:
		return Footprint{s.Length * element.Bytes, RoundUp(s.Length, 2) * element.Bytes}
	}
	return Footprint{min(s.Length*RoundUp(element.Bytes, element.Align), Huge), element.Align}
}

func (known Footprints) structure(s *Shape, depth int) Footprint {
	f := Footprint{Align: 1}
	for _, m := range s.Members {
		member := known.nested(m.Shape, depth+1)
		if !member.Known() {
			return Footprint{}
		}
		f.Bytes = min(member.After(f.Bytes), Huge)
		f.Align = max(f.Align, member.Align)
	}
	f.Bytes = RoundUp(f.Bytes, f.Align)
	return f
}

// End returns where the last scalar of an explicit layout ends, which leaves out the padding behind it.
// The shape's size must be known.
func (s *Shape) End() (end int64) {
	for s.Parts() > 0 {
		last := s.Part(s.Parts() - 1)
		for _, m := range s.Members {
			if m.Offset > last.Offset {
				last = m
			}
		}
		end = min(end+last.Offset, Huge)
		s = last.Shape
	}
	return min(end+s.Bytes, Huge)
}
