// The part of a run past the end reads as zero and is not written.
// groups: 1
// types: u8 f16 f32 u64
// src: T 1 2 3 4 5 6
// dst before: T 9*11
// dst: T 4 3 2 1 0 0 6 5 0 0 0
var<storage> src: array<T>;
var<storage, read_write> dst: array<T>;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) i: u32) {
  let run = loadRun<4>(&src, i);
  storeRun(&dst, i, array(run[3], run[2], run[1], run[0]));
}
