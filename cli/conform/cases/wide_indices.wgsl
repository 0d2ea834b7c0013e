// The invocation id, indices and lengths may have 64 bits.
// groups: 2
// src: u32 1 2 3 4 5 6
// dst: u32 6 5 4 3 2 1
var<storage> src: array<u32>;
var<storage, read_write> dst: array<u32>;

@compute @workgroup_size(4)
fn main(@builtin(global_invocation_id) id: vec3<u64>) {
  if id.x < arrayLength64(&dst) { dst[id.x] = src[i64(arrayLength64(&src) - id.x) - 1]; }
}
