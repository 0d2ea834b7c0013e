#pragma once

#include <cstdint>
#include <vector>

#include "array/fourier/tuning.hpp"

// How the length of a transform is split.

namespace weft::arrays::fourier {

/// The prime factors of `length`, greatest first. One past 2^16 may be a product of several.
std::vector<std::int64_t> factors_of(std::int64_t length);

/// The least of 2^k, 3 * 2^k and 5 * 2^k that is `length` or more. These are fast, and so few that
/// their kernels are soon all compiled.
std::int64_t fast_length(std::int64_t length);

/// The points that a workgroup holds for a line: its length, or more if it needs a chirp.
std::int64_t points_for(std::int64_t length, const Tuning& tuning);

/// The lengths of the lines of each pass, whose product is `length`; none if a prime factor is too
/// great for a workgroup. `strided` says that the points lie apart, and the lines together.
std::vector<std::int64_t> pass_lengths(std::int64_t length, bool strided, const Tuning& tuning);

/// The fewest radices, and of those the most even, whose product is `points`; greatest first.
std::vector<int> radices_of(int points, int most_radix);

}  // namespace weft::arrays::fourier
