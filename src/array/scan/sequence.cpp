#include "array/scan/sequence.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "array/graph/types.hpp"
#include "array/schedule/schedule.hpp"
#include "base/format.hpp"
#include "base/rounding.hpp"

namespace weft::arrays {

AxisSplit split_at(const Shape& shape, std::optional<int> axis) {
  if (!axis) return {.length = count_of(shape)};
  const std::span lengths(shape);
  return {count_of(lengths.first(*axis)), shape[*axis], count_of(lengths.subspan(*axis + 1))};
}

Placed moved_last(Placed placed, std::optional<int> axis) {
  if (!axis) return placed;
  for (Shape* list : {&placed.shape, &placed.walk.strides}) {
    std::rotate(list->begin() + *axis, list->begin() + *axis + 1, list->end());
  }
  return placed;
}

Placed complex_parts(Placed placed) {
  placed.dtype = part_type(placed.dtype);
  placed.walk.offset *= 2;
  for (std::int64_t& stride : placed.walk.strides) stride *= 2;
  placed.shape.push_back(2);
  placed.walk.strides.push_back(1);
  return placed;
}

Placed dense_elements(const RawBuffer& buffer, DType dtype, std::int64_t count) {
  return {buffer, dtype, {count}, {0, {1}}};
}

RawBuffer allocate_scratch(const Device& device, std::uint64_t bytes) {
  return device.allocate(round_up(std::max<std::uint64_t>(bytes, 1), run_bytes),
                         {.label = "scratch", .zeroed = false});
}

IndexType::IndexType(const Device& device, std::initializer_list<std::int64_t> counts)
    : wide_(std::max(counts) >= tuning_for(device.info()).narrow_limit) {}

Number IndexType::operator()(std::int64_t value) const {
  return wide_ ? static_cast<std::uint64_t>(value) : static_cast<std::uint32_t>(value);
}

Sequence::Sequence(const Placed& placed)
    : element_bytes_(size_of(placed.dtype)), lengths_(placed.shape), walk_(placed.walk) {
  const Reach reach = reach_of(lengths_, walk_);
  Strides* const all[] = {&walk_.strides};
  collapse(lengths_, all);
  walk_.offset -= reach.first;
  dense_ = is_dense(lengths_, walk_.strides);
  const std::uint64_t start = reach.first * element_bytes_;
  aligned_ = dense_ && placed.aligned && start % run_bytes == 0;
  // The binding takes in the rest of its last run, if the buffer has that.
  const std::uint64_t bytes = reach.count() * element_bytes_;
  const std::uint64_t padded = round_up(bytes, run_bytes);
  buffer_ = placed.buffer.slice_bytes(
      start, aligned_ && start + padded <= placed.buffer.size_bytes() ? padded : bytes);
}

std::int64_t Sequence::extent() const {
  return std::max<std::int64_t>(count_of(lengths_), buffer_.size_bytes() / element_bytes_);
}

std::vector<Number> Sequence::walk(IndexType index) const {
  std::vector<Number> numbers{index(count_of(lengths_) - 1), index(walk_.offset)};
  for (const Shape* list : {&lengths_, &walk_.strides}) {
    if (list->empty()) numbers.emplace_back(1);
    for (const std::int64_t each : *list) numbers.push_back(index(each));
  }
  return numbers;
}

std::string Sequence::declarations(IndexType index, std::string_view stored) const {
  return alias_line("Index", name_of(index.dtype())) + alias_line("Stored", stored) +
         formatted("const RANK = {};\n", dense_ ? 0 : lengths_.size());
}

std::string Sequence::run_declarations(IndexType index, int run) const {
  return formatted("const RUN = {};\nfn bound_elements() -> Index {{ return {}(&input); }}\n", run,
                   index.wide() ? "arrayLength64" : "arrayLength") +
         switch_line("WHOLE_RUNS", buffer_.size_bytes() % (run * element_bytes_) == 0);
}

std::string_view Sequence::run_file(bool in_step) const {
  return aligned_ && in_step ? "sequence_runs.wgsl" : "sequence_gathered.wgsl";
}

std::string constant_line(std::string_view name, std::int64_t value) {
  return formatted("const {} = {}u;\n", name, value);
}

std::string switch_line(std::string_view name, bool value) {
  return formatted("const {} = {};\n", name, value);
}

std::string alias_line(std::string_view name, std::string_view type) {
  return formatted("alias {} = {};\n", name, type);
}

}  // namespace weft::arrays
