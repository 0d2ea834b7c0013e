#include "array/streaming/tiling.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "array/divide_up.hpp"
#include "array/graph/blocks.hpp"
#include "base/spill.hpp"

namespace weft::arrays::streaming {

Shape Tiling::counts() const {
  Shape counts(shape.size());
  for (std::size_t axis = 0; axis < shape.size(); ++axis) {
    counts[axis] = divide_up(shape[axis], tile[axis]);
  }
  return counts;
}

Box Tiling::box(std::uint64_t index) const {
  Box box{counts(), tile};
  for (std::size_t axis = shape.size(); axis-- > 0;) {
    const std::int64_t count = box.origin[axis];
    box.origin[axis] = static_cast<std::int64_t>(index % count) * tile[axis];
    box.extents[axis] = std::min(tile[axis], shape[axis] - box.origin[axis]);
    index /= count;
  }
  return box;
}

Shape choose_tile(Shape shape, const std::vector<std::size_t>& order, std::uint64_t reduced,
                  const std::function<bool(const Shape&)>& fits) {
  const auto folded = [&] {
    std::int64_t count = 1;
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
      count *= has_axis(reduced, axis) ? shape[axis] : 1;
    return count;
  };
  for (const std::int64_t least_folded : {256, 4}) {
    for (const std::size_t axis : order) {
      while (shape[axis] > 1 && (!has_axis(reduced, axis) || folded() > least_folded) &&
             !fits(shape)) {
        shape[axis] = (shape[axis] + 1) / 2;
      }
    }
  }
  return shape;
}

Patch::Patch(const Walk& walk, const Box& box, std::size_t element_size)
    : size_(static_cast<std::int64_t>(element_size)),
      first_(walk.offset),
      packed_{0, Strides(box.extents.size())} {
  std::vector<std::size_t> axes;
  for (std::size_t axis = 0; axis < box.extents.size(); ++axis) {
    first_ += box.origin[axis] * walk.strides[axis];
    if (box.extents[axis] > 1 && walk.strides[axis] != 0) axes.push_back(axis);
  }
  std::ranges::stable_sort(axes, std::greater(),
                           [&](auto axis) { return std::abs(walk.strides[axis]); });
  for (const std::size_t axis : axes) {
    extents_.push_back(box.extents[axis]);
    strides_.push_back(std::abs(walk.strides[axis]));
  }
  const Strides dense = dense_strides(extents_);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    const bool backward = walk.strides[axes[i]] < 0;
    packed_.strides[axes[i]] = backward ? -dense[i] : dense[i];
    if (!backward) continue;
    first_ -= (extents_[i] - 1) * strides_[i];
    packed_.offset += (extents_[i] - 1) * dense[i];
  }
  Strides* const all[] = {&strides_};
  collapse(extents_, all);
}

std::span<const std::byte> Patch::reach(const std::byte* elements) const {
  const Reach reach = reach_of(extents_, {first_, strides_});
  return {elements + reach.first * size_, static_cast<std::size_t>(reach.count() * size_)};
}

/// Calls `move(place, packed_place, bytes)`, all in bytes.
template <class Move>
void Patch::for_each_run(const std::byte* elements, const Move& move) const {
  std::int64_t done = 0;
  bool long_runs = false;
  for_each_block(extents_, {first_, strides_}, size_, [&](std::int64_t place, std::size_t bytes) {
    move(place, done, static_cast<std::int64_t>(bytes));
    done += static_cast<std::int64_t>(bytes);
    long_runs = bytes >= 64 << 10;
    if (long_runs) forget_pages({elements + place, bytes});
  });
  // Pages that hold mostly other tiles' elements stay, or each tile would fault them in again.
  if (!long_runs && reach(elements).size() <= 16 * size_bytes()) forget_pages(reach(elements));
}

void Patch::pack(const std::byte* elements, std::byte* packed) const {
  for_each_run(elements, [&](std::int64_t place, std::int64_t packed_place, std::int64_t bytes) {
    std::memcpy(packed + packed_place, elements + place, bytes);
  });
}

void Patch::unpack(const std::byte* packed, std::byte* elements) const {
  for_each_run(elements, [&](std::int64_t place, std::int64_t packed_place, std::int64_t bytes) {
    std::memcpy(elements + place, packed + packed_place, bytes);
  });
}

}  // namespace weft::arrays::streaming
