// Ballots see just the members that took a branch or are still in a loop, and all of them after it.
// groups: 2
// src: u32 1
// dst: u32 0x7f*256
enable subgroups;
diagnostic(off, subgroup_uniformity);
var<storage> src: array<u32>;
var<storage, read_write> dst: array<u32>;

fn members() -> u32 { return dot(countOneBits(subgroupBallot(true)), vec4(1u)); }

@compute @workgroup_size(128)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(subgroup_invocation_id) lane: u32,
        @builtin(subgroup_size) width: u32) {
  let one = src[0];
  var result = u32((subgroupBallot((lane & one) == 1u).x & 15u) == 10u);
  if (lane & one) == 1u {
    result |= u32(members() == width / 2u) << 1u;
    result |= u32((subgroupElect() == (lane == 1u)) & (subgroupBroadcastFirst(lane) == 1u)) << 2u;
  } else {
    result |= u32(members() == width / 2u) << 1u;
    result |= u32(subgroupElect() == (lane == 0u)) << 2u;
  }
  result |= u32(members() == width) << 3u;
  var right = true;
  for (var turn = 0u; turn <= lane % 4u * one; turn++) {
    right &= members() == width / 4u * (4u - turn);
  }
  result |= u32(right) << 4u;
  result |= u32(all(subgroupAdd(vec2(one, lane)) == vec2(width, width * (width - 1u) / 2u))) << 5u;
  switch lane % 4u * one {
    case 2u: { result |= u32(subgroupMin(lane) == 2u) << 6u; }
    default: { result |= 64u; }
  }
  dst[id.x] = result;
}
