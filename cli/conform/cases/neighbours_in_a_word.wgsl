// Invocations write neighbouring narrow elements and components without disturbing each other.
// groups: 1
// types: u8 i16 f16 u32
// src: T 1 2 3 4 5 6 7
// dst before: T 9*8
// dst: T 1 2 3 4 5 6 7 9
var<storage> src: array<T>;
var<storage, read_write> dst: array<T>;

@compute @workgroup_size(7)
fn main(@builtin(local_invocation_index) i: u32) {
  dst[i] = src[i];
}
