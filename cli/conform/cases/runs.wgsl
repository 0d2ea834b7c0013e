// loadRun and storeRun move whole runs of elements.
// groups: 1
// types: u8 i16 f16 bf16 f32 i64 f64
// src: T[1024] edges
// dst: T[1024]
// dst_pairs: T[128]
var<storage> src: array<T>;
var<storage, read_write> dst: array<T>;
var<storage, read_write> dst_pairs: array<T>;

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) i: u32) {
  var run = loadRun<16>(&src, 63u - i);
  let four = loadRun<4>(&src, u64(i));
  run[i % 16u] = four[3];
  storeRun(&dst, i, run);
  storeRun(&dst_pairs, i, array(four[1], loadRun<1>(&src, i)[0]));
}
