#version 460
#extension GL_EXT_descriptor_heap : require
#extension GL_EXT_nonuniform_qualifier : require
layout(descriptor_heap) uniform texture2D textures[];
layout(descriptor_heap) uniform sampler samplers[];
layout(descriptor_heap) buffer Data { uint count; vec4 tints[]; } data[];
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;
void main() {
  if (fwidth(uv).x > 1) discard;
  colour = texture(sampler2D(textures[1], samplers[2]), uv) * data[3].tints[atomicAdd(data[3].count, 1)];
}
