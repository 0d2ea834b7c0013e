#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "array/graph/primitive.hpp"

// What the kernels that work along an axis share: how they see their input, and their indices.

namespace weft::arrays {

/// The elements of an array in C order, as three axes.
struct AxisSplit {
  std::int64_t outer = 1;
  std::int64_t length = 1;
  std::int64_t inner = 1;

  /// The number of lines along the middle axis.
  std::int64_t lines() const { return outer * inner; }
  std::int64_t count() const { return lines() * length; }
};

/// The split around `axis`, which is checked; without one, all elements are the middle axis.
AxisSplit split_at(const Shape& shape, std::optional<int> axis);

/// The same elements with `axis`, if there is one, made the last.
Placed moved_last(Placed placed, std::optional<int> axis);

/// The parts of complex elements, along a new last axis.
Placed complex_parts(Placed placed);

/// All of `buffer`, which starts aligned, as `count` elements.
Placed dense_elements(const RawBuffer& buffer, DType dtype, std::int64_t count);

/// Scratch memory with arbitrary contents, padded to whole runs and never empty.
RawBuffer allocate_scratch(const Device& device, std::uint64_t bytes);

/// The quotient of positive numbers, rounded up.
constexpr std::int64_t divide_up(std::int64_t a, std::int64_t b) { return (a + b - 1) / b; }

/// The type `Index` of a kernel.
class IndexType {
 public:
  /// One that holds each of `counts`, with room to round them up to tiles.
  IndexType(const Device& device, std::initializer_list<std::int64_t> counts);

  bool wide() const { return wide_; }
  DType dtype() const { return wide_ ? DType::u64 : DType::u32; }
  /// `value` as an argument; a negative one wraps.
  Number operator()(std::int64_t value) const;

 private:
  bool wide_;
};

/// An input as kernels/scan/sequence.wgsl reads it.
class Sequence {
 public:
  explicit Sequence(const Placed& placed);

  /// The greater of the number of elements and the length of their binding.
  std::int64_t extent() const;
  /// The argument `input`.
  const RawBuffer& buffer() const { return buffer_; }
  /// The argument `walk`.
  std::vector<Number> walk(IndexType index) const;

  /// WGSL for `Index`, `Stored`, which is `stored`, and the rest that sequence.wgsl needs.
  std::string declarations(IndexType index, std::string_view stored) const;
  /// WGSL for `RUN`, which is `run`, and the rest that the file for `elements` needs.
  std::string run_declarations(IndexType index, int run) const;
  /// That file, where runs start at multiples of their size if `in_step`.
  std::string_view run_file(bool in_step = true) const;

 private:
  RawBuffer buffer_;
  std::size_t element_bytes_;
  Shape lengths_;
  Walk walk_;
  bool dense_;
  bool aligned_;
};

/// WGSL for a constant.
std::string constant_line(std::string_view name, std::int64_t value);
/// WGSL for a constant that is true or false.
std::string switch_line(std::string_view name, bool value);
/// WGSL for an alias.
std::string alias_line(std::string_view name, std::string_view type);

}  // namespace weft::arrays
