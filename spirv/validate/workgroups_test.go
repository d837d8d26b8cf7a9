package validate_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

const workgroupsPreamble = `#version 450
#extension GL_KHR_memory_scope_semantics : require
#define ACQUIRE gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquire
#define RELEASE gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease
#define RELAXED gl_ScopeDevice, 0, 0
layout(local_size_x = 4) in;
layout(binding = 0) coherent buffer Data { uint data[]; };
layout(binding = 1) buffer Other { uint other[]; };
layout(binding = 2) buffer Flags { uint flags[]; };
layout(push_constant) uniform Params { uint count, stride, from, to; };
shared uint ticket;
void main() {
	uint t = gl_LocalInvocationIndex;
`

// betweenWorkgroups returns what is said of them, and checks that it replays.
func betweenWorkgroups(t *testing.T, source, flags string) []validate.Finding {
	t.Helper()
	module := judge.Compile(t, "comp", source+"}")
	found := slices.DeleteFunc(raceFindings(t, module, strings.Fields(flags)...), func(f validate.Finding) bool {
		return f.Rule != "workgroup-race" && f.Rule != "not-analyzed"
	})
	wantReplay(t, module, found)
	return found
}

// wantSaid checks that some findings hold a text, or for "" that there are none.
func wantSaid(t *testing.T, found []validate.Finding, want string) {
	t.Helper()
	if got := summary(found); !strings.Contains(got, want) || want == "" && got != "" {
		t.Errorf("want %q, got:\n%s", want, got)
	}
}

func TestSeverityBetweenWorkgroups(t *testing.T) {
	const (
		x = "uint x = gl_GlobalInvocationID.x;"
		// id passes all three ids on, as compilers of HLSL do.
		id = "uvec3 id = gl_GlobalInvocationID;"
	)
	for _, c := range []struct{ name, body, flags, want string }{
		{"own elements", x + "data[x] += 1;", "", ""},
		{"a neighbour's", x + "data[x] += data[x + 4];", "", "error workgroup-race"},
		{"in one workgroup", x + "data[x] += data[x + 4];", "--dispatch=1", ""},
		{"within a count", x + "if (x < count) data[x] += data[x + 4];", "", "warning workgroup-race"},
		{"within a given count", x + "if (x < count) data[x] += data[x + 4];", "--input=count=8", "error workgroup-race"},
		{"a count that one covers", x + "if (x < count) data[x] += data[x + 4];", "--input=count=4", ""},
		{"in a large dispatch", x + "data[x] += data[x + 4];", "--dispatch=5000", "error workgroup-race"},
		{"made-up offsets", x + "data[to + x] = data[from + x];", "", ""},
		{"given offsets", x + "data[to + x] = data[from + x];", "--input=to=4 --input=from=0", "error workgroup-race"},
		{"a made-up stride", "data[gl_WorkGroupID.x * stride + t] += 1;", "", ""},
		{"a stride that is compared", "if (stride > 0) data[gl_WorkGroupID.x * stride + t] += 1;", "", ""},
		{"a given stride", "data[gl_WorkGroupID.x * stride + t] += 1;", "--input=stride=3", "workgroup-race"},
		{"an index from a buffer", x + "data[other[x] / 8] += 1;", "", ""},
		{"no id", "data[t] += 1;", "", ""},
		{"no id in a dispatch", "data[t] += 1;", "--dispatch=2", "error workgroup-race"},
		{"no id, and an atomic that decides nothing", "atomicAdd(flags[0], 1); data[t] += 1;", "", ""},
		{"an id that only guards", x + "if (x < 100) data[t] += 1;", "", "note workgroup-race"},
		{"a plain sum", x + "if (t == 0) data[0] += other[x];", "", "warning workgroup-race"},
		{"an atomic sum", x + "if (t == 0) atomicAdd(data[0], other[x]);", "", ""},
		{"cleared behind a barrier", x + "if (x == 0) data[0] = 0; barrier(); atomicAdd(data[0], 1);", "", "warning"},
		{"one value", x + "other[x] = 1; if (t == 0) data[0] = 7;", "", "note workgroup-race"},
		{"one value in a dispatch", "if (t == 0) data[0] = 7;", "--dispatch=2", "warning workgroup-race"},
		{"two values in a dispatch", x + "if (t == 0) data[0] = x;", "--dispatch=2", "error workgroup-race"},
		{"ids that are not used", id + "data[id.x] += 1;", "", ""},
		{"along y", id + "data[id.y * 64 + id.x] += data[id.y * 64 + id.x + 64];", "", "workgroup (0, 1, 0)"},
		{"folded ids", id + "data[id.y * 4 + id.x] = id.x;", "", ""},
		{"folded too tightly", id + "data[id.y * 400 + id.x] = id.x;", "--dispatch=101,50", "error workgroup-race"},
		{"folded tightly", id + "data[id.y * 400 + id.x] = id.x;", "--dispatch=100,50", ""},
		{"places by ticket", x + "data[atomicAdd(flags[0], 1)] = x;", "", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			wantSaid(t, betweenWorkgroups(t, workgroupsPreamble+c.body, c.flags), c.want)
		})
	}
}

func TestHandOffsBetweenWorkgroups(t *testing.T) {
	const lastWorkgroup = `
		if (t == 0) {
			data[gl_WorkGroupID.x] = 1;
			memoryBarrier(RELEASE);
			ticket = atomicAdd(flags[0], 1);
			memoryBarrier(ACQUIRE);
		}
		controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsBuffer | gl_StorageSemanticsShared,
			gl_SemanticsAcquireRelease);
		if (ticket != count - 1) return;
		if (t == 0) flags[0] = 0;
		for (uint i = t; i < count; i += 4) other[i] = data[i];`
	const lookBack = `
		if (t != 0) return;
		uint tile = atomicAdd(flags[0], 1), sum = 1;
		if (tile > 0) {
			while (atomicLoad(flags[tile], ACQUIRE) == 0) {}
			sum += data[tile - 1];
		}
		data[tile] = sum;
		atomicStore(flags[tile + 1], 1u, RELEASE);`
	const spinLock = `
		if (t != 0) return;
		while (atomicExchange(flags[0], 1u, ACQUIRE) != 0) {}
		data[0] += 1;
		atomicStore(flags[0], 0u, RELEASE);`
	shaders := []struct{ name, body, flags string }{
		{"last workgroup", lastWorkgroup, ""},
		{"last of many", lastWorkgroup, "--input=count=500"},
		{"last of a dispatch", lastWorkgroup, "--input=count=3 --dispatch=3"},
		{"look-back", lookBack, ""},
		{"spin lock", spinLock, ""},
	}
	const release, acquire = "gl_StorageSemanticsBuffer, gl_SemanticsRelease", "Buffer, gl_SemanticsAcquire\n"
	for _, piece := range []struct{ name, old, new, want string }{
		{"whole", "", "", ""},
		{"no release", release, "gl_StorageSemanticsBuffer, gl_SemanticsRelease\n#undef RELEASE\n#define RELEASE RELAXED",
			"nothing releases"},
		{"no acquire", acquire, acquire + "#undef ACQUIRE\n#define ACQUIRE RELAXED\n", "acquire"},
		{"another class", release, "gl_StorageSemanticsImage, gl_SemanticsRelease", "does not name UniformMemory"},
		{"narrow scope", "RELEASE gl_ScopeDevice", "RELEASE gl_ScopeWorkgroup", "scope"},
		{"not coherent", "coherent", "", "not Coherent"},
	} {
		for _, shader := range shaders {
			t.Run(shader.name+", "+piece.name, func(t *testing.T) {
				t.Parallel()
				source := strings.Replace(workgroupsPreamble, piece.old, piece.new, 1) + shader.body
				for _, order := range []string{"ACQUIRE", "RELEASE"} {
					if strings.Contains(source, "#undef "+order) { // A fence cannot be relaxed.
						source = strings.Replace(source, "memoryBarrier("+order+");", "", 1)
					}
				}
				wantSaid(t, betweenWorkgroups(t, source, shader.flags), piece.want)
			})
		}
	}
}

func TestEndlessLoopInADispatch(t *testing.T) {
	const source = workgroupsPreamble + "if (t == 0) { atomicAdd(flags[0], 1); while (atomicOr(flags[0], 0) < 20) {} }"
	wantSaid(t, betweenWorkgroups(t, source, "--dispatch=19"), "warning not-analyzed")
	wantSaid(t, betweenWorkgroups(t, source, "--dispatch=19"), "this loop can never end")
	wantSaid(t, betweenWorkgroups(t, source, "--dispatch=20"), "")
}

func TestRunThatIsCutOffShowsNoRace(t *testing.T) {
	const source = workgroupsPreamble + "for (uint i = 0; i < 300; i++) data[gl_GlobalInvocationID.x + 4 * i] += 1;"
	wantSaid(t, betweenWorkgroups(t, source, "--dispatch=2"), "error workgroup-race")
	found := betweenWorkgroups(t, source, "--dispatch=2 --steps=40000")
	wantSaid(t, found, "races between workgroups may have been missed: the run did not end")
	if slices.ContainsFunc(found, func(f validate.Finding) bool { return f.Rule == "workgroup-race" }) {
		t.Error(summary(found))
	}
}
