#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "array/graph/geometry.hpp"

namespace weft::arrays::streaming {

/// The indices from `origin` on, `extents` along each axis.
struct Box {
  Shape origin;
  Shape extents;
};

/// A shape cut into boxes of one size, but for those at its far edges.
struct Tiling {
  Shape shape;
  Shape tile;

  /// The number of tiles along each axis.
  Shape counts() const;
  /// Tile number `index`, in C order.
  Box box(std::uint64_t index) const;
};

/// Halves the axes in `order`, one after another, until `fits` holds or none is left. The axes in
/// `reduced` keep some hundred elements between them for as long as others can be halved, so that
/// the tiles' results are far smaller than they are.
Shape choose_tile(Shape shape, const std::vector<std::size_t>& order, std::uint64_t reduced,
                  const std::function<bool(const Shape&)>& fits);

/// The elements that a walk meets in a box, each once and in the order of their memory.
class Patch {
 public:
  Patch(const Walk& walk, const Box& box, std::size_t element_size);

  std::int64_t count() const { return count_of(extents_); }
  std::uint64_t size_bytes() const { return count() * size_; }
  /// The walk over the box's extents through a packed copy.
  const Walk& packed_walk() const { return packed_; }
  /// Whether the elements lie packed already.
  bool is_packed() const { return extents_.empty() || (extents_.size() == 1 && strides_[0] == 1); }
  /// The memory from the first of them to the last.
  std::span<const std::byte> reach(const std::byte* elements) const;

  /// Both let go of the file's pages that they are done with.
  void pack(const std::byte* elements, std::byte* packed) const;
  void unpack(const std::byte* packed, std::byte* elements) const;

 private:
  template <class Move>
  void for_each_run(const std::byte* elements, const Move& move) const;

  std::int64_t size_;
  std::int64_t first_;
  Shape extents_;
  Strides strides_;  ///< Positive, and falling.
  Walk packed_;
};

}  // namespace weft::arrays::streaming
