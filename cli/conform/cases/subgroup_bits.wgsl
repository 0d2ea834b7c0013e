// Bitwise reductions and votes agree with a loop over the members that have not returned.
// groups: 1
// types: i8 u16 i32 u32 i64 u64
// src: T[77] edges
// dst: u32 0xff*77
enable subgroups;
diagnostic(off, subgroup_uniformity);
var<storage> src: array<T>;
var<storage, read_write> dst: array<u32>;
var<workgroup> values: array<T, 256>;
var<workgroup> stays: array<bool, 256>;

@compute @workgroup_size(77)
fn main(@builtin(local_invocation_index) i: u32, @builtin(subgroup_id) subgroup: u32,
        @builtin(subgroup_invocation_id) lane: u32, @builtin(subgroup_size) width: u32) {
  let first = subgroup * width;
  let x = src[i];
  values[first + lane] = x;
  stays[first + lane] = i % 5u >= 2u;
  workgroupBarrier();
  if i % 5u < 2u {
    dst[i] = 0xffu;
    return;
  }
  var all_of = ~T(0);
  var any_of = T(0);
  var odd_of = T(0);
  var least = x;
  var most = x;
  var sum = T(0);
  for (var k = 0u; k < width; k++) {
    if !stays[first + k] { continue; }
    let other = values[first + k];
    all_of &= other | 5;
    any_of |= other & 90;
    odd_of ^= other;
    least = min(least, other);
    most = max(most, other);
    sum += other;
  }
  dst[i] = u32(subgroupAnd(x | 5) == all_of) | (u32(subgroupOr(x & 90) == any_of) << 1u) |
           (u32(subgroupXor(x) == odd_of) << 2u) | (u32(subgroupMin(x) == least) << 3u) |
           (u32(subgroupMax(x) == most) << 4u) | (u32(subgroupAdd(x) == sum) << 5u) |
           (u32(subgroupAll(x == most) == (least == most)) << 6u) |
           (u32(subgroupAny(x == least) & subgroupAll(x >= least) & !subgroupAny(x > most)) << 7u);
}
