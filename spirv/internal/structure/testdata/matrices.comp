#version 460
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_NV_cooperative_matrix2 : require
#extension GL_NV_cooperative_vector : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_bfloat16 : require
#extension GL_EXT_long_vector : require
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { float16_t h[1024]; bfloat16_t brain[4]; float f[]; };
#define Matrix(T, use) coopmat<T, gl_ScopeSubgroup, 16, 16, use>
float scale(const in uint row, const in uint column, const in float x) { return x * row; }
void main() {
  Matrix(float16_t, gl_MatrixUseA) a;
  Matrix(float16_t, gl_MatrixUseB) b = Matrix(float16_t, gl_MatrixUseB)(1.0);
  Matrix(float, gl_MatrixUseAccumulator) c = Matrix(float, gl_MatrixUseAccumulator)(f[0]);
  coopMatLoad(a, h, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
  c = coopMatMulAdd(a, -b, c) * 2.0 + c;
  for (int i = 0; i < c.length(); i++) c[i] += float(brain[i]);
  coopMatPerElementNV(c, c, scale);
  coopMatStore(c, f, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
  coopvecNV<float, 7> v = coopvecNV<float, 7>(f[1]);
  v = max(v * 2.0, v + v);
  vector<float, 6> w = vector<float, 6>(v[2]);
  f[2] = dot(w, w * w) + w[5];
  brain[0] = bfloat16_t(f[3]);
}
