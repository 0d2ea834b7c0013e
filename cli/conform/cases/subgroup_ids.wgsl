// The subgroups of a workgroup of three dimensions cover it once.
// groups: 1
// dst: u32 105 105 105
enable subgroups;
var<storage, read_write> dst: array<atomic<u32>>;
var<workgroup> taken: array<atomic<u32>, 256>;

@compute @workgroup_size(7, 5, 3)
fn main(@builtin(subgroup_id) subgroup: u32, @builtin(num_subgroups) count: u32,
        @builtin(subgroup_invocation_id) lane: u32, @builtin(subgroup_size) width: u32) {
  atomicAdd(&dst[0], u32(atomicAdd(&taken[subgroup * width + lane], 1u) == 0u));
  atomicAdd(&dst[1], u32(lane < width && subgroup < count && count == (104u + width) / width));
  let members = subgroupAdd(1u);
  if subgroupElect() { atomicAdd(&dst[2], members); }
}
