package load

import "bytes"

// The functions here name what is given by mistake and say what to do. They
// return "" for anything else. They see only what is no module, so a wrong
// guess costs no more than a poor hint.

const adviceHLSL = "compile the HLSL to SPIR-V first, as in: dxc -spirv -T cs_6_0 -E main shader.hlsl -Fo shader.spv"

func foreignBinary(data []byte) string {
	switch {
	case bytes.HasPrefix(data, []byte("DXBC")) && containsAny(data, "DXIL"):
		return "this is DXIL, not SPIR-V; " + adviceHLSL
	case bytes.HasPrefix(data, []byte("DXBC")):
		return "this is DXBC, not SPIR-V; " + adviceHLSL
	case bytes.HasPrefix(data, []byte("BC\xC0\xDE")):
		return "this is LLVM bitcode, such as bare DXIL, not SPIR-V; compile its source to SPIR-V instead"
	case bytes.HasPrefix(data, []byte("MTLB")):
		return "this is a Metal library, not SPIR-V; give the SPIR-V that it was translated from"
	}
	return ""
}

// foreignAssembly knows the listings that also open with a semicolon.
func foreignAssembly(text []byte) string {
	if containsAny(text, "dxil-ms-dx", "!dx.entryPoints") {
		return "this is a listing of DXIL, not SPIR-V; " + adviceHLSL
	}
	return ""
}

func foreignText(text []byte) string {
	switch {
	case bytes.HasPrefix(text, []byte("version https://git-lfs")):
		return "this is a Git LFS pointer, not SPIR-V; fetch the file with: git lfs pull"
	case containsAny(text, "// Module Version "):
		return "this is glslang's listing (-H), not SPIR-V assembly; give the binary, or what spirv-dis prints for it"
	case containsAny(text, "#version"):
		return adviceGLSL
	case containsAny(text, "<metal_stdlib>", "namespace metal", "[[buffer("):
		return "this is Metal source (MSL), not SPIR-V; give the SPIR-V that it was translated from"
	case containsAny(text, "@compute", "@vertex", "@fragment", "@group(", "var<"):
		return "this is WGSL source, not SPIR-V; compile it first, as in: naga shader.wgsl shader.spv"
	case containsAny(text, "numthreads", "SV_", "cbuffer", "groupshared", "StructuredBuffer", "register("):
		return "this is HLSL source, not SPIR-V; " + adviceHLSL
	case containsAny(text, "gl_", "layout(", "layout (", "void main("):
		return adviceGLSL
	}
	return foreignAssembly(text)
}

const adviceGLSL = "this is GLSL source, not SPIR-V; compile it first, as in: glslang -V shader.comp -o shader.spv"
