// Metal leaves the bits past the subgroup's size undefined.
inline vec<u32, 4> ballot(bool vote, u32 size) {
  const u64 votes = metal::simd_vote::vote_t(metal::simd_ballot(vote)) & (~0ul >> (64u - size));
  return vec<u32, 4>{{u32(votes), u32(votes >> 32u), 0u, 0u}};
}
