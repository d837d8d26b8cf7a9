package slice_test

import (
	"slices"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/cfg"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/facts"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/slice"
)

// Each number from 100 up marks the statement that uses it. Those in the 100s
// decide who reaches a barrier, those in the 200s do so by way of shared memory,
// and those in the 900s do not.
const source = `#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint items[]; };
shared uint flag, unread;
uint global, timed;

uint result(uint used, uint unused) { items[0] = unused; return used + 101; }
void set(out uint to) { to = 102; }
void pass(out uint to) { set(to); }
void setGlobal() { global = 103; }
void waitTwice() { if (timed == 104) barrier(); }
void idle() { items[1] = 901; }
void spin() {
	uint carried = 105;
	for (;;) {
		if (carried == 106) return;
		barrier();
		carried = 107;
	}
}

void main() {
	uint t = gl_LocalInvocationIndex, x = 108, y, other = 902;
	if (t == 109) x = 110;
	if (t == 903) other = 904;
	for (uint i = 0; i < 905; i++) items[i] = other;
	pass(y);
	setGlobal();
	idle();
	flag = 201;
	unread = 906;
	if (t == 111) return;
	if (x + y + global + flag + result(112, 907) == 113) barrier();
	x = 908;
	flag = 909;

	waitTwice();
	timed = 114;
	waitTwice();
	spin();
}`

func ofBarriers(f *facts.Cache, throughMemory bool) *slice.Slice {
	wants := func(in spirv.Inst) slice.Need {
		if in.Op() == grammar.OpControlBarrier {
			return slice.Reach
		}
		return slice.None
	}
	return slice.Of(f.Program(), f.Graph(), f.Memory(), f.SSA(), slice.Criterion{Wants: wants, ThroughMemory: throughMemory})
}

// marks lists those of a module that a slice keeps.
func marks(f *facts.Cache, s *slice.Slice) (kept []uint64) {
	const semantics = 264
	for in := range f.Program().All() {
		if n, ok := in.Uint(); ok && n >= 100 && n != semantics && s.Need(in.Index()) == slice.All {
			kept = append(kept, n)
		}
	}
	slices.Sort(kept)
	return kept
}

func TestSlice(t *testing.T) {
	m, err := spirv.Decode(judge.Compile(t, "comp", source))
	if err != nil {
		t.Fatal(err)
	}
	f := facts.New(m, spirv.Env{})
	p, g, all := f.Program(), f.Graph(), marks(f, nil)
	below := func(limit uint64) []uint64 {
		end, _ := slices.BinarySearch(all, limit)
		return all[:end]
	}
	if len(below(200)) != 14 || len(all) != 24 {
		t.Fatalf("a nil slice keeps %v, want every mark", all)
	}

	t.Run("keeps what the barriers depend on", func(t *testing.T) {
		if got, want := marks(f, ofBarriers(f, false)), below(200); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})

	t.Run("follows shared memory on request", func(t *testing.T) {
		if got, want := marks(f, ofBarriers(f, true)), below(900); !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})

	t.Run("skips the other functions and constructs", func(t *testing.T) {
		s := ofBarriers(f, false)
		for in := range p.Range(p.Globals, spirv.Index(p.Len())) {
			if in.Op() == grammar.OpFunction {
				name := p.Name(in.Result())
				if entered := s.Enters(p.FuncAt(in.Index())); entered == (name == "idle(") {
					t.Errorf("%s: Enters is %v", name, entered)
				}
			}
		}
		skipped := 0
		for _, block := range g.Blocks {
			if block.Merge != cfg.NoBlock && s.Skips(block.Heads) {
				skipped++
			}
		}
		if skipped != 2 {
			t.Errorf("it skips %d constructs, want the branch and the loop on the variable other", skipped)
		}
	})
}

func TestPlaceLeavesOutWhatIsStored(t *testing.T) {
	m, err := spirv.Decode(judge.Compile(t, "comp", `#version 450
		layout(binding = 0) buffer Data { uint items[]; };
		void main() { if (gl_LocalInvocationIndex < 101) items[gl_LocalInvocationIndex + 102] = 103; }`))
	if err != nil {
		t.Fatal(err)
	}
	f := facts.New(m, spirv.Env{})
	for need, want := range map[slice.Need][]uint64{
		slice.None: nil, slice.Reach: {101}, slice.Place: {101, 102}, slice.All: {101, 102, 103},
	} {
		wants := func(in spirv.Inst) slice.Need {
			if in.Op() == grammar.OpStore {
				return need
			}
			return slice.None
		}
		s := slice.Of(f.Program(), f.Graph(), f.Memory(), f.SSA(), slice.Criterion{Wants: wants})
		if got := marks(f, s); !slices.Equal(got, want) {
			t.Errorf("need %d: got %v, want %v", need, got, want)
		}
	}
}
