#include "cli/embed/structures.hpp"

#include <vector>

#include "base/format.hpp"

namespace weft::cli {
namespace {

// C++'s keywords, and the macros of its standard headers that a shader could well use as a name.
constexpr std::string_view reserved =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t"
    " char32_t class compl concept const consteval constexpr constinit const_cast continue co_await"
    " co_return co_yield decltype default delete do double dynamic_cast else enum explicit export"
    " extern false float for friend goto if inline int long mutable namespace new noexcept not "
    "not_eq"
    " nullptr operator or or_eq private protected public register reinterpret_cast requires return"
    " short signed sizeof static static_assert static_cast struct switch template this thread_local"
    " throw true try typedef typeid typename typeof union unsigned using virtual void volatile"
    " wchar_t while xor xor_eq errno linux unix stdin stdout stderr std weft EOF NAN NULL "
    "INFINITY ";

std::string scalar_type(DType type) {
  if (type == DType::boolean) return "std::uint32_t";
  if (type == DType::f16) return "weft::Half";
  if (type == DType::bf16) return "weft::BFloat16";
  if (type == DType::f32) return "float";
  if (type == DType::f64) return "double";
  return formatted("std::{}int{}_t", name_of(type)[0] == 'u' ? "u" : "", 8 * size_of(type));
}

std::string claim(std::set<std::string>& taken, std::string name) {
  while (!taken.insert(name).second) name += '_';
  return name;
}

}  // namespace

std::string identifier_of(std::string_view name) {
  std::string result;
  for (const char c : name) {
    const bool is_plain = (c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
    result += (c & 0x80) != 0 ? formatted("x{:02x}", c & 0xff) : std::string(1, is_plain ? c : '_');
  }
  if (result.empty() || result[0] <= '9') result.insert(result.begin(), 'n');
  return reserved.find(formatted(" {} ", result)) == reserved.npos ? result : result + '_';
}

std::string Structures::type_of(const Layout& layout) {
  if (layout.kind == Layout::Kind::scalar) return scalar_type(layout.scalar);
  if (layout.kind == Layout::Kind::structure) return structure_of(layout);
  if (layout.parts.empty()) return {};
  std::string element = type_of(layout.parts[0]);
  if (layout.count == 0) return {};
  if (layout.stride != layout.parts[0].size) {
    element = formatted("weft::Padded<{}, {}>", element, layout.stride);
  }
  return formatted("std::array<{}, {}>", element, layout.count);
}

// Padding is spelled out, so that no compiler's rules for alignment matter.
std::string Structures::structure_of(const Layout& layout) {
  std::set<std::string> taken;
  std::vector<std::pair<std::string, std::uint64_t>> offsets;
  std::string body;
  std::uint64_t end = 0, size = layout.size;
  const auto pad_to = [&](std::uint64_t offset) {
    if (offset == end) return;
    body += formatted("  std::array<std::byte, {}> {}{{}};\n", offset - end,
                      claim(taken, formatted("padding_at_{}", end)));
  };
  for (const Layout& member : layout.parts) {
    const std::string type = type_of(member);
    if (type.empty()) {
      size = member.offset;
      continue;
    }
    pad_to(member.offset);
    offsets.emplace_back(claim(taken, identifier_of(member.name)), member.offset);
    body += formatted("  {} {}{{}};\n", type, offsets.back().first);
    end = member.offset + member.size;
  }
  if (offsets.empty()) return {};
  pad_to(size);

  const auto [known, is_new] = known_.try_emplace(layout.type + body);
  if (!is_new) return known->second;
  const std::string name = claim(names_, identifier_of(layout.type));
  if (const Layout& last = layout.parts.back(); offsets.size() != layout.parts.size()) {
    text_ += formatted("/// In a buffer, the elements of `{}` follow this.\n", last.name);
  }
  text_ +=
      formatted("struct {0} {{\n{1}}};\nstatic_assert(sizeof({0}) == {2});\n", name, body, size);
  for (const auto& [member, offset] : offsets) {
    text_ += formatted("static_assert(offsetof({}, {}) == {});\n", name, member, offset);
  }
  text_ += '\n';
  return known->second = formatted("::{}::{}", scope_, name);
}

}  // namespace weft::cli
