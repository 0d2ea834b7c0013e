#version 450
layout(local_size_x = 64) in;
layout(constant_id = 0) const float bias = 0;
layout(binding = 0) buffer Values { float x[]; };
layout(push_constant) uniform Terms { uint n; layout(offset = 16) float factor; } terms;

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i < terms.n) x[i] = x[i] * terms.factor + bias;
}
