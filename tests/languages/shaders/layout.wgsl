// Every way in which WGSL pads, under names that C++ keeps for itself.

struct Inner {
  float: f32,
  direction: vec3f,
}

struct Outer {
  int: u32,
  turn: mat3x3f,
  corners: array<vec3f, 2>,
  @align(32) inner: Inner,
  @size(12) last: i32,
}

struct Results {
  count: u32,
  values: array<vec4f>,
}

override bias: f32;
var<uniform> outer: Outer;
var<storage, read_write> results: Results;

@compute @workgroup_size(1)
fn gather() {
  results.count = outer.int + u32(outer.last);
  results.values[0] = vec4(outer.turn[2].y, outer.corners[1].z, outer.inner.direction.x,
                           outer.inner.float + bias);
}

@compute @workgroup_size(1)
fn sine() { results.values[0].x = sin(outer.inner.float); }

@vertex
fn corner(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  return vec4(outer.corners[index], 1);
}
