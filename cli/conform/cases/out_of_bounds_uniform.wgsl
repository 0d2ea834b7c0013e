// An index that is the same for all invocations, and far out of bounds, reads zero even in a loop
// that they leave at different times.
// groups: 1
// strays: yes
// src: u32 3000000000 7
// dst before: u32 9*4
// dst: u32 0 1 2 3
var<storage> src: array<u32>;
var<storage, read_write> dst: array<u32>;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) lane: u32) {
  let far = src[0];
  var value = lane;
  for (var i = 0u; i < lane; i++) {
    value += src[far + i];
  }
  for (var i = 0u; i < lane; i++) {
    value += loadRun<4>(&src, far + i)[2];
  }
  dst[lane] = value;
}
