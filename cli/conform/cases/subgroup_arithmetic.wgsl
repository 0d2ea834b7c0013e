// Sums, products and extremes over a subgroup agree with a loop over its members: with all active,
// in a branch, and in a subgroup that is not full. Each invocation sets a bit for each agreement.
// groups: 1
// types: u8 i16 i32 u32 i64 u64 floats
// src: T[77] whole 0 3
// dst: u32 0xffff*77
enable subgroups;
diagnostic(off, subgroup_uniformity);
var<storage> src: array<T>;
var<storage, read_write> dst: array<u32>;
var<workgroup> values: array<T, 256>;
var<workgroup> present: array<bool, 256>;

// The factors stay small enough for every type to hold their product.
fn factor(value: T, lane: u32) -> T {
  return select(T(1), value + 1, lane % 12u == 1u && lane < 36u);
}

fn agreements(first: u32, lane: u32, width: u32, stride: u32) -> u32 {
  let x = values[first + lane];
  var sum = vec2<T>(0);  // Of the earlier members, and of all.
  var product = vec2<T>(1);
  var least = x;
  var most = x;
  for (var k = lane % stride; k < width; k += stride) {
    if !present[first + k] { continue; }
    let other = values[first + k];
    sum += vec2(select(0, other, k < lane), other);
    product *= vec2(select(1, factor(other, k), k < lane), factor(other, k));
    least = min(least, other + T(k));
    most = max(most, other + T(k));
  }
  let f = factor(x, lane);
  return u32(subgroupAdd(x) == sum.y) | (u32(subgroupExclusiveAdd(x) == sum.x) << 1u) |
         (u32(subgroupInclusiveAdd(x) == sum.x + x) << 2u) |
         (u32(subgroupMul(f) == product.y) << 3u) |
         (u32(subgroupExclusiveMul(f) == product.x) << 4u) |
         (u32(subgroupInclusiveMul(f) == product.x * f) << 5u) |
         (u32(min(x, subgroupMin(x + T(lane))) == least) << 6u) |
         (u32(subgroupMax(x + T(lane)) == most) << 7u);
}

@compute @workgroup_size(77)
fn main(@builtin(local_invocation_index) i: u32, @builtin(subgroup_id) subgroup: u32,
        @builtin(subgroup_invocation_id) lane: u32, @builtin(subgroup_size) width: u32) {
  let first = subgroup * width;
  values[first + lane] = src[i];
  present[first + lane] = true;
  workgroupBarrier();
  var result = agreements(first, lane, width, 1u);
  if lane % 3u == 1u {
    result |= agreements(first, lane, width, 3u) << 8u;
  } else {
    result |= 0xff00u;
  }
  dst[i] = result;
}
