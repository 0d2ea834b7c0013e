#include "compiler/ir/builder.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/format.hpp"
#include "compiler/ir/expand.hpp"
#include "compiler/ir/overload.hpp"

namespace weft::ir {
namespace {

bool all_constant(const std::vector<Node*>& nodes) {
  return std::ranges::all_of(nodes, &Node::is_constant);
}

const Type* result_type(Types& types, Op op, const std::vector<Node*>& operands) {
  std::vector<const Type*> given;
  given.reserve(operands.size());
  for (const Node* operand : operands) given.push_back(operand->type);
  const std::optional<Overload> overload = match_overload(types, op, given, true);
  if (overload && overload->parameters == given) return overload->result;
  std::string names;
  for (const Type* type : given) names += " " + name_of(*type);
  fail(ErrorCode::internal, "{} does not take{}", name_of(op), names);
}

void note_if_not_finite(Builder& builder, Scalar scalar, const std::vector<Bits>& leaves) {
  const auto is_finite = [scalar](Bits bits) { return std::isfinite(decode_real(scalar, bits)); };
  if (builder.fault == Fault::none && !std::ranges::all_of(leaves, is_finite)) {
    builder.fault = Fault::not_finite;
  }
}

Node* fold_components(Builder& builder, Op op, const Type* type,
                      const std::vector<Node*>& operands) {
  const Scalar scalar = operands[0]->type->scalar;
  const LaneFunction function = lane_function(op, scalar);
  std::vector<Bits> leaves(type->width());
  for (std::size_t lane = 0; lane < leaves.size(); ++lane) {
    std::array<Bits, 3> in{};
    for (std::size_t i = 0; i < operands.size(); ++i) {
      in[i] = operands[i]->bits(operands[i]->type->is_vector() ? lane : 0);
    }
    function(&leaves[lane], in.data(), &in[1], &in[2], 1);
    if (builder.fault == Fault::none) {
      builder.fault = fault_of(op, scalar, std::span(in).first(operands.size()), leaves[lane]);
    }
  }
  return builder.constant(type, std::move(leaves));
}

}  // namespace

Node* Builder::constant(const Type* type, std::vector<Bits> leaves) {
  Node* node = module.new_node(Op::constant, type);
  node->location = location;
  if (std::ranges::any_of(leaves, [](Bits bits) { return bits != 0; })) {
    node->literals = std::move(leaves);
  }
  return node;
}

Node* Builder::integer(const Type* type, std::int64_t value) {
  return constant(type, std::vector<Bits>(type->width(), encode_integer(type->scalar, value)));
}

Node* Builder::real(const Type* type, double value) {
  return constant(type, std::vector<Bits>(type->width(), encode_real(type->scalar, value)));
}

Node* Builder::append(Op op, const Type* type, std::vector<Node*> operands) {
  if (block == nullptr) fail(ErrorCode::internal, "{} is built outside a block", name_of(op));
  Node* node = module.new_node(op, type);
  node->operands = std::move(operands);
  node->location = location;
  if (op == Op::if_ || op == Op::loop) node->blocks.resize(2);
  block->push_back(node);
  return node;
}

Node* Builder::statement(Op op, std::vector<Node*> operands) {
  return append(op, types().none(), std::move(operands));
}

Node* Builder::op(Op op, std::vector<Node*> operands) {
  const Type* type = result_type(types(), op, operands);
  if (all_constant(operands)) {
    if (family_of(op) == Family::componentwise) return fold_components(*this, op, type, operands);
    if (family_of(op) == Family::derived) return expand(*this, op, type, operands);
  }
  return append(op, type, std::move(operands));
}

Node* Builder::construct(const Type* type, std::vector<Node*> parts) {
  if (!all_constant(parts)) return append(Op::construct, type, std::move(parts));
  std::vector<Bits> leaves;
  std::uint64_t first = 0;
  for (const Node* part : parts) {
    if (!part->literals.empty()) {
      leaves.resize(type->leaves);
      std::ranges::copy(part->literals, &leaves[first]);
    }
    first += part->type->leaves;
  }
  return constant(type, std::move(leaves));
}

Node* Builder::extract(Node* composite, std::uint64_t part) {
  const Type* type = composite->type->part(part);
  if (!composite->is_constant()) {
    Node* node = append(Op::extract, type, {composite});
    node->literals = {part};
    return node;
  }
  if (composite->literals.empty()) return zero(type);
  const Bits* first = &composite->literals[composite->type->first_leaf_of(part)];
  return constant(type, {first, first + type->leaves});
}

Node* Builder::index(Node* composite, Node* position) {
  const Type* type = composite->type->element;
  if (!position->is_constant()) return append(Op::index, type, {composite, position});
  const auto part = static_cast<Bits>(decode_integer(position->type->scalar, position->bits()));
  return part < composite->type->count ? extract(composite, part) : zero(type);
}

Node* Builder::splat(Node* value, std::uint32_t width) {
  if (value->type->width() == width) return value;
  return construct(types().vector(value->type->scalar, width), std::vector<Node*>(width, value));
}

Node* Builder::convert(Node* value, Scalar to) {
  const Scalar from = value->type->scalar;
  if (from == to) return value;
  const Type* type = types().with_scalar(value->type, to);
  if (value->is_constant()) {
    std::vector<Bits> leaves = value->literals;
    Bits* const data = leaves.data();
    conversion_function(from, to)(data, data, data, data, leaves.size());
    note_if_not_finite(*this, to, leaves);
    return constant(type, std::move(leaves));
  }
  if (!type->is_matrix()) return append(Op::convert, type, {value});
  std::vector<Node*> columns(type->count);
  for (std::size_t i = 0; i < columns.size(); ++i) columns[i] = convert(extract(value, i), to);
  return construct(type, std::move(columns));
}

Node* Builder::bitcast(Node* value, const Type* to) {
  if (value->type == to) return value;
  if (!value->is_constant()) return append(Op::bitcast, to, {value});
  const std::uint64_t from_bytes = bit_width(value->type->scalar) / 8;
  const std::uint64_t to_bytes = bit_width(to->scalar) / 8;
  std::vector<Bits> leaves(to->width());
  for (std::uint64_t i = 0; i < to_bytes * leaves.size(); ++i) {
    const Bits byte = value->bits(i / from_bytes) >> (8 * (i % from_bytes)) & 0xff;
    leaves[i / to_bytes] |= byte << (8 * (i % to_bytes));
  }
  note_if_not_finite(*this, to->scalar, leaves);
  return constant(to, std::move(leaves));
}

Node* Builder::builtin_value(BuiltinValue which, const Type* type) {
  Node* node = append(Op::builtin_value, type);
  node->literals = {static_cast<Bits>(which)};
  return node;
}

Node* Builder::variable(const Type* type, Node* initial) {
  Node* node = append(Op::variable, types().pointer(Space::function, type));
  if (initial != nullptr) node->operands = {initial};
  return node;
}

Node* Builder::member(Node* pointer, std::uint64_t number) {
  const Type& type = *pointer->type;
  Node* node = append(
      Op::member, types().pointer(type.space, type.element->part(number), type.access), {pointer});
  node->literals = {number};
  return node;
}

Node* Builder::element(Node* pointer, Node* position) {
  const Type& type = *pointer->type;
  return append(Op::element, types().pointer(type.space, type.element->element, type.access),
                {pointer, position});
}

Node* Builder::part(Node* pointer, std::uint64_t number) {
  if (pointer->type->element->is(Type::Kind::structure)) return member(pointer, number);
  const Scalar index_type = number >> 32 == 0 ? Scalar::u32 : Scalar::u64;
  return element(pointer, constant(types().scalar(index_type), {number}));
}

Node* Builder::load(Node* pointer) { return append(Op::load, pointer->type->element, {pointer}); }

Node* Builder::call(Function* callee, std::vector<Node*> arguments) {
  Node* node = append(Op::call, callee->result, std::move(arguments));
  node->callee = callee;
  return node;
}

}  // namespace weft::ir
