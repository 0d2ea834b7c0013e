#pragma once

#include <algorithm>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <vector>

#include "array/schedule/tuning.hpp"
#include "weft/number.hpp"

namespace weft::arrays::fourier {

/// Whether a kernel that meets these counts needs 64-bit indices.
inline bool is_wide(std::initializer_list<std::int64_t> counts) {
  return std::max(counts) >= arrays::tuning_for(AdapterInfo()).narrow_limit;
}

/// The members of a kernel's `params`, in order.
class Scalars {
 public:
  explicit Scalars(bool wide) : mask_(wide ? UINT64_MAX : UINT32_MAX) {}

  void numbers(std::initializer_list<Number> values) { all_.insert(all_.end(), values); }
  /// Values of the unsigned type `Index`. A negative one wraps, and so still adds up rightly.
  void indices(std::initializer_list<std::int64_t> values) {
    for (const std::int64_t value : values) {
      all_.emplace_back(static_cast<std::uint64_t>(value) & mask_);
    }
  }
  std::span<const Number> all() const { return all_; }

 private:
  std::uint64_t mask_;
  std::vector<Number> all_;
};

}  // namespace weft::arrays::fourier
