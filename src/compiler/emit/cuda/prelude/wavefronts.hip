// `lanes` has a bit for each invocation of the wavefront that takes part.
using Lanes = u64;
constexpr Lanes all_lanes = ~0ull >> (64 - wavefront);

// The last wavefront of a workgroup may be short.
__device__ inline Lanes launched_lanes(u32 index, u32 invocations) {
  const u32 rest = invocations % wavefront;
  return rest == 0 || index < invocations - rest ? all_lanes : (1ull << rest) - 1;
}

__device__ inline u32 own_lane() {
  const u32 lower = __builtin_amdgcn_mbcnt_lo(~0u, 0);
  return wavefront == 32 ? lower : __builtin_amdgcn_mbcnt_hi(~0u, lower);
}
__device__ inline u32 __ffs(Lanes lanes) { return __builtin_ctzll(lanes) + 1; }

__device__ inline Lanes __ballot_sync(Lanes lanes, bool vote) {
#if defined(__GFX8__) || defined(__GFX9__)
  return __builtin_amdgcn_ballot_w64(vote) & lanes;
#else
  return __builtin_amdgcn_ballot_w32(vote) & lanes;
#endif
}
__device__ inline Lanes __activemask() { return __ballot_sync(all_lanes, true); }
__device__ inline bool __any_sync(Lanes lanes, bool vote) { return __ballot_sync(lanes, vote) != 0; }
__device__ inline bool __all_sync(Lanes lanes, bool vote) { return !__any_sync(lanes, !vote); }
__device__ inline vec<u32, 4> ballot(Lanes lanes, bool vote) {
  const Lanes votes = __ballot_sync(lanes, vote);
  return {{u32(votes), u32(votes >> 32)}};
}

// One instruction serves every shuffle. It takes a word, and the lane as an address in bytes.
template <class T>
__device__ inline T shuffle(Lanes, T value, u32 lane) {
  i32 words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof value);
  for (i32& word : words) word = __builtin_amdgcn_ds_bpermute(lane % wavefront * 4, word);
  __builtin_memcpy(&value, words, sizeof value);
  return value;
}
template <class T>
__device__ inline T shuffle_xor(Lanes lanes, T value, u32 mask) {
  return shuffle(lanes, value, own_lane() ^ mask);
}
template <class T>
__device__ inline T shuffle_up(Lanes lanes, T value, u32 distance) {
  return shuffle(lanes, value, own_lane() - distance);
}
template <class T>
__device__ inline T shuffle_down(Lanes lanes, T value, u32 distance) {
  return shuffle(lanes, value, own_lane() + distance);
}

__device__ inline Lanes __match_any_sync(Lanes lanes, u32 value) {
  Lanes own = 0;
  for (Lanes rest = lanes; rest != 0;) {
    const bool matches = value == shuffle(lanes, value, __ffs(rest) - 1);
    const Lanes group = __ballot_sync(lanes, matches);
    own = matches ? group : own;
    rest &= ~group;
  }
  return own;
}

// The nearest of `lanes` below this one, or `wavefront` if there is none.
__device__ inline u32 lane_before(Lanes lanes) {
  const Lanes earlier = lanes & ((1ull << own_lane()) - 1);
  return earlier == 0 ? wavefront : 63 - __builtin_clzll(earlier);
}

// Each step doubles the stretch that a lane has combined. With gaps among the lanes, each also
// learns from its source where the stretch before that one's ends.
template <class T, class Combine>
__device__ inline T running_total(Lanes lanes, T value, Combine combine) {
  u32 source = lanes == all_lanes ? own_lane() - 1 : lane_before(lanes);
#pragma unroll
  for (u32 step = 1; step != wavefront; step *= 2) {
    const T earlier = shuffle(lanes, value, source);
    const u32 next = lanes == all_lanes ? source - step : shuffle(lanes, source, source);
    value = source < wavefront ? combine(earlier, value) : value;
    source = source < wavefront ? next : source;
  }
  return value;
}

template <class T, class Combine>
__device__ inline T reduce(Lanes lanes, T value, Combine combine) {
  return shuffle(lanes, running_total(lanes, value, combine), 63 - __builtin_clzll(lanes));
}

template <bool Inclusive, class T, class Combine>
__device__ inline T scan(Lanes lanes, T value, T identity, Combine combine) {
  value = running_total(lanes, value, combine);
  if (Inclusive) return value;
  const u32 source = lane_before(lanes);
  value = shuffle(lanes, value, source);
  return source < wavefront ? value : identity;
}
