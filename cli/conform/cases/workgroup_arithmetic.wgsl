// Reductions and scans over a workgroup agree with a loop over its values, where the last subgroup
// is not full. Each invocation sets a bit for each agreement.
// groups: 2
// types: u8 i16 i32 u32 i64 floats
// src: T[154] whole 0 3
// dst: u32 0xfff*154
var<storage> src: array<T>;
var<storage, read_write> dst: array<u32>;

// The factors stay small enough for every type to hold their product.
fn factor(value: T, k: u32) -> T { return select(T(1), T(1) + min(value, T(1)), k % 13u == 1u); }
fn rising(value: T, k: u32) -> T { return value + T(k); }
fn falling(value: T, k: u32) -> T { return value + T(100u - k); }

@compute @workgroup_size(77)
fn main(@builtin(local_invocation_index) i: u32, @builtin(global_invocation_id) id: vec3u) {
  // The sum, the product, the least and the greatest.
  var whole = vec4<T>(0, 1, 127, 0);
  var before = whole;
  var through = whole;
  for (var k = 0u; k < 77u; k++) {
    let x = src[id.x - i + k];
    if k == i { before = whole; }
    whole = vec4(whole.x + x, whole.y * factor(x, k), min(whole.z, falling(x, k)),
                 max(whole.w, rising(x, k)));
    if k == i { through = whole; }
  }
  let x = src[id.x];
  let f = factor(x, i);
  let down = falling(x, i);
  let up = rising(x, i);
  let reduced = vec4(workgroupAdd(x), workgroupMul(f), workgroupMin(down), workgroupMax(up));
  let inclusive = vec4(workgroupInclusiveAdd(x), workgroupInclusiveMul(f),
                       workgroupInclusiveMin(down), workgroupInclusiveMax(up));
  let exclusive = vec4(workgroupExclusiveAdd(x), workgroupExclusiveMul(f),
                       min(127, workgroupExclusiveMin(down)), max(0, workgroupExclusiveMax(up)));
  let bits = vec4u(1, 2, 4, 8);
  dst[id.x] = dot(vec4u(reduced == whole), bits) | (dot(vec4u(inclusive == through), bits) << 4u) |
              (dot(vec4u(exclusive == before), bits) << 8u);
}
