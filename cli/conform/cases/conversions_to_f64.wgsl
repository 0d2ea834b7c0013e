// Conversion to f64, from edge values and random ones.
// groups: 4
// types: integers floats
// src: T[256] edges
// dst: f64[256]
enable f16;
var<storage> src: array<T>;
var<storage, read_write> dst: array<f64>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
  dst[id.x] = f64(src[id.x]);
}
