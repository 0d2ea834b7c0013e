#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <variant>

namespace weft {

/// Python's `start:stop:step`. A negative bound counts from the end, and bounds are clamped.
struct Slice {
  std::optional<std::int64_t> start{};  ///< By default the first element that `step` meets.
  std::optional<std::int64_t> stop{};   ///< Not included; by default past the last element.
  std::int64_t step = 1;                ///< May be negative, but not 0.
};

/// The type of `new_axis`.
struct NewAxis {};
/// As an index, inserts an axis of length 1, as Python's `None` does.
inline constexpr NewAxis new_axis;

/// The type of `ellipsis`.
struct Ellipsis {};
/// As an index, stands for all the axes that the others leave, as Python's `...` does.
inline constexpr Ellipsis ellipsis;

namespace detail {
struct ArrayAccess;
}

/// One item of a subscript.
class Index {
 public:
  /// One position, which drops its axis. A negative one counts from the end.
  template <std::integral T>
  Index(T position) : item_(static_cast<std::int64_t>(position)) {
    // A huge unsigned position must be out of range, not counted from the end.
    if (position > T{} && static_cast<std::int64_t>(position) < 0) item_ = INT64_MAX;
  }
  /// A range of positions.
  Index(const Slice& slice) : item_(slice) {}
  /// A new axis.
  Index(NewAxis axis) : item_(axis) {}
  /// The remaining axes.
  Index(Ellipsis rest) : item_(rest) {}

 private:
  friend struct detail::ArrayAccess;
  std::variant<std::int64_t, Slice, NewAxis, Ellipsis> item_;
};

}  // namespace weft
