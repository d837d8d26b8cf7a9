package interp_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// numeric is an integer type of GLSL.
type numeric struct {
	signed           bool
	bits, components int
}

var word = numeric{false, 32, 1}

func (t numeric) String() string {
	scalar, vector := "uint", "u"
	if t.signed {
		scalar, vector = "int", "i"
	}
	if t.components == 1 {
		return fmt.Sprintf("%s%d_t", scalar, t.bits)
	}
	return fmt.Sprintf("%s%dvec%d", vector, t.bits, t.components)
}

func (t numeric) times(components int) numeric { return numeric{t.signed, t.bits, components} }

// generator writes a shader that has no race and no undefined result. Each
// invocation writes resultsEach words of binding 1.
type generator struct {
	*rand.Rand
	invocations int
	// inLoop keeps loads from buffers out of loops. After a loop, lavapipe 22.3 has
	// lost what a lane loaded in its last pass if other lanes made more passes.
	inLoop    bool
	variables []numeric // v0, v1 and so on
}

const (
	resultsEach = 24
	inputWords  = 256
	totalWords  = 8
	layoutWords = 96
)

const preamble = `#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_subgroup_extended_types_int8 : require
#extension GL_EXT_shader_subgroup_extended_types_int16 : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_quad : require
layout(constant_id = 3) const uint S = 5;
layout(constant_id = 4) const int T = -7;
layout(constant_id = 5) const bool B = true;
const uint S2 = (S * 3u + 1u ^ S >> 2) % 1000u;
const int T2 = B && T < 0 ? -T / 3 : ~T;
const uint LENGTH = S % 3u + 2u;
struct Item { uint8_t a; i16vec3 b; uint64_t c; int d[3]; };
struct Local { uvec3 v; int16_t a[3]; bool flag; };
layout(binding = 0) readonly buffer Inputs { uint inputs[]; };
layout(binding = 1) buffer Results { uint results[]; };
layout(binding = 2) buffer Totals { uint totals[6]; int signedTotals[2]; };
layout(binding = 3) readonly buffer Layouts { layout(row_major) mat3x2 rows[2]; mat2x3 columns; Item items[2]; };
layout(binding = 4) buffer Narrow { u8vec2 bytes[]; };
layout(push_constant) uniform Push { uint p; ivec2 q; };
uint id, hash;
Local locals[2];
uint table[LENGTH];
void fold(uint64_t x) { hash = (hash ^ uint(x)) * 16777619u + uint(x >> 32) + (hash >> 15); }
`

func (g *generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g *generator) anyType() numeric {
	return numeric{g.IntN(2) == 0, 8 << g.IntN(4), max(1, g.IntN(5))}
}

// expand picks a template and fills in its holes: @ for a value of type t, #
// for a uint, ? for a condition (but ?? for itself), and $ for t's name.
func (g *generator) expand(t numeric, depth int, templates ...string) string {
	var text strings.Builder
	for _, r := range strings.ReplaceAll(g.pick(templates...), "??", "¿") {
		switch r {
		case '@':
			text.WriteString(g.value(t, depth))
		case '#':
			text.WriteString(g.value(word, depth))
		case '?':
			text.WriteString(g.condition(depth))
		case '¿':
			text.WriteByte('?')
		case '$':
			text.WriteString(t.String())
		default:
			text.WriteRune(r)
		}
	}
	return text.String()
}

func (g *generator) leaf(t numeric) string {
	if i := g.IntN(len(g.variables) + 3); i < len(g.variables) {
		if v := g.variables[i]; v.components > 1 {
			swizzle := ""
			for range t.components {
				swizzle += string("xyzw"[g.IntN(v.components)])
			}
			return fmt.Sprintf("v%d.%s", i, swizzle)
		}
		return fmt.Sprint("v", i)
	}
	if !g.inLoop && g.IntN(8) == 0 {
		return fmt.Sprintf("inputs[id + %d]", g.IntN(64))
	}
	return g.pick("id", "hash", "p", "q.y", "S", "S2", "T2", "inputs.length()", "gl_LocalInvocationID.y", "gl_GlobalInvocationID.z",
		"gl_WorkGroupSize.x", "gl_SubgroupInvocationID", "gl_SubgroupID", "gl_NumSubgroups", "0", "-1", "1ul << "+fmt.Sprint(t.bits-1),
		fmt.Sprint(g.Uint64(), "ul"))
}

func (g *generator) value(t numeric, depth int) string {
	if depth == 0 {
		return fmt.Sprintf("%v(%s)", t, g.leaf(t))
	}
	other, scalar := g.anyType().times(t.components), t.times(1)
	shift, positive := fmt.Sprintf("(# %% %du)", t.bits), fmt.Sprintf("$(%dul)", uint64(1)<<(t.bits-1)-1)
	templates := []string{
		"@ + @", "@ - @", "@ * @", "@ & @", "@ | @", "@ ^ @", "~@", "-@", "@ << " + shift, "@ >> " + shift,
		"@ / ((@ & $(63)) + $(1))", "@ / ($(-2) - (@ & $(63)))", "(@ & " + positive + ") % ((@ & $(63)) + $(1))",
		"min(@, @)", "max(@, @)", "clamp(@, @ & $(31), (@ & $(31)) + $(40))", "? ?? @ : @", "?",
		"table[# % LENGTH]", "locals[# & 1u].a[# % 3u]", "locals[# & 1u].v[# % 3u]",
		"pack32(u8vec4(#, #, 3, #))", "pack64(uvec2(#, #))", "unpack8(#)[# & 3u]", "unpack16(int(#)).y", "unpack32(uint64_t(#) * 0x123456789ul).y",
	}
	if !g.inLoop {
		templates = append(templates, "inputs[# % 256u]", "items[# & 1u].a", "items[# & 1u].b[# % 3u]", "items[# & 1u].c", "items[1].d[# % 3u]",
			"floatBitsToUint(rows[# & 1u][# % 3u][# & 1u])", "floatBitsToUint(rows[1][# % 3u]).y", "floatBitsToUint(columns[# & 1u][# % 3u])")
	}
	if t.signed {
		templates = append(templates, "abs(@)", "sign(@)")
	}
	if t.components > 1 {
		templates = append(templates, "mix(@, @, lessThan(@, @))")
	}
	switch kind := g.IntN(10); {
	case kind == 0:
		return fmt.Sprintf("%v(%s)", t, g.value(other, depth-1))
	case kind == 1 && t.components > 1:
		return fmt.Sprintf("%v(%s, %s)", t, g.value(scalar, depth-1), g.value(t.times(t.components-1), depth-1))
	case kind == 2:
		other.bits = 32
		return fmt.Sprintf("%v(%s)", t, g.expand(other, depth-1, "bitCount(@)", "findLSB(@)", "findMSB(@)", "bitfieldReverse(@)",
			"bitfieldExtract(@, int(# & 15u), int(# % 17u))", "bitfieldInsert(@, @, int(# & 15u), int(# % 17u))"))
	}
	return fmt.Sprintf("%v(%s)", t, g.expand(t, depth-1, templates...))
}

func (g *generator) condition(depth int) string {
	t, templates := g.anyType(), []string{"@ == @", "@ != @", "B", "locals[id & 1u].flag"}
	if t.components == 1 {
		templates = append(templates, "@ < @", "@ <= @", "@ > @", "@ >= @")
	} else {
		templates = append(templates, "any(lessThan(@, @))", "all(greaterThanEqual(@, @))", "any(not(equal(@, @)))")
	}
	// Keep constants out of these. lavapipe 22.3 miscompares one with a widened value, and
	// glslang 16.6 compares vectors of specialization constants with an illegal OpSpecConstantOp.
	if t.bits == 64 && t.signed || t.components > 1 {
		for i := range templates {
			templates[i] = strings.ReplaceAll(templates[i], "@", "(@ + $(hash))")
		}
	}
	if depth > 0 {
		templates = append(templates, "? && ?", "? || ?", "? ^^ ?", "!?")
	}
	return "(" + g.expand(t, max(depth-1, 0), templates...) + ")"
}

// foldAll returns statements that make the hash depend on each component of a variable.
func foldAll(name string, t numeric) (text string) {
	for _, component := range "xyzw"[:t.components] {
		text += fmt.Sprintf("fold(uint64_t(%s.%c)); ", name, component)
	}
	return text
}

// statement returns one that needs no other invocation.
func (g *generator) statement(depth int, calls bool) string {
	i := g.IntN(len(g.variables))
	t, v := g.variables[i], fmt.Sprint("v", i)
	if depth > 0 && g.IntN(2) == 0 {
		shape := g.pick(
			"if (?) { … } else { … }",
			"for (uint i = 0, n = # & 3u; i < n; i++) { fold(i); if (?) continue; … if (?) break; fold(7); }",
			// All lanes make as many passes, or lavapipe 22.3 goes on computing for those that have left.
			"{ uint n = p & 3u; do { … } while (n-- > 0u); }",
			"switch (int(# & 7u) - 2) { case -1: … case 0: … break; default: fold(1); case 3: case 4: fold(2); }")
		defer func(outer bool) { g.inLoop = outer }(g.inLoop)
		g.inLoop = g.inLoop || strings.Contains(shape, "uint n") || strings.HasPrefix(shape, "for")
		shape = g.expand(t, 1, shape)
		for strings.Contains(shape, "…") {
			shape = strings.Replace(shape, "…", g.statement(depth-1, calls), 1)
		}
		return shape
	}
	switch kind := g.IntN(8); {
	case kind == 0:
		return g.expand(t, 1, "table[# % LENGTH] = #;", "locals[# & 1u].a[# % 3u] = int16_t(#);", "locals[# & 1u].v.zx = uvec2(#, #);",
			"locals[# & 1u].flag = ?;", "locals[# & 1u] = locals[# & 1u];", "bytes[id][# & 1u] += uint8_t(#);")
	case kind == 1:
		t = numeric{false, 32, t.components}
		return "{ " + g.expand(t, 1, "$ a, b; a = uaddCarry(@, @, b);", "$ a, b; a = usubBorrow(@, @, b);", "$ a, b; umulExtended(@, @, a, b);",
			strings.ReplaceAll("I a, b; imulExtended(I(@), I(@), a, b);", "I", numeric{true, 32, t.components}.String())) +
			foldAll("a", t) + foldAll("b", t) + "}"
	case kind == 2 && calls:
		return g.expand(t, 1, "{ uint a, b = #; fold(callee(#, a, b)); fold(a); fold(b); }")
	}
	return v + " = " + g.value(t, 2) + "; " + foldAll(v, t)
}

// together returns a statement that all invocations reach.
func (g *generator) together() string {
	t := g.anyType()
	switch g.IntN(5) {
	case 0:
		return g.expand(t, 1, fmt.Sprintf("tile[id] = uvec2(#, #); barrier(); fold(tile[# %% %du][# & 1u]); barrier();", g.invocations),
			"if (id == 0u) counter = #; barrier(); "+g.pick("atomicAdd", "atomicMin", "atomicXor")+"(counter, #); barrier(); fold(counter); barrier();")
	case 1:
		return g.expand(t, 1, "atomicAdd(totals[0], #);", "atomicMin(totals[1], #);", "atomicMax(totals[2], #);", "atomicAnd(totals[3], # | 0xf0f0u);",
			"atomicOr(totals[4], # & 0xf0f0u);", "atomicXor(totals[5], #);", "atomicMin(signedTotals[0], int(#));", "atomicMax(signedTotals[1], int(#));",
			"tile[id].x = # & 1u; fold(atomicCompSwap(tile[id].x, 1u, #)); fold(atomicExchange(tile[id].x, #)); fold(tile[id].x);")
	case 2: // the value has no branch in it, so the lanes need not come together again
		operation := "subgroup" + g.pick("", "Inclusive", "Exclusive") + g.pick("Add", "Mul", "Min", "Max", "And", "Or", "Xor") + "(@)"
		return "if (" + g.pick("true", "id % 3u != 0u") + ") { " + g.expand(t, 0, "$ a = "+operation+"; ", "$ a = subgroupBroadcastFirst(@); ") + foldAll("a", t) + "}"
	case 3:
		return "{ " + g.expand(t, 0, "$ a = subgroupShuffle(@, # % gl_SubgroupSize);", "$ a = subgroupShuffleXor(@, 3u);", "$ a = subgroupBroadcast(@, 2u);",
			"$ a = subgroupQuadBroadcast(@, 1u);", "$ a = subgroupQuadSwapVertical(@);",
			"$ a = subgroupShuffleUp(@, 1u); if (gl_SubgroupInvocationID == 0u) a = @;",
			"$ a = subgroupShuffleDown(@, 2u); if (gl_SubgroupInvocationID + 2u >= gl_SubgroupSize) a = @;") + foldAll("a", t) + "}"
	}
	return "{ " + g.expand(word, 0, "bool c = ?; uvec4 b = subgroupBallot(c); fold(uint("+g.pick("b.x", "subgroupAll(c)", "subgroupAny(c)", "subgroupAllEqual(#)",
		"subgroupElect()", "subgroupBallotBitCount(b)", "subgroupBallotInclusiveBitCount(b)", "subgroupBallotExclusiveBitCount(b)",
		"subgroupBallotFindLSB(b | 8u)", "subgroupBallotFindMSB(b | uvec4(1, 0, 0, 0))", "subgroupInverseBallot(b)", "subgroupBallotBitExtract(b, 1u)",
		"gl_SubgroupLtMask.x", "gl_SubgroupGeMask.x", "gl_SubgroupEqMask.x")+"));") + " }"
}

// shader returns the source. size is the body of the workgroup's layout qualifier.
func (g *generator) shader(size string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%slayout(%s) in;\nshared uvec2 tile[%d];\nshared uint counter;\n", preamble, size, g.invocations)
	for i := range 6 {
		g.variables = append(g.variables, g.anyType())
		fmt.Fprintf(&text, "%v v%d;\n", g.variables[i], i)
	}
	g.inLoop = true // loops call it
	fmt.Fprintf(&text, "uint callee(uint x, out uint a, inout uint b) {\n%s\n%s\n}\n", g.statement(1, false),
		g.expand(word, 1, "a = x + #; for (uint i = 0; i < 3u; i++) { if (?) return b; b ^= #; } return #;"))
	g.inLoop = false
	text.WriteString(`void main() {
id = gl_LocalInvocationIndex; hash = id;
for (uint i = 0; i < LENGTH; i++) table[i] = inputs[i + id];
for (uint i = 0; i < 2u; i++) locals[i] = Local(uvec3(id, p, i), int16_t[](1s, int16_t(id), -3s), id % 3u == i);
`)
	for i, t := range g.variables {
		fmt.Fprintf(&text, "v%d = %v(u64vec4(inputs[id + %d], id, -id, p) * 0x9E3779B97F4A7C15ul);\n", i, t, i)
	}
	for i := range resultsEach {
		statement := g.statement(2, true)
		if i%3 == 2 {
			statement = g.together()
		}
		fmt.Fprintf(&text, "%s results[%d + id] = hash;\n", statement, i*g.invocations)
	}
	return text.String() + "}\n"
}
