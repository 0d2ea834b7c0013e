#include "cli/layout.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/suggest.hpp"
#include "device/values.hpp"

namespace weft::cli {
namespace {

/// What the type ends in, once structures are opened.
Part tail_of(Part part) {
  while (part.layout->kind == Layout::Kind::structure) {
    const Layout& last = part.layout->parts.back();
    part = {&last, part.offset + last.offset};
  }
  return part;
}

void append_slots(Part part, std::uint64_t runtime_length, std::vector<Slot>& slots) {
  const Layout& layout = *part.layout;
  if (layout.kind == Layout::Kind::scalar) slots.push_back({part.offset, layout.scalar});
  for (const Layout& inner : layout.parts) {
    if (layout.kind == Layout::Kind::structure) {
      append_slots({&inner, part.offset + inner.offset}, runtime_length, slots);
      continue;
    }
    for (std::uint64_t i = 0; i < (layout.count > 0 ? layout.count : runtime_length); ++i) {
      append_slots({&inner, part.offset + i * layout.stride}, runtime_length, slots);
    }
  }
}

/// The length that `count` numbers give the type's runtime-sized array; 0 if it has none.
std::uint64_t runtime_length(std::string_view name, const Layout& layout, std::uint64_t count) {
  const std::uint64_t fixed = detail::scalar_count(layout);
  if (!is_runtime_sized(layout)) {
    if (count == fixed) return 0;
    fail(ErrorCode::invalid_argument, "'{}' is {}, which takes {} number{}, not {}", name,
         layout.type, fixed, fixed == 1 ? "" : "s", count);
  }
  const std::uint64_t each = detail::scalar_count(tail_of({&layout}).layout->parts[0]);
  if (count < fixed || (count - fixed) % each != 0) {
    fail(ErrorCode::invalid_argument, "'{}' is {}, and {} numbers do not make whole elements of it",
         name, layout.type, count);
  }
  return (count - fixed) / each;
}

}  // namespace

Part part_named(const Layout& variable, std::string_view name) {
  Part part{&variable};
  for (std::size_t dot = name.find('.'); dot != std::string_view::npos;) {
    const std::size_t next = name.find('.', dot + 1);
    const std::string_view member = name.substr(0, next).substr(dot + 1);
    const std::vector<Layout>& members = part.layout->parts;
    const auto found = std::ranges::find(members, member, &Layout::name);
    if (part.layout->kind != Layout::Kind::structure || found == members.end()) {
      std::vector<std::string_view> names(members.size());
      std::ranges::transform(members, names.begin(), &Layout::name);
      fail(ErrorCode::invalid_argument, "'{}' is {}, which has no member '{}'{}",
           name.substr(0, dot), part.layout->type, member, did_you_mean(member, names));
    }
    part = {&*found, part.offset + found->offset};
    dot = next;
  }
  return part;
}

bool is_runtime_sized(const Layout& layout) {
  const Layout& tail = *tail_of({&layout}).layout;
  return tail.kind == Layout::Kind::array && tail.count == 0;
}

std::vector<Slot> store_numbers(std::string_view name, Part part, std::span<const Number> numbers,
                                std::vector<std::byte>& variable) {
  const std::uint64_t length = runtime_length(name, *part.layout, numbers.size());
  const Part tail = tail_of(part);
  variable.resize(std::max<std::uint64_t>({variable.size(), part.offset + part.layout->size,
                                           tail.offset + length * tail.layout->stride}));
  std::vector<Slot> slots;
  append_slots(part, length, slots);
  for (std::size_t i = 0; i < slots.size(); ++i) {
    if (!detail::store_number(numbers[i], slots[i].dtype, variable.data() + slots[i].offset)) {
      fail(ErrorCode::invalid_argument, "'{}': {} does not fit in {}", name,
           detail::text_of(numbers[i]), name_of(slots[i].dtype));
    }
  }
  return slots;
}

}  // namespace weft::cli
