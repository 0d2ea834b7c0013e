#include <utility>

#include "compiler/ir/term.hpp"
#include "compiler/passes/passes.hpp"
#include "compiler/passes/rewrite.hpp"

namespace weft::passes {
namespace {

using namespace ir;

// Looks through a construct, so that a chain of vector operations never reassembles its vectors.
Node* component(Builder& builder, Node* value, std::uint32_t i) {
  if (!value->type->is_vector()) return value;
  return value->op == Op::construct ? value->operands[i] : builder.extract(value, i);
}

Node* scalar_operation(Builder& builder, const Node& node, std::uint32_t i) {
  std::vector<Node*> operands;
  operands.reserve(node.operands.size());
  for (Node* operand : node.operands) operands.push_back(component(builder, operand, i));
  if (node.op == Op::convert) return builder.convert(operands[0], node.type->scalar);
  return builder.op(node.op, std::move(operands));
}

// Component `i` of a bitcast: a field of one wider scalar, or several narrower ones side by side.
Node* bitcast_component(Builder& builder, const Node& node, std::uint32_t i) {
  Node* value = node.operands[0];
  const Type* to = builder.types().scalar(node.type->scalar);
  const std::uint32_t from_bits = bit_width(value->type->scalar);
  const std::uint32_t to_bits = bit_width(to->scalar);
  if (from_bits == to_bits) return builder.bitcast(component(builder, value, i), to);

  const Type* from_word = builder.types().scalar(integer_of(from_bits, false));
  const Scalar to_word = integer_of(to_bits, false);
  const auto word = [&](std::uint32_t number) {
    return Term(builder, builder.bitcast(component(builder, value, number), from_word));
  };
  const auto count = [&](std::uint32_t bits) { return Term(builder, builder.u32(bits)); };
  if (from_bits > to_bits) {
    const Term field = word(i * to_bits / from_bits) >> count(i * to_bits % from_bits);
    return builder.bitcast(field.as(to_word), to);
  }
  const std::uint32_t pieces = to_bits / from_bits;
  Term joined = word(i * pieces).as(to_word);
  for (std::uint32_t piece = 1; piece < pieces; ++piece) {
    joined = joined | word(i * pieces + piece).as(to_word) << count(piece * from_bits);
  }
  return builder.bitcast(joined, to);
}

bool works_on_vectors(const Node& node) {
  const Family family = family_of(node.op);
  if (node.op == Op::bitcast) return node.type->is_vector() || node.operands[0]->type->is_vector();
  const bool splits = family == Family::componentwise || node.op == Op::convert ||
                      (family == Family::subgroup && node.op != Op::subgroup_ballot);
  return splits && node.type->is_vector();
}

}  // namespace

void scalarize(Module& module) {
  rewrite(module, [](Builder& builder, Node& node) {
    if (node.op == Op::extract && node.operands[0]->op == Op::construct) {
      return node.operands[0]->operands[node.literals[0]];
    }
    if (!works_on_vectors(node)) return &node;
    std::vector<Node*> parts(node.type->width());
    for (std::uint32_t i = 0; i < parts.size(); ++i) {
      parts[i] = node.op == Op::bitcast ? bitcast_component(builder, node, i)
                                        : scalar_operation(builder, node, i);
    }
    return parts.size() == 1 ? parts[0] : builder.construct(node.type, std::move(parts));
  });
}

}  // namespace weft::passes
