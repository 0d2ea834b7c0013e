// Barriers order workgroup and storage memory, inside calls and in the largest workgroups.
// groups: 2
// src: u32[2048] random 0 1000
// dst: u32[2048]
// dst_mirror: u32[2048]
var<storage> src: array<u32>;
var<storage, read_write> dst: array<u32>;
var<storage, read_write> dst_mirror: array<u32>;
var<workgroup> tile: array<u32, 1024>;

fn prefix_sum(i: u32, value: u32) -> u32 {
  var sum = value;
  for (var reach = 1u; reach < 1024u; reach *= 2u) {
    tile[i] = sum;
    workgroupBarrier();
    if i >= reach { sum += tile[i - reach]; }
    workgroupBarrier();
  }
  return sum;
}

@compute @workgroup_size(1024)
fn main(@builtin(local_invocation_index) i: u32, @builtin(global_invocation_id) id: vec3u) {
  dst[id.x] = prefix_sum(i, src[id.x]);
  storageBarrier();
  dst_mirror[id.x] = dst[id.x ^ 1023u];
}
