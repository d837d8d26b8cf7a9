package memory_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/fold"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/memory"
	"github.com/spirv-barrier/spirv-barrier/spirv/internal/program"
)

const prelude = `#version 450
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_shared_memory_block : require
`

const resources = `
layout(buffer_reference) buffer Address { uint n; };
layout(binding = 0) buffer Data { uint n; readonly uint fixedPart; uint rest[]; } data;
layout(binding = 1) readonly buffer Table { uint n; } table;
layout(binding = 2) coherent buffer Flags { uint n; } flags;
layout(binding = 3) uniform Constants { uint n; Address address; } constants;
layout(binding = 4, r32ui) uniform uimage2D image;
layout(binding = 5) uniform usampler2D sampled;
struct Cell { uint key; uvec2 pair; };
shared uint tile[8];
shared Cell cells[4];
uint own;
`

func open(t *testing.T, data []byte) (*program.Program, *memory.Table) {
	t.Helper()
	m, err := spirv.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	p := program.New(m)
	return p, memory.New(p)
}

func compile(t *testing.T, text string, flags ...string) (*program.Program, *memory.Table) {
	t.Helper()
	judge.NeedPinned(t)
	return open(t, judge.Compile(t, "comp", prelude+text, flags...))
}

// accesses describes all of a module's, in order.
func accesses(p *program.Program, table *memory.Table) string {
	var all []string
	for in := range p.Range(p.Globals, spirv.Index(p.Len())) {
		if in.Op() == grammar.OpLabel {
			continue
		}
		for _, a := range table.Append(nil, in) {
			words := []string{"any", a.Classes.String()}
			if a.Root != 0 {
				words[0] = p.Name(a.Root)
			}
			for bit, mode := range []string{"read", "write", "atomic", "coherent", "read-only", "volatile"} {
				if a.Mode.Is(1 << bit) {
					words = append(words, mode)
				}
			}
			all = append(all, strings.Join(words, " "))
		}
	}
	return strings.Join(all, "; ")
}

// For Vulkan 1.0, glslang declares a buffer as a Uniform BufferBlock. That must make no difference.
func TestAccessesAndEffects(t *testing.T) {
	for _, c := range []struct {
		statement, want string
		effects         memory.Effects
	}{
		{"own = constants.n + gl_LocalInvocationIndex + texelFetch(sampled, ivec2(0), 0).x;", "", 0},
		{"tile[own] = data.n;", "data UniformMemory read; tile WorkgroupMemory write", 0},
		{"own = table.n + data.fixedPart;", "table UniformMemory read read-only; data UniformMemory read read-only", 0},
		{"atomicAdd(tile[0], 1);", "tile WorkgroupMemory read write atomic", 0},
		{"atomicAdd(data.rest[1], 1);", "data UniformMemory read write atomic", memory.DeviceAtomics},
		{"flags.n = 1;", "flags UniformMemory write coherent", memory.CoherentFlags},
		{"own = imageLoad(image, ivec2(0)).x;", "image ImageMemory read", 0},
		{"imageStore(image, ivec2(0), uvec4(0));", "image ImageMemory write", memory.ImageWrites},
		{
			"imageAtomicAdd(image, ivec2(0), 1u);", "image ImageMemory read write atomic",
			memory.ImageWrites | memory.DeviceAtomics,
		},
		// An address could be that of any buffer, and one of them is coherent.
		{"constants.address.n = 1;", "any UniformMemory write coherent", memory.CoherentFlags},
	} {
		for _, env := range []string{"vulkan1.0", "vulkan1.2"} {
			t.Run(env+" "+c.statement, func(t *testing.T) {
				t.Parallel()
				// Effects reach the entry point from its callees, and go back down to the others.
				text := resources + "void idle() {} void f() {" + c.statement + "} void main() { f(); idle(); }"
				p, table := compile(t, text, "--target-env", env)
				if got := accesses(p, table); got != c.want {
					t.Errorf("got %q, want %q", got, c.want)
				}
				const exported = memory.HandOff | memory.ImageWrites | memory.AliasedTexels
				for f := range program.FuncID(len(p.Functions)) {
					if got := table.Around(f) & exported; got != c.effects {
						t.Errorf("%s has the effects %b, want %b", p.FuncName(f), got, c.effects)
					}
				}
			})
		}
	}
}

func TestAParameterHasAVariableIfAllCallersAgree(t *testing.T) {
	for second, want := range map[string]string{
		"%a": "a WorkgroupMemory write", "%copy": "a WorkgroupMemory write",
		"%b": "any WorkgroupMemory write", "%either": "any WorkgroupMemory write",
	} {
		got := accesses(open(t, judge.Assemble(t, `OpCapability Shader
			OpCapability VariablePointers
			OpMemoryModel Logical GLSL450
			OpEntryPoint GLCompute %main "main"
			OpName %a "a"
			%void = OpTypeVoid
			%bool = OpTypeBool
			%yes = OpConstantTrue %bool
			%pointer = OpTypePointer Workgroup %bool
			%plain = OpTypeFunction %void
			%taking = OpTypeFunction %void %pointer
			%a = OpVariable %pointer Workgroup
			%b = OpVariable %pointer Workgroup
			%set = OpFunction %void None %taking
			%target = OpFunctionParameter %pointer
			%1 = OpLabel
			OpStore %target %yes
			OpReturn
			OpFunctionEnd
			%main = OpFunction %void None %plain
			%2 = OpLabel
			%copy = OpCopyObject %pointer %a
			%either = OpSelect %pointer %yes %a %b
			%3 = OpFunctionCall %void %set %a
			%4 = OpFunctionCall %void %set `+second+`
			OpReturn
			OpFunctionEnd`, "spv1.3")))
		if got != want {
			t.Errorf("with %%a and %s: got %q, want %q", second, got, want)
		}
	}
}

func TestAnUnknownInstructionTouchesEverything(t *testing.T) {
	p, table := open(t, judge.Assemble(t, `OpCapability Shader
		OpMemoryModel Logical GLSL450
		%void = OpTypeVoid
		%plain = OpTypeFunction %void
		%main = OpFunction %void None %plain
		%1 = OpLabel
		!0x0001FFF0
		OpReturn
		OpFunctionEnd`, "spv1.3"))
	want := "any " + memory.AllMemory.String() + " read write atomic coherent"
	if got := accesses(p, table); got != want || !table.Around(0).Is(memory.Unseen) {
		t.Errorf("got %q and the effects %b, want %q", got, table.Around(0), want)
	}
}

func TestVariablesThatAreOneObject(t *testing.T) {
	p, table := compile(t, `
		layout(binding = 0) buffer A { uint n; } a;
		layout(binding = 0) buffer B { float x; } sameBinding;
		layout(binding = 1) buffer C { uint n; } otherBinding;
		layout(set = 1, binding = 0) buffer D { uint n; } otherSet;
		shared E { uint n; } block;
		shared F { float x; } overlaid;
		void main() { a.n = 1; sameBinding.x = 1; otherBinding.n = 1; otherSet.n = 1; block.n = 1; overlaid.x = 1; }`)
	var got []string
	for _, store := range all(p, grammar.OpStore) {
		got = append(got, p.Name(table.Object(table.Variable(store.Def(0)))))
	}
	if want := []string{"a", "a", "otherBinding", "otherSet", "block", "block"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func all(p *program.Program, op grammar.Op) (found []spirv.Inst) {
	for in := range p.All() {
		if in.Op() == op {
			found = append(found, in)
		}
	}
	return found
}

func TestStepsAndPlaces(t *testing.T) {
	const unknown = -1
	fixed, element := memory.Fixed, memory.Element
	cases := []struct {
		target  string
		kinds   []memory.StepKind
		offset  int64 // of the fixed steps
		indexes []int
	}{
		{"cells[2].pair.y", []memory.StepKind{fixed, fixed, fixed}, 32, []int{2, 1, 1}},
		{"cells[own].pair.x", []memory.StepKind{element, fixed, fixed}, 4, []int{unknown, 1, 0}},
		{"data.rest[3]", []memory.StepKind{fixed, element}, 8, []int{2, 3}},
		{"several[1].second", []memory.StepKind{memory.Descriptor, fixed}, 4, []int{1, 1}},
	}
	text := resources + "layout(binding = 6) buffer Several { uint first, second; } several[2]; void main() {"
	for _, c := range cases {
		text += c.target + " = 1;"
	}
	p, table := compile(t, text+"}")
	shapes := fold.New(p, nil).Types
	stores := all(p, grammar.OpStore)
	for i, c := range cases {
		chain := stores[i].Def(0)
		steps, to := table.Steps(chain, shapes.Pointee(chain.Def(memory.BaseArg(chain.Op()))))
		var kinds []memory.StepKind
		var offset int64
		for _, step := range steps {
			kinds = append(kinds, step.Kind)
			offset += step.Part.Offset
		}
		if !slices.Equal(kinds, c.kinds) || offset != c.offset || to != shapes.Pointee(chain) {
			t.Errorf("%s: got the steps %v to %+v at %d", c.target, kinds, to, offset)
		}
		if got, want := table.GlobalPlace(chain), placeOf(c.indexes); got != want {
			t.Errorf("%s: got the place %+v, want %+v", c.target, got, want)
		}
	}
}

// placeOf takes a negative index for one that is not known.
func placeOf(indexes []int) (place memory.Place) {
	for _, i := range indexes {
		if i < 0 {
			place = place.Step(memory.AnyIndex)
		} else {
			place = place.Step(memory.IndexOf(uint64(i)))
		}
	}
	return place
}

// A place may be vaguer than its indexes, but must never claim more than they show.
func TestOverlapAgainstListsOfIndexes(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	draw := func() (indexes []int, exact bool) {
		for range r.IntN(8) {
			indexes = append(indexes, [...]int{0, 0, 0, 0, 0, 0, 1, 4093, -1, 4094, 4096}[r.IntN(11)])
		}
		return indexes, len(indexes) <= 5 && !slices.ContainsFunc(indexes, func(i int) bool { return i > 4093 })
	}
	seen := map[memory.Overlap]int{}
	for range 20_000 {
		written, exactWrite := draw()
		read, exactRead := draw()
		want := memory.Total
		if len(written) > len(read) {
			want = memory.Partial
		}
		for i := range min(len(written), len(read)) {
			if written[i] < 0 || read[i] < 0 {
				want = min(want, memory.Partial)
			} else if written[i] != read[i] {
				want = memory.Disjoint
			}
		}
		got, _ := placeOf(written).Overlap(placeOf(read).Path)
		seen[got]++
		if got != want && (exactWrite && exactRead || got != memory.Partial) {
			t.Fatalf("a write to %v and a read of %v: got %d, want %d", written, read, got, want)
		}
	}
	if len(seen) != 3 {
		t.Errorf("saw only the overlaps %v", seen)
	}
}

func TestVisibilityUnderTheVulkanModel(t *testing.T) {
	cases := []struct {
		qualifier string
		want      memory.Visibility
	}{
		{"", memory.Visibility{Private: true, Scope: spirv.Invocation}},
		{"nonprivate", memory.Visibility{Scope: spirv.Invocation}},
		{"subgroupcoherent", memory.Visibility{Scope: spirv.Subgroup}},
		{"workgroupcoherent", memory.Visibility{Scope: spirv.Workgroup}},
		{"queuefamilycoherent", memory.Visibility{Scope: spirv.QueueFamily}},
	}
	declarations, body := "#pragma use_vulkan_memory_model\n", ""
	for i, c := range cases {
		declarations += fmt.Sprintf("layout(binding = %d) %s buffer B%[1]d { uint n%[1]d; };\n", i, c.qualifier)
		body += fmt.Sprintf("n%d = 1;", i)
	}
	p, _ := compile(t, declarations+"void main() {"+body+"}")
	stores := all(p, grammar.OpStore)
	for i, c := range cases {
		if got := memory.VisibilityOf(p, stores[i]); got != c.want {
			t.Errorf("%q: got %+v, want %+v", c.qualifier, got, c.want)
		}
	}
}
