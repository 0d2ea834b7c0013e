// A vec3 takes the room of four scalars in an array, and a store leaves the fourth alone.
// groups: 1
// types: u8 i16 f16 f32 u64 f64
// src: T 1 2 3 4 5 6 7 8
// dst before: T 9*8
// dst: T 7 6 5 9 3 2 1 9
var<storage> src: array<vec3<T>>;
var<storage, read_write> dst: array<vec3<T>>;

@compute @workgroup_size(2)
fn main(@builtin(local_invocation_index) i: u32) {
  dst[arrayLength(&dst) - 1u - i] = src[i].zyx;
}
