package validate_test

import (
	"encoding/binary"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/grammar"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/validate"
)

const workgroupsPreamble = `#version 450
#extension GL_KHR_memory_scope_semantics : require
#define ACQUIRE gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsAcquire
#define RELEASE gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease
#define BEFORE memoryBarrier(RELEASE);
#define AFTER memoryBarrier(ACQUIRE);
layout(local_size_x = 4) in;
layout(binding = 0) coherent buffer Data { uint data[]; };
layout(binding = 1) buffer Other { uint other[]; };
layout(binding = 2) buffer Flags { uint flags[]; };
layout(push_constant) uniform Params { uint count, stride, from, to; };
shared uint ticket;
#define t gl_LocalInvocationIndex
`

// compileBodies returns a module for each body of main. Starting the compiler takes longer
// than checking one, so they are functions of one source, and main's call is pointed at each.
func compileBodies(t *testing.T, preamble string, bodies ...string) (modules [][]byte) {
	t.Helper()
	for i, body := range bodies {
		preamble += fmt.Sprintf("void body%d() { %s }\n", i, body)
	}
	data := judge.Compile(t, "comp", preamble+"void main() { body0(); }", "--keep-uncalled")
	m, err := spirv.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	const calleeOffset = 12
	var call int
	var functions []spirv.ID // main is the first
	for in := range m.All() {
		if in.Op() == grammar.OpFunctionCall {
			call = in.Offset()
		} else if in.Op() == grammar.OpFunction {
			functions = append(functions, in.Result())
		}
	}
	for _, f := range functions[1:] {
		module := slices.Clone(data)
		binary.LittleEndian.PutUint32(module[call+calleeOffset:], uint32(f))
		modules = append(modules, module)
	}
	return modules
}

// betweenWorkgroups returns what is said of them, and checks that it replays.
func betweenWorkgroups(t *testing.T, module []byte, flags string) []validate.Finding {
	t.Helper()
	found := slices.DeleteFunc(raceFindings(t, module, strings.Fields(flags)...), func(f validate.Finding) bool {
		return f.Rule != "workgroup-race" && f.Rule != "not-analyzed"
	})
	wantReplay(t, module, found)
	return found
}

// wantSaid checks that some findings match a pattern, or for "" that there are none.
func wantSaid(t *testing.T, found []validate.Finding, want string) {
	t.Helper()
	if got := summary(found); !regexp.MustCompile(want).MatchString(got) || want == "" && got != "" {
		t.Errorf("want %q, got:\n%s", want, got)
	}
}

func TestSeverityBetweenWorkgroups(t *testing.T) {
	const (
		x = "uint x = gl_GlobalInvocationID.x;"
		// id passes all three ids on, as compilers of HLSL do.
		id        = "uvec3 id = gl_GlobalInvocationID;"
		publishes = "if (x == 0) { data[0] = 1; atomicStore(flags[0], 1u, RELEASE); }"
		polls     = "atomicLoad(flags[0], ACQUIRE)"
		reads     = "other[0] = data[0]; }"
	)
	cases := []struct{ name, body, flags, want string }{
		{"own elements", x + "data[x] += 1;", "", ""},
		{"a neighbour's", x + "data[x] += data[x + 4];", "", "warning workgroup-race.*if the dispatch"},
		{"a stencil", id + "uint i = id.y * count + id.x; if (id.x > 0 && id.x < count - 1) data[i] = data[i - 1];", "", "warning"},
		{"in one workgroup", x + "data[x] += data[x + 4];", "--dispatch=1", ""},
		{"within a count", x + "if (x < count) data[x] += data[x + 4];", "", "warning workgroup-race"},
		{"a given count", x + "if (x < count) data[x] += data[x + 4];", "--input=count=8 --dispatch=2", "error workgroup-race"},
		{"a count that one covers", x + "if (x < count) data[x] += data[x + 4];", "--input=count=4", ""},
		{"in a large dispatch", x + "data[x] += data[x + 4];", "--dispatch=5000", "error workgroup-race"},
		{"made-up offsets", x + "data[to + x] = data[from + x];", "", ""},
		{"given offsets", x + "data[to + x] = data[from + x];", "--input=to=4 --input=from=0 --dispatch=2", "error workgroup-race"},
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
		{"a plain poll", x + "if (other[0] < x) atomicMax(other[0], x);", "", "the read is not atomic"},
		{"a coherent poll", x + "if (data[0] < x) atomicMax(data[0], x);", "", ""},
		{"one value", x + "other[x] = 1; if (t == 0) data[0] = 7;", "", "note workgroup-race"},
		{"one value in a dispatch", "if (t == 0) data[0] = 7;", "--dispatch=2", "warning workgroup-race"},
		{"two values in a dispatch", x + "if (t == 0) data[0] = x;", "--dispatch=2", "error workgroup-race"},
		{"ids that are not used", id + "data[id.x] += 1;", "", ""},
		{"along y", id + "data[id.y * 64 + id.x] += data[id.y * 64 + id.x + 64];", "", `workgroup \(0, 1, 0\)`},
		{"slices added up", id + "data[id.y * count + id.x] += other[id.z * stride + id.x];", "", "warning.*along z, whose id"},
		{"a hash of all the ids", id + "data[id.y * count + id.x] = id.x ^ id.y * 31 ^ id.z * 977;", "", ""},
		{"slices apart", id + "data[(id.z * to + id.y) * count + id.x] += other[id.z * stride + id.x];", "", ""},
		{"one slice", id + "data[id.y * count + id.x] += other[id.z * stride + id.x];", "--dispatch=2,1,1", ""},
		{"a batch left out", id + "data[id.z * stride + id.x] = other[id.y * count + id.x];", "", "warning.*along y, whose id"},
		{"a batch that only one stores", id + "if (id.y == 0) data[id.z * stride + id.x] = other[id.y * count + id.x];", "", ""},
		{"a plain count", x + "if (t == 0) ticket = 0; barrier(); if (other[x] > 99) atomicAdd(ticket, 1); barrier(); if (t == 0) data[0] += ticket;", "", "warning"},
		{"folded ids", id + "data[id.y * 4 + id.x] = id.x;", "", ""},
		{"folded too tightly", id + "data[id.y * 400 + id.x] = id.x;", "--dispatch=101,50", "error workgroup-race"},
		{"folded tightly", id + "data[id.y * 400 + id.x] = id.x;", "--dispatch=100,50", ""},
		{"a flag that is not waited for", x + publishes + "else if (x == 4) { " + polls + "; " + reads, "", "warning"},
		{"a flag that is tested", x + publishes + "else if (x == 4 && " + polls + " != 0) { " + reads, "", ""},
		{"places by ticket", x + "data[atomicAdd(flags[0], 1)] = x;", "", ""},
	}
	var bodies []string
	for _, c := range cases {
		bodies = append(bodies, c.body)
	}
	for i, module := range compileBodies(t, workgroupsPreamble, bodies...) {
		t.Run(cases[i].name, func(t *testing.T) {
			wantSaid(t, betweenWorkgroups(t, module, cases[i].flags), cases[i].want)
		})
	}
}

func TestHandOffsBetweenWorkgroups(t *testing.T) {
	const lastWorkgroup = `
		if (t == 0) {
			data[gl_WorkGroupID.x] = 1;
			BEFORE
			ticket = atomicAdd(flags[0], 1);
			AFTER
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
	const release = "gl_StorageSemanticsBuffer, gl_SemanticsRelease"
	const acquire = "gl_StorageSemanticsBuffer, gl_SemanticsAcquire"
	// Without its own acquire, the last workgroup still has that of its barrier.
	const noAcquire = "nothing acquires|the scope of a fence"
	for _, piece := range []struct {
		name, want string
		edits      []string
	}{
		{"whole", "", nil},
		{"no release", "nothing releases", []string{release, "0, 0", "memoryBarrier(RELEASE);", ""}},
		{"no acquire", noAcquire, []string{acquire, "0, 0", "memoryBarrier(ACQUIRE);", ""}},
		{"another class", "not name UniformMemory", []string{"Buffer, gl_SemanticsRel", "Image, gl_SemanticsRel"}},
		{"narrow scope", "scope", []string{"RELEASE gl_ScopeDevice", "RELEASE gl_ScopeWorkgroup"}},
		{"not coherent", "not Coherent", []string{"coherent", ""}},
	} {
		t.Run(piece.name, func(t *testing.T) {
			t.Parallel()
			preamble := strings.NewReplacer(piece.edits...).Replace(workgroupsPreamble)
			modules := compileBodies(t, preamble, lastWorkgroup, lookBack, spinLock)
			for _, module := range modules {
				wantSaid(t, betweenWorkgroups(t, module, ""), piece.want)
			}
			for _, flags := range []string{"--input=count=500", "--input=count=3 --dispatch=3"} {
				wantSaid(t, betweenWorkgroups(t, modules[0], flags), piece.want)
			}
		})
	}
}

func TestEndlessLoopInADispatch(t *testing.T) {
	const body = "if (t == 0) { atomicAdd(flags[0], 1); while (atomicOr(flags[0], 0) < 20) {} }"
	module := compileBodies(t, workgroupsPreamble, body)[0]
	wantSaid(t, betweenWorkgroups(t, module, "--dispatch=19"), "warning not-analyzed")
	wantSaid(t, betweenWorkgroups(t, module, "--dispatch=19"), "this loop can never end")
	wantSaid(t, betweenWorkgroups(t, module, "--dispatch=20"), "")
}

func TestRunThatIsCutOffShowsNoRace(t *testing.T) {
	const body = "for (uint i = 0; i < 300; i++) data[gl_GlobalInvocationID.x + 4 * i] += 1;"
	module := compileBodies(t, workgroupsPreamble, body)[0]
	wantSaid(t, betweenWorkgroups(t, module, "--dispatch=2"), "error workgroup-race")
	found := betweenWorkgroups(t, module, "--dispatch=2 --steps=40000")
	wantSaid(t, found, "races between workgroups may have been missed: the run did not end")
	if slices.ContainsFunc(found, func(f validate.Finding) bool { return f.Rule == "workgroup-race" }) {
		t.Error(summary(found))
	}
}
