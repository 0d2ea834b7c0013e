// Shuffles, broadcasts and quad swaps fetch the value of the member that they name.
// groups: 1
// types: u8 i16 i32 u64 floats
// src: T[128] whole 0 120
// dst: u32 0x7ff*128
enable subgroups;
var<storage> src: array<T>;
var<storage, read_write> dst: array<u32>;
var<workgroup> values: array<T, 128>;

@compute @workgroup_size(128)
fn main(@builtin(local_invocation_index) i: u32, @builtin(subgroup_id) subgroup: u32,
        @builtin(subgroup_invocation_id) lane: u32, @builtin(subgroup_size) width: u32) {
  let first = subgroup * width;
  let me = first + lane;
  let x = src[i];
  values[me] = x;
  workgroupBarrier();
  let far = (lane * 7u + 3u) % width;
  let up = subgroupShuffleUp(x, 2u);
  let down = subgroupShuffleDown(x, 1u);
  let agreed = array(
    subgroupShuffle(x, far) == values[first + far],
    subgroupShuffleXor(x, 3u) == values[me ^ 3u],
    lane < 2u || up == values[me - 2u],
    lane + 1u == width || down == values[me + 1u],
    subgroupBroadcast(x, 2u) == values[first + 2u],
    subgroupBroadcastFirst(x) == values[first],
    quadBroadcast(x, 1u) == values[(me & ~3u) + 1u],
    quadSwapX(x) == values[me ^ 1u],
    quadSwapY(x) == values[me ^ 2u],
    quadSwapDiagonal(x) == values[me ^ 3u],
    all(subgroupShuffle(vec3(x, 1, x), i32(far)).zy == vec2(values[first + far], 1)));
  for (var k = 0u; k < 11u; k++) { dst[i] |= u32(agreed[k]) << k; }
}
