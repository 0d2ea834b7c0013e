#include "array/scan/sequence.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "array/codegen/kernel_files.hpp"
#include "array/graph/types.hpp"
#include "array/schedule/schedule.hpp"
#include "base/bytes.hpp"
#include "base/format.hpp"
#include "base/rounding.hpp"

namespace weft::arrays {
namespace {

// Each dispatch writes several of these, so they do without `formatted`.
std::string line_of(std::string_view keyword, std::string_view name, std::string_view value) {
  std::string line;
  line.reserve(keyword.size() + name.size() + value.size() + 5);
  line.append(keyword).append(name).append(" = ").append(value).append(";\n");
  return line;
}

}  // namespace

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

Sequence::Sequence(const Placed& placed, int run, bool in_step)
    : dtype_(placed.dtype), lengths_(placed.shape), walk_(placed.walk), run_(run) {
  const Reach reach = reach_of(lengths_, walk_);
  Strides* const all[] = {&walk_.strides};
  collapse(lengths_, all);
  walk_.offset -= reach.first;
  dense_ = is_dense(lengths_, walk_.strides);
  const std::uint64_t start = reach.first * size_of(dtype_);
  const bool aligned = dense_ && placed.aligned && start % run_bytes == 0;
  in_runs_ = run > 0 && in_step && aligned;
  if (placed.prologue) {
    prologue_ = placed.prologue(in_runs_ ? run : 1);
    in_runs_ = in_runs_ && prologue_->dtype == dtype_;
    return;
  }
  // The binding takes in the rest of its last run, if the buffer has that.
  const std::uint64_t bytes = reach.count() * size_of(dtype_);
  const std::uint64_t padded = round_up(bytes, run_bytes);
  buffer_ = placed.buffer.slice_bytes(
      start, aligned && start + padded <= placed.buffer.size_bytes() ? padded : bytes);
}

std::int64_t Sequence::extent() const {
  return std::max<std::int64_t>(count_of(lengths_), buffer_.size_bytes() / size_of(dtype_));
}

std::vector<Number> Sequence::walk(IndexType index) const {
  std::vector<Number> numbers{index(count_of(lengths_) - 1), index(walk_.offset)};
  for (const Shape* list : {&lengths_, &walk_.strides}) {
    if (list->empty()) numbers.emplace_back(1);
    for (const std::int64_t each : *list) numbers.push_back(index(each));
  }
  return numbers;
}

bool Sequence::has_whole_runs() const {
  return in_runs_ && buffer_.size_bytes() % (run_ * size_of(dtype_)) == 0;
}

std::string Sequence::reading_source(IndexType index) const {
  if (prologue_) {
    // Only the parts of complex elements have another type than the prologue's.
    return prologue_->source +
           formatted("fn stored_at(place: Index) -> Stored {{ return {}; }}\n",
                     prologue_->dtype == dtype_ ? "computed_at(place)"
                                                : "computed_at(place / 2)[place % 2]")
               .append(kernel_file("sequence_computed.wgsl"))
               .append(in_runs_ ? kernel_file("sequence_computed_runs.wgsl") : "");
  }
  std::string text(kernel_file("sequence_stored.wgsl"));
  if (!in_runs_) return text;
  text += formatted("fn bound_elements() -> Index {{ return {}(&input); }}\n",
                    index.wide() ? "arrayLength64" : "arrayLength");
  text += switch_line("WHOLE_RUNS", has_whole_runs());
  return text.append(kernel_file("sequence_stored_runs.wgsl"));
}

std::string Sequence::source(IndexType index, std::string_view stored) const {
  std::string text = alias_line("Index", name_of(index.dtype())) + alias_line("Stored", stored) +
                     formatted("const RANK = {};\n", dense_ ? 0 : lengths_.size());
  if (run_ > 0) text += formatted("const RUN = {};\n", run_);
  if (run_ > 0 && !in_runs_) text += kernel_file("sequence_gathered.wgsl");
  return (text + reading_source(index)).append(kernel_file("sequence.wgsl"));
}

std::string Sequence::facts() const {
  ByteWriter writer;
  writer(dtype_, dense_ ? 0 : lengths_.size(), run_, in_runs_, !prologue_ && has_whole_runs());
  if (prologue_) writer(prologue_->dtype, prologue_->uses_f16, prologue_->source);
  return writer.take();
}

void Sequence::dispatch(const Kernel& kernel, std::int64_t groups, IndexType index,
                        std::initializer_list<Number> params, Arguments arguments) const {
  const std::vector<Number> numbers = walk(index);
  std::vector<Argument> all = prologue_ ? prologue_->arguments : std::vector<Argument>();
  if (!prologue_) all.emplace_back("input", buffer_);
  all.emplace_back("params", std::span<const Number>(params));
  all.emplace_back("walk", std::span<const Number>(numbers));
  all.insert(all.end(), arguments.begin(), arguments.end());
  kernel.run({.groups = groups}, all);
}

std::string constant_line(std::string_view name, std::int64_t value) {
  return line_of("const ", name, std::to_string(value) + 'u');
}

std::string switch_line(std::string_view name, bool value) {
  return line_of("const ", name, value ? "true" : "false");
}

std::string alias_line(std::string_view name, std::string_view type) {
  return line_of("alias ", name, type);
}

}  // namespace weft::arrays
