package barrier

import "github.com/spirv-barrier/spirv-barrier/spirv"

// A builtIn is a function that stands for one barrier.
type builtIn struct {
	language Language
	name     string
	Sync
	remark string
}

const (
	ordersBuffers = spirv.AcquireRelease | spirv.UniformMemory
	ordersShared  = spirv.AcquireRelease | spirv.WorkgroupMemory
	ordersImages  = spirv.AcquireRelease | spirv.ImageMemory
	ordersAll     = ordersBuffers | ordersShared | ordersImages
	ordersAllGLSL = ordersAll | spirv.AtomicCounterMemory
)

// builtIns holds what Tint, DXC and glslang emit in a compute shader without
// the Vulkan memory model. HLSL's rows stand each before any that covers it.
var builtIns = [...]builtIn{
	{LanguageWGSL, "workgroupBarrier", Sync{Execution: spirv.Workgroup, Memory: spirv.Workgroup, Semantics: ordersShared}, ""},
	{LanguageWGSL, "storageBarrier", Sync{Execution: spirv.Workgroup, Memory: spirv.Workgroup, Semantics: ordersBuffers},
		"WGSL shipped with Workgroup memory scope, which Tint emits. naga emits the proposal's storage form, 2/1/72."},
	{LanguageWGSL, "textureBarrier", Sync{Execution: spirv.Workgroup, Memory: spirv.Workgroup, Semantics: ordersImages}, ""},
	{LanguageWGSL, "workgroupUniformLoad", Sync{Execution: spirv.Workgroup, Memory: spirv.Workgroup, Semantics: ordersShared},
		"This barrier stands both before and after the load."},

	{LanguageHLSL, "GroupMemoryBarrierWithGroupSync", Sync{Execution: spirv.Workgroup, Memory: spirv.Workgroup, Semantics: ordersShared}, ""},
	{LanguageHLSL, "DeviceMemoryBarrierWithGroupSync", Sync{Execution: spirv.Workgroup, Memory: spirv.Device, Semantics: ordersBuffers | ordersImages},
		"This is HLSL's spelling of the storage form, 2/1/72 or workgroupBarrier<storage>(), but it also orders textures."},
	{LanguageHLSL, "AllMemoryBarrierWithGroupSync", Sync{Execution: spirv.Workgroup, Memory: spirv.Device, Semantics: ordersAll},
		"This is HLSL's spelling of the storage,workgroup form, 2/1/328 or workgroupBarrier<storage,workgroup>(), but it also orders textures."},
	{LanguageHLSL, "GroupMemoryBarrier", Sync{Fence: true, Memory: spirv.Workgroup, Semantics: ordersShared}, ""},
	{LanguageHLSL, "DeviceMemoryBarrier", Sync{Fence: true, Memory: spirv.Device, Semantics: ordersBuffers | ordersImages}, ""},
	{LanguageHLSL, "AllMemoryBarrier", Sync{Fence: true, Memory: spirv.Device, Semantics: ordersAll}, ""},

	{LanguageGLSL, "barrier", Sync{Execution: spirv.Workgroup, Memory: spirv.Workgroup, Semantics: ordersShared},
		"In a tessellation control shader it is 2/4/0 instead, or 2/2/4104 under the Vulkan memory model."},
	{LanguageGLSL, "memoryBarrier", Sync{Fence: true, Memory: spirv.Device, Semantics: ordersAllGLSL}, ""},
	{LanguageGLSL, "memoryBarrierBuffer", Sync{Fence: true, Memory: spirv.Device, Semantics: ordersBuffers}, ""},
	{LanguageGLSL, "memoryBarrierShared", Sync{Fence: true, Memory: spirv.Device, Semantics: ordersShared}, ""},
	{LanguageGLSL, "memoryBarrierImage", Sync{Fence: true, Memory: spirv.Device, Semantics: ordersImages}, ""},
	{LanguageGLSL, "memoryBarrierAtomicCounter", Sync{Fence: true, Memory: spirv.Device, Semantics: spirv.AcquireRelease | spirv.AtomicCounterMemory},
		"Only OpenGL has it."},
	{LanguageGLSL, "groupMemoryBarrier", Sync{Fence: true, Memory: spirv.Workgroup, Semantics: ordersAllGLSL}, ""},
	{LanguageGLSL, "subgroupBarrier", Sync{Execution: spirv.Subgroup, Memory: spirv.Subgroup, Semantics: ordersAllGLSL}, ""},
	{LanguageGLSL, "subgroupMemoryBarrier", Sync{Fence: true, Memory: spirv.Subgroup, Semantics: ordersAllGLSL}, ""},
	{LanguageGLSL, "subgroupMemoryBarrierBuffer", Sync{Fence: true, Memory: spirv.Subgroup, Semantics: ordersBuffers}, ""},
	{LanguageGLSL, "subgroupMemoryBarrierShared", Sync{Fence: true, Memory: spirv.Subgroup, Semantics: ordersShared}, ""},
	{LanguageGLSL, "subgroupMemoryBarrierImage", Sync{Fence: true, Memory: spirv.Subgroup, Semantics: ordersImages}, ""},
}

func findBuiltIn(name string) (builtIn, bool) {
	for _, b := range builtIns {
		if b.name == name {
			return b, true
		}
	}
	return builtIn{}, false
}

var glslScopes = [...]named[spirv.Scope]{
	{"gl_ScopeDevice", spirv.Device}, {"gl_ScopeWorkgroup", spirv.Workgroup}, {"gl_ScopeSubgroup", spirv.Subgroup},
	{"gl_ScopeInvocation", spirv.Invocation}, {"gl_ScopeQueueFamily", spirv.QueueFamily}, {"gl_ScopeShaderCallEXT", spirv.ShaderCall},
}

var glslSemantics = [...]named[spirv.Semantics]{
	{"gl_StorageSemanticsNone", 0}, {"gl_StorageSemanticsBuffer", spirv.UniformMemory}, {"gl_StorageSemanticsShared", spirv.WorkgroupMemory},
	{"gl_StorageSemanticsImage", spirv.ImageMemory}, {"gl_StorageSemanticsOutput", spirv.OutputMemory},
	{"gl_SemanticsRelaxed", 0}, {"gl_SemanticsAcquire", spirv.Acquire}, {"gl_SemanticsRelease", spirv.Release},
	{"gl_SemanticsAcquireRelease", spirv.AcquireRelease}, {"gl_SemanticsMakeAvailable", spirv.MakeAvailable},
	{"gl_SemanticsMakeVisible", spirv.MakeVisible}, {"gl_SemanticsVolatile", spirv.Volatile},
}

var mslFlags = [...]named[spirv.Semantics]{
	{"mem_none", 0}, {"mem_device", spirv.UniformMemory}, {"mem_threadgroup", spirv.WorkgroupMemory}, {"mem_texture", spirv.ImageMemory},
	{"mem_device_and_threadgroup", spirv.UniformMemory | spirv.WorkgroupMemory}, // before MSL 1.2
}

// mslStageFlags are read but never written, as a compute shader has neither
// memory. Object data is Vulkan's task payload, which WorkgroupMemory orders.
var mslStageFlags = [...]named[spirv.Semantics]{
	{"mem_object_data", spirv.WorkgroupMemory}, {"mem_threadgroup_imageblock", spirv.WorkgroupMemory},
}

// mslOrders has AcquireRelease for seq_cst, as Vulkan has nothing stronger.
var mslOrders = [...]named[spirv.Semantics]{{"memory_order_relaxed", 0}, {"memory_order_seq_cst", spirv.AcquireRelease}}

// mslScopes stand each before any that includes it.
var mslScopes = [...]named[spirv.Scope]{
	{"thread_scope_thread", spirv.Invocation}, {"thread_scope_simdgroup", spirv.Subgroup},
	{"thread_scope_threadgroup", spirv.Workgroup}, {"thread_scope_device", spirv.Device},
}

// mslBarrier returns what threadgroup_barrier or simdgroup_barrier stands for.
// mem_device has Device scope in the first, as the proposal pairs them.
func mslBarrier(execution spirv.Scope, classes spirv.Semantics) Sync {
	s := Sync{Execution: execution, Memory: execution}
	if classes != 0 {
		s.Semantics = spirv.AcquireRelease | classes
	}
	if execution == spirv.Workgroup && classes&spirv.UniformMemory != 0 {
		s.Memory = spirv.Device
	}
	return s
}

// nameBits returns the names of the single bits in a set.
func nameBits(bits spirv.Semantics, table []named[spirv.Semantics]) (names []string) {
	for _, entry := range table {
		if bits&entry.value != 0 && entry.value&(entry.value-1) == 0 {
			names = append(names, entry.name)
		}
	}
	return names
}
