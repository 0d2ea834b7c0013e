// No update is lost when many workgroups meet at one atomic, and signs order min and max.
// groups: 8
// types: i32 u32 i64 u64
// src: T[512] edges
// dst: T[9]
var<storage> src: array<T>;
var<storage, read_write> dst: array<atomic<T>>;
var<workgroup> partial: atomic<T>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) i: u32) {
  let x = src[id.x];
  atomicAdd(&dst[0], x);
  atomicSub(&dst[1], x);
  atomicMax(&dst[2], x);
  atomicMin(&dst[3], x);
  atomicOr(&dst[4], T(1) << (id.x * 2u));
  atomicXor(&dst[5], x);
  loop {
    let seen = atomicLoad(&dst[6]);
    if atomicCompareExchangeWeak(&dst[6], seen, seen + x).exchanged { break; }
  }
  atomicAdd(&dst[7], atomicAdd(&dst[8], 1));
  atomicMin(&partial, x);
  workgroupBarrier();
  if i == 0u { atomicAdd(&dst[0], atomicLoad(&partial)); }
}
