package barrier_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spirv-barrier/spirv-barrier/fixtures/testdata/judge"
	"github.com/spirv-barrier/spirv-barrier/spirv"
	"github.com/spirv-barrier/spirv-barrier/spirv/barrier"
)

func parsed(t *testing.T, text string) barrier.Sync {
	t.Helper()
	s, _, err := barrier.Parse(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return s
}

func TestSpellings(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2/1/72": {
			"2/1/72", "C 2/1/72", "2 1 72", "0x2, 0x1, 0x48", "2/1/072", "Workgroup/Device/AcquireRelease|UniformMemory",
			"Workgroup, Device, UniformMemory | 8", "OpControlBarrier %uint_2 %uint_1 %uint_72 ; 0x000000f4",
			"workgroupBarrier<storage>()", "metal::threadgroup_barrier(metal::mem_flags::mem_device);", "threadgroup_barrier mem_device",
			"controlBarrier(gl_ScopeWorkgroup, gl_ScopeDevice,\n gl_StorageSemanticsBuffer, gl_SemanticsAcquireRelease); // why",
		},
		"2/1/328": {
			"workgroupBarrier< workgroup , storage >", "threadgroup_barrier(mem_threadgroup|mem_device)", "M 1/72; C 2/2/264", "1/72; 2/2/264",
			"threadgroup_barrier(mem_device); threadgroup_barrier(mem_threadgroup);", "memoryBarrierBuffer(); barrier();",
			"threadgroup_barrier(mem_flags::mem_device_and_threadgroup)",
		},
		"2/2/264":  {"barrier", "workgroupBarrier ( ) ;", "GroupMemoryBarrierWithGroupSync()", "workgroupUniformLoad(&x)", "memoryBarrierShared() barrier()"},
		"2/2/328":  {"storageBarrier(); workgroupBarrier();"},
		"2/1/2120": {"DeviceMemoryBarrierWithGroupSync"},
		"2/2/0":    {"2/2/None", "threadgroup_barrier(mem_none)", "Barrier(0, GROUP_SYNC)"},
		"1/72":     {"1/72", "M 1/72", "OpMemoryBarrier %int_1 %int_72", "memoryBarrier(1, 64, 8)", "atomic_thread_fence(mem_device, memory_order_seq_cst)"},
		"2/264":    {"GroupMemoryBarrier"},
		"2/3400":   {"groupMemoryBarrier"},
		"2/2/2120": {"Barrier(UAV_MEMORY, GROUP_SCOPE | GROUP_SYNC);", "Barrier(1, 3)", "Barrier(output[2], 1 | 2)"},
		"2/4/264":  {"Barrier(GROUP_SHARED_MEMORY, GROUP_SYNC)"},
		"3/3/264":  {"simdgroup_barrier(mem_flags::mem_object_data)", "simdgroup_barrier(mem_threadgroup_imageblock)"},
	} {
		for _, text := range spellings {
			if got := parsed(t, text); got.String() != want {
				t.Errorf("%s is %v, want %s", text, got, want)
			}
		}
	}
}

// The pairs are those of HLSL's specification of work graphs.
func TestHLSLBarrierMatchesTheOlderCalls(t *testing.T) {
	for older, arguments := range map[string]string{
		"AllMemoryBarrier":    "ALL_MEMORY, DEVICE_SCOPE",
		"DeviceMemoryBarrier": "UAV_MEMORY, DEVICE_SCOPE",
		"GroupMemoryBarrier":  "GROUP_SHARED_MEMORY, GROUP_SCOPE",
	} {
		for suffix, flag := range map[string]string{"": "", "WithGroupSync": " | GROUP_SYNC"} {
			got, want := parsed(t, "Barrier("+arguments+flag+")"), parsed(t, older+suffix)
			if got != want {
				t.Errorf("Barrier(%s%s) is %v, want %v", arguments, flag, got, want)
			}
		}
	}
}

func TestHLSLNamesAnExactCallOfBarrier(t *testing.T) {
	for text, want := range map[string]string{
		"2/2/0":    "Barrier(0, GROUP_SYNC)",
		"2/2/2120": "Barrier(UAV_MEMORY, GROUP_SCOPE | GROUP_SYNC)",
		"2/2376":   "Barrier(ALL_MEMORY, GROUP_SCOPE)",
		"2/2/72":   "",
		"2/2/264":  "",
	} {
		s := parsed(t, text)
		got := regexp.MustCompile(`Barrier\(.*\)`).FindString(s.Translate()[3].Note)
		if got != want || got != "" && parsed(t, got) != s {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestRemarksSayWhatAReadingLoses(t *testing.T) {
	for text, want := range map[string]string{
		"Barrier(UAV_MEMORY, DEVICE_SCOPE)":        "DXC leaves ImageMemory out",
		"Barrier(NODE_OUTPUT_MEMORY, GROUP_SCOPE)": "node memory",
		"Barrier(GROUP_SHARED_MEMORY, GROUP_SYNC)": "Invocation scope",
		"Barrier(particles, DEVICE_SCOPE)":         "only that resource",
		"threadgroup_barrier(mem_object_data)":     "mem_object_data is read as workgroup memory",
	} {
		_, remark, err := barrier.Parse(text)
		if err != nil || !strings.Contains(remark, want) {
			t.Errorf("%s: got %q, %v; want a remark with %q", text, remark, err, want)
		}
	}
}

func TestBadSpellings(t *testing.T) {
	for text, want := range map[string]string{
		" ; ":                                  "no barrier",
		"workgroupBarier()":                    "nearest is workgroupBarrier",
		"threadgroupBarrier(mem_device)":       "nearest is threadgroup_barrier",
		"barrier(); storagebarrier()":          "nearest is storageBarrier",
		"workgroupBarrier<storge>()":           "nearest is storage",
		"threadgroup_barrier(mem_devise)":      "nearest is mem_device",
		"workgroup/Device/72":                  "nearest is Workgroup",
		"2/2/AcquireRelease|Workgroup":         "nearest is WorkgroupMemory",
		"threadgroup_barrier()":                "needs its flags",
		"2/2/?":                                "nearest is None",
		"Barrier()":                            "takes memory types",
		"Barrier(UAV_MEMROY, GROUP_SYNC)":      "nearest is UAV_MEMORY",
		"Barrier(uav_memory, GROUP_SYNC)":      "nearest is UAV_MEMORY",
		"Barrier(UAV_MEMORY, GROUP_SINK)":      "nearest is GROUP_SYNC",
		"Barrier(16, GROUP_SYNC)":              "not a memory type",
		"barrier(2)":                           "no arguments",
		"C 2/264":                              "three operands",
		"2/2/264/8":                            "three operands",
		"2/264/2":                              "not a scope",
		"2/2/4294967296":                       "32-bit",
		"OpControlBarrier %2 %2 %264":          "an id",
		"controlBarrier(gl_ScopeWorkgroup, 2)": "4 arguments",
	} {
		if s, _, err := barrier.Parse(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, %v; want an error with %q", text, s, err, want)
		}
	}
}

// A cell is "=" for exact or ">" for stronger and then code, or "!" for
// impossible and then part of the reason.
func TestTranslations(t *testing.T) {
	const (
		device, shared, texture = "mem_flags::mem_device", "mem_flags::mem_threadgroup", "mem_flags::mem_texture"
		sync                    = "MemoryBarrierWithGroupSync()"
	)
	msl := func(flags ...string) string { return "threadgroup_barrier(" + strings.Join(flags, " | ") + ")" }
	fenced := func(scope string, flags ...string) string {
		return "=atomic_thread_fence(" + strings.Join(flags, " | ") + ", memory_order_seq_cst, thread_scope_" + scope + ")"
	}
	for text, row := range map[string][4]string{
		"2/2/264":   {"=workgroupBarrier<workgroup>()", "=workgroupBarrier()", "=" + msl(shared), "=Group" + sync},
		"2/1/72":    {"=workgroupBarrier<storage>()", "!Device memory scope", "=" + msl(device), ">Device" + sync},
		"2/1/328":   {"=workgroupBarrier<storage,workgroup>()", "!Device memory scope", "=" + msl(device, shared), ">All" + sync},
		"2/2/72":    {">workgroupBarrier<storage>()", "=storageBarrier()", ">" + msl(device), ">Device" + sync},
		"2/2/328":   {">workgroupBarrier<storage,workgroup>()", "=workgroupBarrier(); storageBarrier()", ">" + msl(device, shared), ">All" + sync},
		"2/2/2056":  {"!textures", "=textureBarrier()", "=" + msl(texture), ">Device" + sync},
		"2/1/2120":  {"!textures", "!Device", "=" + msl(device, texture), "=Device" + sync},
		"2/1/3400":  {"!textures", "!Device", "=" + msl(device, shared, texture), "=All" + sync},
		"2/2/0":     {">workgroupBarrier<workgroup>()", ">workgroupBarrier()", "=" + msl("mem_flags::mem_none"), ">Group" + sync},
		"2/3/264":   {">workgroupBarrier<workgroup>()", ">workgroupBarrier()", ">" + msl(shared), ">Group" + sync},
		"3/3/264":   {"!no subgroup", "!no subgroup", "=simdgroup_barrier(" + shared + ")", "!no subgroup"},
		"3/1/72":    {"!no subgroup", "!no subgroup", "!Device memory scope", "!no subgroup"},
		"1/72":      {"!no fence", "!no fence", fenced("device", device), ">DeviceMemoryBarrier()"},
		"1/264":     {"!no fence", "!no fence", fenced("threadgroup", shared), "=GroupMemoryBarrier()"},
		"1/3400":    {"!no fence", "!no fence", fenced("device", device, shared, texture), "=AllMemoryBarrier()"},
		"2/2/24840": {"!MakeAvailable", "!MakeAvailable", "!MakeAvailable", "!MakeAvailable"},
		"2/2/528":   {">workgroupBarrier<storage>()", ">storageBarrier()", ">" + msl(device), ">Device" + sync},
		"2/2/256":   {">workgroupBarrier<workgroup>()", ">workgroupBarrier()", ">" + msl(shared), ">Group" + sync},
	} {
		for i, got := range parsed(t, text).Translate()[:len(row)] {
			fidelity, rest := map[byte]barrier.Fidelity{'=': barrier.Exact, '>': barrier.Stronger, '!': barrier.Impossible}[row[i][0]], row[i][1:]
			if got.Fidelity != fidelity || got.Code != rest && (fidelity != barrier.Impossible || !strings.Contains(got.Note, rest)) {
				t.Errorf("%s: got %+v, want %s", text, got, row[i])
			}
		}
	}
}

// syncsOf returns every fence and barrier with some scopes, orders and other bits.
func syncsOf(executions, memories []spirv.Scope, orders []spirv.Semantics, others ...spirv.Semantics) (all []barrier.Sync) {
	semantics := slices.Clone(orders)
	for _, bit := range others {
		for _, s := range semantics {
			semantics = append(semantics, s|bit)
		}
	}
	for _, memory := range memories {
		for _, s := range semantics {
			all = append(all, barrier.Sync{Fence: true, Memory: memory, Semantics: s})
			for _, execution := range executions {
				all = append(all, barrier.Sync{Execution: execution, Memory: memory, Semantics: s})
			}
		}
	}
	return all
}

func TestTranslationsReadBackAsClaimed(t *testing.T) {
	for _, s := range syncsOf([]spirv.Scope{1, 2, 3}, []spirv.Scope{0, 1, 2, 3, 4, 5, 6}, []spirv.Semantics{0, 2, 4, 8, 16},
		spirv.UniformMemory, spirv.WorkgroupMemory, spirv.ImageMemory, spirv.OutputMemory, spirv.CrossWorkgroupMemory, spirv.MakeAvailable, spirv.MakeVisible) {
		if back := parsed(t, s.Op().String()+" "+s.Describe()); back != s {
			t.Fatalf("%v reads back as %v", s, back)
		}
		for _, tr := range s.Translate() {
			if (tr.Code == "") != (tr.Fidelity == barrier.Impossible) || tr.Fidelity != barrier.Exact && (tr.Note == "" || tr.Note[0] == ';') {
				t.Fatalf("%v: %+v lacks code or a reason", s, tr)
			}
			if tr.Code == "" {
				continue
			}
			back := parsed(t, tr.Code)
			if !back.Covers(s) || s.Covers(back) != (tr.Fidelity == barrier.Exact) || back.Fence != s.Fence || back.Execution != s.Execution {
				t.Fatalf("%v: %+v reads back as %v", s, tr, back)
			}
		}
	}
}

func TestGLSLAgreesWithGlslang(t *testing.T) {
	calls := strings.Fields(`barrier() memoryBarrier() memoryBarrierBuffer() memoryBarrierShared() memoryBarrierImage() groupMemoryBarrier()
		subgroupBarrier() subgroupMemoryBarrier() subgroupMemoryBarrierBuffer() subgroupMemoryBarrierShared() subgroupMemoryBarrierImage()`)
	for _, s := range syncsOf([]spirv.Scope{2, 3}, []spirv.Scope{1, 2, 3, 5}, []spirv.Semantics{0, 2, 4, 8, 16},
		spirv.UniformMemory, spirv.WorkgroupMemory, spirv.ImageMemory, spirv.OutputMemory, spirv.MakeAvailable, spirv.MakeVisible) {
		if code := s.Translate()[4].Code; code != "" && !slices.Contains(calls, code) {
			calls = append(calls, code)
		}
	}
	m, err := spirv.Decode(judge.Compile(t, "comp", `#version 450
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_basic : require
void main() {
`+strings.Join(calls, ";\n")+";\n}"))
	if err != nil {
		t.Fatal(err)
	}
	emitted := slices.Collect(barrier.Analyze(m, spirv.Env{}).Barriers())
	if len(emitted) != len(calls) {
		t.Fatalf("%d calls gave %d barriers", len(calls), len(emitted))
	}
	for i, code := range calls {
		if ours := parsed(t, code); ours != emitted[i].Sync {
			t.Errorf("%s is %v, but glslang emits %v", code, ours, emitted[i].Sync)
		}
	}
	t.Logf("%d spellings", len(calls))
}

// glslNeeds is what a note asks of a shader.
type glslNeeds struct{ preamble, env string }

func needsOf(note string) glslNeeds {
	needs := glslNeeds{"#version 450\n", "vulkan1.0"}
	for _, extension := range regexp.MustCompile(`GL_\w+`).FindAllString(note, -1) {
		needs.preamble += "#extension " + extension + " : require\n"
	}
	needs.preamble += regexp.MustCompile(`#pragma \w+`).FindString(note)
	if strings.Contains(note, "Vulkan 1.1") {
		needs.env = "vulkan1.1"
	}
	return needs
}

func TestGLSLIsValidWithWhatItsNoteAsksFor(t *testing.T) {
	judge.NeedPinned(t)
	calls := map[glslNeeds][]string{}
	memories := []spirv.Scope{0, 1, 2, 3, 4, 5, 6}
	for _, s := range syncsOf([]spirv.Scope{2, 3}, memories, []spirv.Semantics{0, 2, 4, 8, 16},
		spirv.UniformMemory, spirv.WorkgroupMemory, spirv.ImageMemory, spirv.OutputMemory,
		spirv.MakeAvailable, spirv.MakeVisible) {
		glsl := s.Translate()[4]
		needs := needsOf(glsl.Note)
		if glsl.Code != "" && !slices.Contains(calls[needs], glsl.Code) {
			calls[needs] = append(calls[needs], glsl.Code)
		}
	}
	for needs, group := range calls {
		source := needs.preamble + "\nvoid main() {\n" + strings.Join(group, ";\n") + ";\n}"
		module := judge.Compile(t, "comp", source, "--target-env", needs.env)
		if err := judge.Validate(t, module, needs.env); err != nil {
			t.Errorf("%+v: %v", needs, err)
		}
		hasModel := strings.Contains(judge.Disassemble(t, module), "OpMemoryModel Logical Vulkan")
		if hasModel != strings.Contains(needs.preamble, "#pragma") {
			t.Errorf("%+v: the Vulkan memory model is in use: %t", needs, hasModel)
		}
	}
}

func TestGLSLAsksForNoMoreThanItNeeds(t *testing.T) {
	const extension = "needs GL_KHR_memory_scope_semantics"
	for text, want := range map[string]string{
		"2/2/264": "",
		"2/1/72":  extension,
		"3/3/264": extension + " and Vulkan 1.1",
		"2/5/72":  extension + ", #pragma use_vulkan_memory_model and Vulkan 1.1",
	} {
		if got := parsed(t, text).Translate()[4].Note; got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"M 1/72; C 2/2/264", "atomic_thread_fence(mem_device | mem_none, memory_order_seq_cst)", "|;|<\xff", "barrier 2"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if s, _, err := barrier.Parse(text); err == nil && (s.Meaning() == "" || len(s.Translate()) == 0) {
			t.Errorf("%q is %v, which has no meaning", text, s)
		}
	})
}
