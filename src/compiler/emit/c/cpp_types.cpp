#include "compiler/emit/c/cpp_types.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/rounding.hpp"
#include "compiler/emit/c/printer.hpp"

namespace weft::emit {

using namespace ir;

namespace {

bool is_padded(const Type& sequence) { return sequence.stride != sequence.element->size; }

std::uint64_t alignment_of(const Type& type) { return std::min(type.align, widest_access); }

}  // namespace

const std::string& CppTypes::name(const Type& type) {
  if (const auto known = spellings_.find(&type); known != spellings_.end()) return known->second;
  std::string spelling = spell(type);
  return spellings_[&type] = std::move(spelling);
}

std::string CppTypes::slot(const Type& sequence) {
  return is_padded(sequence) ? formatted("padded<{}>", name_of(sequence.element->scalar))
                             : name(*sequence.element);
}

std::string CppTypes::spell(const Type& type) {
  switch (type.kind) {
    case Type::Kind::none: return "void";
    case Type::Kind::vector: return formatted("vec<{}, {}>", name_of(type.scalar), type.count);
    case Type::Kind::matrix:
    case Type::Kind::array: return formatted("array<{}, {}>", slot(type), type.count);
    case Type::Kind::structure: return declare(type);
    case Type::Kind::pointer: return name(*type.element) + "&";
    default:
      return opaque_ && !type.is_scalar() ? opaque_(type) : std::string(name_of(type.scalar));
  }
}

// Padding is spelled out only where alignment alone would put a member too early. A runtime-sized
// array is left out, and `member` reaches it by its offset.
std::string CppTypes::declare(const Type& type) {
  Names member_names;
  std::vector<Field> fields;
  std::string body;
  std::uint64_t end = 0;
  const auto pad_to = [&](std::uint64_t offset, std::uint64_t align) {
    if (round_up(end, align) >= offset) return false;
    body += formatted("  u8 padding{}[{}];\n", end, offset - end);
    return true;
  };
  for (const Member& member : type.members) {
    if (member.type->is_runtime_array()) break;
    const std::uint64_t align = alignment_of(*member.type);
    fields.push_back({member_names.claim(member.name), pad_to(member.offset, align)});
    body += formatted("  alignas({}) {} {};\n", align, name(*member.type), fields.back().name);
    end = member.offset + member.type->size;
  }
  pad_to(type.size, alignment_of(type));
  // With an ending of its own, since a member would hide a type of the same name from the next.
  std::string identifier = names_.claim(type.name) + "struct";
  declarations_ +=
      formatted("struct alignas({}) {} {{\n{}}};\n", alignment_of(type), identifier, body);
  fields_[&type] = std::move(fields);
  return identifier;
}

std::string CppTypes::composite(const Type& type, std::vector<std::string> parts) {
  name(type);
  const bool is_structure = type.is(Type::Kind::structure);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    if (is_structure && fields_[&type][i].follows_padding) parts[i] = "{0}, " + parts[i];
    if (!is_structure && is_padded(type)) parts[i] = "{" + parts[i] + "}";
  }
  const std::string list = comma_separated(parts);
  return braced(type, is_structure ? list : "{" + list + "}");
}

std::string CppTypes::braced(const Type& type, const std::string& list) {
  return formatted("{}{{{}}}", name(type), list);
}

std::string CppTypes::constant(const Type& type, const Bits* leaves) {
  if (type.is_scalar()) return literal_(type.scalar, leaves == nullptr ? 0 : *leaves);
  if (leaves == nullptr) return braced(type, "");
  std::vector<std::string> parts(type.count);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    parts[i] = constant(*type.part(i), leaves);
    leaves += type.part(i)->leaves;
  }
  return composite(type, std::move(parts));
}

std::string CppTypes::element(const Type& type, const std::string& base, std::string_view index) {
  return formatted("{}{}[{}]{}", base, type.is_runtime_array() ? "" : ".at", bare(index),
                   is_padded(type) ? ".value" : "");
}

std::string CppTypes::member(const Type& type, const std::string& base, std::uint64_t number,
                             std::string_view space) {
  const Member& member = type.members[number];
  if (member.type->is_runtime_array()) {
    return formatted("(({0}{1}*)(({0}u8*)&{2} + {3}))", space, slot(*member.type), base,
                     member.offset);
  }
  name(type);
  return formatted("{}.{}", base, fields_[&type][number].name);
}

}  // namespace weft::emit
