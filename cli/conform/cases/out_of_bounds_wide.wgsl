// An index whose low 32 bits are in bounds, or whose byte offset wraps, is still out of bounds.
// groups: 1
// strays: yes
// index: u64 0x100000001 0x4000000000000001 0xffffffff00000000 0x40000001
// src: u32 1 2
// dst before: u32 7*6
// dst: u32 7 7 0 0 0 0
var<storage> index: array<u64>;
var<storage> src: array<u32>;
var<storage, read_write> dst: array<u32>;

@compute @workgroup_size(4)
fn main(@builtin(local_invocation_index) me: u32) {
  let i = index[me];
  dst[i] = 1u;
  dst[2u + me] = src[i] + src[i64(i)] + loadRun<2>(&src, i << 1u)[1] + loadRun<4>(&src, i)[0];
}
