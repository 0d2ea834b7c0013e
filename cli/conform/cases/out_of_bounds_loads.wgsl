// A load out of bounds gives zero, from every kind of array. No index is cut to 32 bits.
// groups: 1
// strays: yes
// types: i8 i32 u32 i64 u64
// index: i64 4 -1 -128 1
// src: u32 1 2 3 4
// table: u32 5 6 7 8
// dst: u32 0*24 2 6 2 2 2 2 20 2
var<storage> index: array<i64>;
var<storage> src: array<u32>;
var<uniform> table: vec4u;
var<storage, read_write> dst: array<array<u32, 8>>;
var<workgroup> tile: array<u32, 4>;
var<private> own = array(1u, 2u, 3u, 4u);
const TENS = array(10u, 20u, 30u, 40u);

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) me: u32) {
  tile[me] = src[me];
  workgroupBarrier();
  let i = T(index[me]);
  var local = array(src[0], src[1], src[2], src[3]);
  let value = local;
  let columns = mat2x2f(1, 1, f32(src[1]), 1);
  dst[me] = array(
    src[i], table[i], tile[i], own[i], local[i], value[i], TENS[i], u32(columns[i].x));
}
