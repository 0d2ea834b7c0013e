#include "compiler/emit/hlsl/types.hpp"

#include <utility>

#include "base/format.hpp"
#include "compiler/emit/hlsl/scalars.hpp"

namespace weft::emit {
namespace {

using namespace ir;

bool is_native_vector(const Type& type) { return type.is_vector() && bit_width(type.scalar) < 64; }

std::string vector_name(const Type& type) {
  const bool is_held_in_word = type.scalar != Scalar::boolean && type.scalar != Scalar::f32;
  const Scalar held = is_held_in_word ? integer_of(32, is_signed(type.scalar)) : type.scalar;
  return formatted("{}{}", hlsl_type(held), type.count);
}

}  // namespace

const std::string& HlslTypes::name(const Type& type) { return declare(type).name; }

HlslTypes::Declared& HlslTypes::declare(const Type& type) {
  if (const auto known = declared_.find(&type); known != declared_.end()) return known->second;
  Declared made;
  std::string body;
  if (type.is(Type::Kind::none)) {
    made.name = "void";
  } else if (type.is_scalar()) {
    made.name = hlsl_type(type.scalar);
  } else if (is_native_vector(type)) {
    made.name = vector_name(type);
  } else if (type.is(Type::Kind::structure)) {
    Names member_names;
    for (const Member& member : type.members) {
      made.members.push_back(member_names.claim(member.name));
      body += formatted("  {} {};\n", name(*member.type), made.members.back());
    }
    made.name = names_.claim(type.name) + "struct";
  } else {
    body = formatted("  {} at[{}];\n", name(*type.element), type.count);
    made.name = names_.claim(name_of(type)) + "struct";
  }
  if (!body.empty()) declarations_ += formatted("struct {} {{\n{}}};\n", made.name, body);
  return declared_[&type] = std::move(made);
}

// HLSL takes a list in braces only where it initializes a variable.
std::string HlslTypes::composite(const Type& type, const std::vector<std::string>& parts) {
  Declared& declared = declare(type);
  if (is_native_vector(type)) return call_of(declared.name, parts);
  const std::string constructor = "make_" + declared.name;
  if (!std::exchange(declared.has_constructor, true)) {
    std::vector<std::string> parameters(type.count);
    std::string body;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      parameters[i] = formatted("{} part{}", name(*type.part(i)), i);
      body += formatted("  whole{} = part{};\n", selector(type, i), i);
    }
    declarations_ += formatted("{0} {1} {{\n  {0} whole;\n{2}  return whole;\n}}\n", declared.name,
                               call_of(constructor, parameters), body);
  }
  return call_of(constructor, parts);
}

std::string HlslTypes::constant(const Type& type, const Bits* leaves) {
  if (type.is_scalar()) return hlsl_literal(type.scalar, leaves == nullptr ? 0 : *leaves);
  if (leaves == nullptr) return formatted("(({})0)", name(type));
  std::vector<std::string> parts(type.count);
  for (std::size_t i = 0; i < parts.size(); ++i) {
    parts[i] = constant(*type.part(i), leaves);
    leaves += type.part(i)->leaves;
  }
  return composite(type, parts);
}

std::string HlslTypes::selector(const Type& type, std::uint64_t number) {
  if (is_native_vector(type)) return {'.', "xyzw"[number]};
  if (type.is(Type::Kind::structure)) return "." + declare(type).members[number];
  return formatted(".at[{}]", number);
}

}  // namespace weft::emit
