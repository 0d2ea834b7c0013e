#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <optional>

#include "weft/argument.hpp"
#include "weft/reflection.hpp"

namespace weft {

namespace detail {
class KernelState;
}

/// A count in up to three dimensions, from integers of any type: `n`, or `{width, height}`.
struct Extent {
  /// A negative count is an error when the extent is used.
  template <std::integral X, std::integral Y = int, std::integral Z = int>
  constexpr Extent(X x, Y y = 1, Z z = 1)
      : x(static_cast<std::int64_t>(x)),
        y(static_cast<std::int64_t>(y)),
        z(static_cast<std::int64_t>(z)) {}
  /// No count given.
  constexpr Extent() : given(false) {}

  std::int64_t x = 0, y = 0, z = 0;
  bool given = true;  ///< False only for a default extent.
};

/// How much of a kernel to run. Give exactly one of the two.
struct Grid {
  Extent threads{};  ///< Invocations, rounded up to whole workgroups.
  Extent groups{};   ///< Workgroups.
};

/// A shared handle to one compiled entry point on one device.
class Kernel {
 public:
  /// No kernel; using it is an error.
  Kernel() = default;

  /// Whether this refers to a kernel at all.
  explicit operator bool() const { return state_ != nullptr; }
  /// What the kernel takes and needs.
  const Reflection& reflection() const;
  /// The device that it runs on.
  Device device() const;

  /// Checks the arguments and queues one dispatch, which sees all work queued before it.
  void run(const Grid& grid, Arguments arguments = {}) const;
  /// `run`, with the workgroups along x, y and z in the first three u32 of `groups`, as earlier
  /// work leaves them. If one is past `Limits::dispatch_groups`, nothing runs, as in WebGPU. On a
  /// back end other than Vulkan and Metal, the call waits for that work and reads the counts back.
  void run_indirect(const RawBuffer& groups, Arguments arguments = {}) const;

 private:
  friend struct detail::Access;
  std::shared_ptr<detail::KernelState> state_;
};

}  // namespace weft
