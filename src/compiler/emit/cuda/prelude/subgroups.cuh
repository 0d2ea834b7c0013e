// `lanes` has a bit for each invocation of the warp that takes part.
__device__ inline u32 own_lane() {
  u32 lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

// Applies a 32-bit shuffle to a value of any size.
template <class T, class Move>
__device__ inline T shuffled(T value, Move move) {
  if constexpr (sizeof(T) == 8) {
    return as<T>(u64(move(u32(as<u64>(value) >> 32))) << 32 | move(u32(as<u64>(value))));
  } else if constexpr (sizeof(T) == 4) {
    return as<T>(move(as<u32>(value)));
  } else if constexpr (sizeof(T) == 2) {
    return as<T>(u16(move(as<u16>(value))));
  } else {
    return T(move(u32(value)));
  }
}
template <class T>
__device__ inline T shuffle(u32 lanes, T value, u32 lane) {
  return shuffled(value, [=](u32 word) { return __shfl_sync(lanes, word, lane); });
}
template <class T>
__device__ inline T shuffle_xor(u32 lanes, T value, u32 mask) {
  return shuffled(value, [=](u32 word) { return __shfl_xor_sync(lanes, word, mask); });
}
template <class T>
__device__ inline T shuffle_up(u32 lanes, T value, u32 distance) {
  return shuffled(value, [=](u32 word) { return __shfl_up_sync(lanes, word, distance); });
}
template <class T>
__device__ inline T shuffle_down(u32 lanes, T value, u32 distance) {
  return shuffled(value, [=](u32 word) { return __shfl_down_sync(lanes, word, distance); });
}

template <class T, class Combine>
__device__ inline T reduce(u32 lanes, T value, Combine combine) {
  if (lanes == ~0u) {
#pragma unroll
    for (u32 step = 16; step != 0; step /= 2) value = combine(value, shuffle_xor(~0u, value, step));
    return value;
  }
  T total = shuffle(lanes, value, __ffs(lanes) - 1);
#pragma unroll 1
  for (u32 rest = lanes & (lanes - 1); rest != 0; rest &= rest - 1) {
    total = combine(total, shuffle(lanes, value, __ffs(rest) - 1));
  }
  return total;
}

template <bool Inclusive, class T, class Combine>
__device__ inline T scan(u32 lanes, T value, T identity, Combine combine) {
  const u32 lane = own_lane();
  if (lanes == ~0u) {
#pragma unroll
    for (u32 step = 1; step != 32; step *= 2) {
      const T earlier = shuffle_up(~0u, value, step);
      if (lane >= step) value = combine(earlier, value);
    }
    if (Inclusive) return value;
    value = shuffle_up(~0u, value, 1);
    return lane == 0 ? identity : value;
  }
  T total = identity;
#pragma unroll 1
  for (u32 rest = lanes; rest != 0; rest &= rest - 1) {
    const u32 other = __ffs(rest) - 1;
    const T term = shuffle(lanes, value, other);
    if (other < lane + Inclusive) total = combine(total, term);
  }
  return total;
}
