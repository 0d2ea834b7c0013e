#pragma once

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "array/divide_up.hpp"
#include "array/graph/primitive.hpp"
#include "weft/kernel.hpp"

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
  /// The kernel reads `run` elements at once if that is given. Its runs start at multiples of
  /// their size if they are `in_step`.
  explicit Sequence(const Placed& placed, int run = 0, bool in_step = true);

  /// The greater of the number of elements and the length of their binding.
  std::int64_t extent() const;
  /// The memory that is read, unless there is a prologue.
  const RawBuffer& buffer() const { return buffer_; }
  /// The cost of computing one element.
  int cost() const { return prologue_ ? prologue_->cost : 0; }
  /// Whether `source` needs f16 enabled for a prologue.
  bool uses_f16() const { return prologue_ && prologue_->uses_f16; }

  /// WGSL for `Index`, `Stored`, which is `stored`, and `element`; with runs, for `RUN` and
  /// `elements` too.
  std::string source(IndexType index, std::string_view stored) const;
  /// All that `source` depends on beside its arguments, for a `Prelude`.
  std::string facts() const;
  /// Runs a kernel that has that source, with its `params` and its other `arguments`.
  void dispatch(const Kernel& kernel, std::int64_t groups, IndexType index,
                std::initializer_list<Number> params, Arguments arguments) const;

 private:
  std::vector<Number> walk(IndexType index) const;
  bool has_whole_runs() const;
  std::string reading_source(IndexType index) const;

  RawBuffer buffer_;
  std::optional<Prologue> prologue_;
  DType dtype_;
  Shape lengths_;
  Walk walk_;
  int run_;
  bool dense_;
  bool in_runs_;  // Whether a run is one access, or one run of the prologue's.
};

/// WGSL for a constant.
std::string constant_line(std::string_view name, std::int64_t value);
/// WGSL for a constant that is true or false.
std::string switch_line(std::string_view name, bool value);
/// WGSL for an alias.
std::string alias_line(std::string_view name, std::string_view type);

}  // namespace weft::arrays
