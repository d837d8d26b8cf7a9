#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_debug_printf : require
#extension GL_EXT_null_initializer : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_vote : require
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const int N = 4;
layout(constant_id = 2) const int8_t small = int8_t(-3);
layout(buffer_reference) buffer Node;
layout(buffer_reference, std430) buffer Node { Node next; f16vec4 h; u8vec4 b; int64_t wide; };
struct Item { mat3x2 m; float a[2]; };
layout(binding = 0) buffer Data { Node head; Item item; float sum; double d; uint words[]; };
shared uint tile[N * 2 + 1];
shared uint zero = {};
Item twice(Item i, inout uint n) { n++; i.m = i.m * 2.0; return i; }
void main() {
  uint n = words.length() + ivec2(N, N * 2).yx.x + zero, carry;
  for (Node p = head; uint64_t(p) != 0; p = p.next + 1) { p.h *= float16_t(p.b.x + small); p.wide <<= n; }
  item = twice(item, n);
  tile[n] = uaddCarry(n, uvec2(head).x, carry) + bitfieldExtract(n, 1, 2) + findMSB(n) + packHalf2x16(item.m * vec3(1));
  n += subgroupBallotBitCount(subgroupBallot(subgroupAllEqual(d))) + subgroupClusteredAdd(n, 4) + subgroupShuffleXor(n, 1);
  int e;
  d = frexp(d, e) + ldexp(d, e) + length(vec2(1, n) * outerProduct(vec2(n), vec2(d)) * transpose(transpose(item.m)));
  switch (n) { case 1: atomicAdd(sum, 1.0); default: atomicCompSwap(tile[0], n, carry); }
  debugPrintfEXT("%u", n);
}
