#include "compiler/ir/type.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/format.hpp"
#include "base/rounding.hpp"
#include "compiler/ir/texture_types.hpp"

namespace weft::ir {
namespace {

constexpr std::uint64_t saturated = std::uint64_t{1} << 62;
constexpr std::string_view matrix_uses[] = {"left", "right", "result"};

std::uint64_t capped(std::uint64_t value) { return std::min(value, saturated); }

std::uint64_t product(std::uint64_t a, std::uint64_t b) {
  return a != 0 && b > saturated / a ? saturated : a * b;
}

Type sequence(Type::Kind kind, const Type* element, std::uint64_t count) {
  const std::uint64_t stride = capped(round_up(element->size, element->align));
  return {.kind = kind,
          .scalar = element->scalar,
          .element = element,
          .count = count,
          .size = product(stride, count),
          .align = element->align,
          .stride = stride,
          .leaves = product(element->leaves, count)};
}

}  // namespace

std::uint32_t bit_width(Scalar scalar) {
  if (scalar == Scalar::boolean) return 1;
  if (is_abstract(scalar)) return 64;
  return static_cast<std::uint32_t>(8 * size_of(static_cast<DType>(scalar)));
}

Scalar integer_of(std::uint32_t bits, bool is_signed) {
  return static_cast<Scalar>(2 * std::countr_zero(bits / 8) + (is_signed ? 1 : 2));
}

std::string_view name_of(Scalar scalar) {
  if (!is_abstract(scalar)) return weft::name_of(static_cast<DType>(scalar));
  return scalar == Scalar::abstract_int ? "abstract-int" : "abstract-float";
}

std::string_view name_of(Space space) {
  static constexpr std::string_view names[] = {"function", "private",   "workgroup", "uniform",
                                               "storage",  "immediate", "handle"};
  return names[static_cast<std::size_t>(space)];
}

std::string_view name_of(Access access) {
  static constexpr std::string_view names[] = {"read", "write", "read_write"};
  return names[static_cast<std::size_t>(access)];
}

const Type* Type::part(std::uint64_t index) const {
  return kind == Kind::structure ? members[index].type : element;
}

std::uint64_t Type::offset_of(std::uint64_t index) const {
  return kind == Kind::structure ? members[index].offset : index * stride;
}

std::uint64_t Type::first_leaf_of(std::uint64_t index) const {
  if (kind != Kind::structure) return index * element->leaves;
  std::uint64_t first = 0;
  for (std::uint64_t i = 0; i < index; ++i) first += members[i].type->leaves;
  return first;
}

std::string name_of(const Type& type) {
  const std::string_view scalar = name_of(type.scalar);
  switch (type.kind) {
    case Type::Kind::none: return "void";
    case Type::Kind::scalar: return std::string(scalar);
    case Type::Kind::vector: return formatted("vec{}<{}>", type.count, scalar);
    case Type::Kind::matrix:
      return formatted("mat{}x{}<{}>", type.count, type.element->count, scalar);
    case Type::Kind::array:
      return type.count == 0 ? formatted("array<{}>", name_of(*type.element))
                             : formatted("array<{}, {}>", name_of(*type.element), type.count);
    case Type::Kind::structure:
    case Type::Kind::texture:
    case Type::Kind::sampler: return type.name;
    case Type::Kind::binding_array:
      return formatted("binding_array<{}{}>", name_of(*type.element),
                       type.count == 0 ? "" : formatted(", {}", type.count));
    case Type::Kind::atomic: return formatted("atomic<{}>", scalar);
    case Type::Kind::subgroup_matrix:
      return formatted("subgroup_matrix_{}<{}, {}, {}>", matrix_uses[type.count], scalar,
                       type.element->element->count, type.element->count);
    case Type::Kind::pointer:
      return formatted("ptr<{}, {}, {}>", name_of(type.space), name_of(*type.element),
                       name_of(type.access));
  }
  return {};
}

Types::Types() {
  types_.emplace_back();
  for (int i = 0; i <= static_cast<int>(Scalar::abstract_float); ++i) {
    const auto scalar = static_cast<Scalar>(i);
    const std::uint64_t size = scalar == Scalar::boolean ? 4 : bit_width(scalar) / 8;
    types_.push_back(
        {.kind = Type::Kind::scalar, .scalar = scalar, .size = size, .align = size, .leaves = 1});
  }
}

const Type* Types::intern(Type type) {
  const Type*& known = derived_[{type.kind, type.element, type.count, type.space, type.access}];
  if (known == nullptr) known = &types_.emplace_back(std::move(type));
  return known;
}

const Type* Types::vector(Scalar component, std::uint64_t width) {
  if (width == 1) return scalar(component);
  Type type = sequence(Type::Kind::vector, scalar(component), width);
  type.align = std::bit_ceil(type.size);
  return intern(std::move(type));
}

const Type* Types::matrix(Scalar component, std::uint64_t columns, std::uint64_t rows) {
  return intern(sequence(Type::Kind::matrix, vector(component, rows), columns));
}

const Type* Types::array(const Type* element, std::uint64_t count) {
  return intern(sequence(Type::Kind::array, element, count));
}

const Type* Types::atomic(Scalar component) {
  Type type = *scalar(component);
  type.kind = Type::Kind::atomic;
  type.element = scalar(component);
  return intern(std::move(type));
}

const Type* Types::subgroup_matrix(MatrixUse use, Scalar component, std::uint64_t columns,
                                   std::uint64_t rows) {
  Type type =
      sequence(Type::Kind::subgroup_matrix, array(array(scalar(component), columns), rows), 1);
  type.count = static_cast<std::uint64_t>(use);
  type.leaves = 1;  // Its only constant is zero.
  return intern(std::move(type));
}

const Type* Types::pointer(Space space, const Type* target, Access access) {
  return intern({.kind = Type::Kind::pointer, .element = target, .space = space, .access = access});
}

const Type* Types::texture(const TextureInfo& info) {
  const std::string name = name_of(info);
  const Type*& known = results_[" " + name];  // no structure's name has a space
  if (known != nullptr) return known;
  return known = &types_.emplace_back(Type{.kind = Type::Kind::texture,
                                           .scalar = static_cast<Scalar>(info.scalar),
                                           .name = name,
                                           .texture = info});
}

const Type* Types::sampler(bool compares) {
  return intern({.kind = Type::Kind::sampler,
                 .count = compares ? 1U : 0U,  // tells the two apart
                 .name = compares ? "sampler_comparison" : "sampler",
                 .compares = compares});
}

const Type* Types::binding_array(const Type* element, std::uint64_t count) {
  return intern({.kind = Type::Kind::binding_array, .element = element, .count = count});
}

const Type* Types::structure(std::string name, std::vector<Member> members) {
  Type type{.kind = Type::Kind::structure, .count = members.size(), .name = std::move(name)};
  bool runtime_sized = false;
  for (Member& member : members) {
    const std::uint64_t align = member.align.value_or(member.type->align);
    member.offset = capped(round_up(type.size, align));
    type.size = capped(member.offset + member.size.value_or(member.type->size));
    type.align = std::max(type.align, align);
    type.leaves = capped(type.leaves + member.type->leaves);
    runtime_sized = member.type->is_runtime_array();
  }
  if (!runtime_sized) type.size = capped(round_up(type.size, type.align));
  type.members = std::move(members);
  return &types_.emplace_back(std::move(type));
}

const Type* Types::result_structure(const std::string& name, std::vector<Member> members) {
  const Type*& known = results_[name];
  if (known != nullptr) return known;
  known = structure(name, std::move(members));
  types_.back().scalar = known->part(0)->scalar;  // by which an abstract result converts
  return known;
}

const Type* Types::with_scalar(const Type* type, Scalar component) {
  switch (type->kind) {
    case Type::Kind::matrix: return matrix(component, type->count, type->element->count);
    case Type::Kind::array: return array(with_scalar(type->element, component), type->count);
    case Type::Kind::structure: {  // of frexp or modf
      std::vector<Member> members = type->members;
      for (Member& member : members) {
        const Scalar exponent = is_abstract(component) ? Scalar::abstract_int : Scalar::i32;
        member.type =
            with_scalar(member.type, is_float(member.type->scalar) ? component : exponent);
      }
      const std::string stem = type->name.substr(0, type->name.rfind('_'));
      return result_structure(formatted("{}_{}", stem, name_of(component)), std::move(members));
    }
    default: return vector(component, type->width());
  }
}

}  // namespace weft::ir
