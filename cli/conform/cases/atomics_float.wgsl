// Atomics on floats, with sums that are exact in any order.
// groups: 4
// types: f32 f64
// src: T 0.25 -3
// dst: T 64 -64 8160 765 -3 -768 -3 0.25
var<storage> src: array<T>;
var<storage, read_write> dst: array<atomic<T>>;
var<workgroup> partial: atomic<T>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) i: u32) {
  atomicAdd(&dst[0], src[0]);
  atomicSub(&dst[1], src[0]);
  atomicAdd(&dst[2], src[0] * T(id.x));
  if id.x > 0u { atomicSub(&dst[3], src[1]); }
  atomicStore(&dst[4], src[1]);
  atomicAdd(&partial, src[1]);
  workgroupBarrier();
  if i == 0u { atomicAdd(&dst[5], atomicLoad(&partial)); }
  if id.x == 0u {
    atomicStore(&dst[7], src[1]);
    atomicStore(&dst[6], atomicExchange(&dst[7], src[0]));
  }
}
