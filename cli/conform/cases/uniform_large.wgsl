// A uniform may be larger than the arguments of a hardware dispatch.
// groups: 1
// table: u32[16384] random 0 1000000
// dst: u32[64,4]
var<uniform> table: array<vec4u, 4096>;
var<storage, read_write> dst: array<vec4u>;

@compute @workgroup_size(64)
fn main(@builtin(local_invocation_index) i: u32) {
  dst[i] = table[i * 65u];
}
