#include "array/codegen/parameters.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

#include "array/graph/types.hpp"
#include "base/format.hpp"
#include "base/rounding.hpp"
#include "weft/type_info.hpp"

namespace weft::arrays {
namespace {

// The value that changes no result, for the lanes past the end.
Number neutral(Fold fold, DType type) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  if (fold == Fold::sum || fold == Fold::mean) return 0;
  if (fold == Fold::prod) return 1;
  const bool least = fold == Fold::min || fold == Fold::argmin;
  if (is_real(type)) return least ? infinity : -infinity;
  const IntegerInfo limits = iinfo(type);
  return least ? Number(limits.max) : Number(limits.min);
}

}  // namespace

std::string_view input_name(std::size_t number) {
  static constexpr std::string_view names[most_leaves] = {
      "in0", "in1", "in2",  "in3",  "in4",  "in5",  "in6",  "in7",
      "in8", "in9", "in10", "in11", "in12", "in13", "in14", "in15"};
  static_assert(!names[most_leaves - 1].empty());
  return names[number];
}

Parameters::Parameters(const Schedule& schedule, const Program& program)
    : index_type_(schedule.form.wide ? DType::u64 : DType::u32) {
  members_.reserve(20);
  bytes_.reserve(128);
  add_index({.name = "runs"}, schedule.runs());
  add_index({.name = "minors"}, count_of(schedule.minor));
  for (int axis = 1; axis < schedule.form.major_rank; ++axis) {
    add_index({.name = "major", .number = axis}, schedule.major[axis]);
  }
  for (int axis = 1; axis < schedule.form.minor_rank; ++axis) {
    add_index({.name = "minor", .number = axis}, schedule.minor[axis]);
  }
  const Skeleton skeleton = schedule.form.skeleton;
  if (scatters(skeleton)) {
    add_index({.name = "splits"}, schedule.splits);
  } else if (skeleton == Skeleton::map_tiles) {
    add_index({.name = "majors"}, count_of(schedule.major));
  } else if (skeleton != Skeleton::map && !is_inset(skeleton)) {
    add_reduction(schedule);
  }
  for (std::size_t number = 0; number < schedule.inputs.size(); ++number) {
    add_port(input_name(number), schedule.inputs[number]);
  }
  if (!schedule.form.partial) add_port("output", schedule.output);
  for (const Step& step : program.steps) {
    if (step.source != Step::Source::number) continue;
    add({.name = "number", .number = step.arguments[0], .type = wide_type(step.gives)},
        program.numbers[step.arguments[0]]);
  }
  bytes_.resize(round_up(bytes_.size(), alignment_));
}

std::string Parameters::declaration() const {
  std::string text = "struct Parameters {\n";
  for (const Member& member : members_) {
    text +=
        formatted("  {}{}{}{}: {},\n", member.owner, member.owner.empty() ? "" : "_", member.name,
                  member.number < 0 ? "" : std::to_string(member.number), wgsl_name(member.type));
  }
  return text + "}\nvar<immediate> params: Parameters;\n";
}

void Parameters::add(Member member, std::uint64_t bits) {
  const std::size_t size = size_of(member.type);
  const std::size_t offset = round_up(bytes_.size(), size);
  const std::size_t part = size_of(part_type(member.type));
  const auto narrow = static_cast<std::uint32_t>(bits);
  bytes_.resize(offset + size);
  std::memcpy(&bytes_[offset], part == 4 ? static_cast<const void*>(&narrow) : &bits, part);
  alignment_ = std::max(alignment_, size);
  members_.push_back(member);
}

// A negative stride wraps, and so does the kernel's arithmetic on it.
void Parameters::add_index(Member member, std::int64_t value) {
  member.type = index_type_;
  add(member, static_cast<std::uint64_t>(value));
}

void Parameters::add_port(std::string_view name, const Port& port) {
  const bool dense = port.form.access == Access::dense;
  if ((dense && port.major.empty()) || port.form.table || port.form.given) return;
  add_index({name, "offset"}, port.offset);
  for (std::size_t axis = 0; axis < port.major.size(); ++axis) {
    add_index({name, "major", static_cast<int>(axis)}, port.major[axis]);
  }
  for (std::size_t axis = 0; axis < port.minor.size() && !dense; ++axis) {
    add_index({name, "minor", static_cast<int>(axis)}, port.minor[axis]);
  }
}

void Parameters::add_reduction(const Schedule& schedule) {
  const Fold fold = schedule.form.fold;
  const DType type = schedule.form.value;
  add_index({.name = "majors"}, count_of(schedule.major));
  add_index({.name = "splits"}, schedule.splits);
  add({.name = "width_log2"}, schedule.width_log2);
  add({.name = "neutral", .type = type}, encode(name_of(fold), neutral(fold, type), type));
  add({.name = "divisor", .type = type},
      encode(name_of(fold), fold == Fold::mean ? schedule.reduced : 1, type));
}

}  // namespace weft::arrays
